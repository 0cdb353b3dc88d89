"""`drill` on AWS groups: its figures, and the fixes that it tries."""

import unittest

from aws_groups import ALIBABA_WORDS, BEHIND_BALANCER, aws_scenario, mixed, watched_refresh
from drills import figures, finding, finding_ids, row
from harness import DATA, CommandTest

SAMPLES = DATA / "aws"
DISTRIBUTION = "mixed_instances_policy.instances_distribution"
# Health checks fall at 10m30s and 12m30s, and the fault a second after the first.
UNNOTICED = 119
BOOT = 90


class DrillTest(CommandTest):
    def drill(self, scenario, *arguments, **options):
        name = self.write("s.json", scenario) if isinstance(scenario, dict) else scenario
        result = self.result("drill", name, *arguments, **options)
        self.assertNotRegex(str(result), ALIBABA_WORDS)
        return result

    def pasted(self, scenario, fix, *arguments):
        flags = [word for setting in fix["settings"] for word in ("--set", setting)]
        return self.drill(scenario, *flags, *arguments)

    def working_fix(self, scenario, name):
        """The settings of the finding's fix, which must remove it when they are pasted."""
        fix = finding(self.drill(scenario), name)["fix"]
        self.assertTrue(fix["resolves"])
        self.assertNotIn(name, finding_ids(self.pasted(scenario, fix)))
        return fix["settings"]


class Figures(DrillTest):
    def test_a_zone_is_lost_just_after_a_health_check(self):
        side = row(self.drill(aws_scenario()), "zone-loss", "a")["after"]
        self.assertEqual(side["struck_at_s"], 631)
        self.assertEqual(figures(side), (4, 6, UNNOTICED + BOOT))
        self.assertIn("strikes at 10m31s, just after a health check",
                      self.fleetsim("drill", "s.json").stdout)

    def test_the_worst_moment_follows_the_assumed_checks(self):
        scenario = aws_scenario(
            assumptions={"health_check_interval": "5m", "health_check_offset": "1m"})
        side = row(self.drill(scenario), "zone-loss", "a")["after"]
        self.assertEqual((side["struck_at_s"], side["recovery_s"]), (661, 299 + BOOT))

    def test_without_a_refresh_of_its_own_a_group_keeps_90_percent(self):
        result = self.drill(aws_scenario({"desired_capacity": 20}))
        # Ten batches of two, each of which takes one boot.
        self.assertEqual(figures(row(result, "refresh")["after"]), (18, 20, 10 * BOOT))
        self.assertFalse(row(result, "refresh")["what_if"])

    def test_the_maintenance_policy_or_the_block_sets_the_pace(self):
        half = {"min_healthy_percentage": 50, "max_healthy_percentage": 100}
        for group in ({"instance_maintenance_policy": half},
                      {"instance_refresh": {"preferences": half}}):
            side = row(self.drill(aws_scenario(group)), "refresh")["after"]
            self.assertEqual(figures(side), (3, 6, 2 * BOOT))

    def test_the_base_outlives_a_reclaim(self):
        side = row(self.drill(aws_scenario(mixed(base=2))), "spot-reclaim")["after"]
        self.assertEqual(side["lowest_capacity"], 2)

    def test_the_default_rate_of_reclaims_disturbs_no_drill(self):
        calm, busy = (
            self.drill(aws_scenario(mixed(), assumptions={"spot_reclaim_factor": factor}))
            for factor in (0, 1000))
        self.assertEqual(calm["drills"], busy["drills"])

    def test_terraforms_rollback_redeploys_and_a_direct_one_goes_back(self):
        scenario = aws_scenario(watched_refresh())
        by_terraform = row(self.drill(scenario), "failing-release")["after"]
        self.assertEqual(by_terraform["release_outcome"], "rollback redeploys it")
        block = scenario["groups"]["web"].pop("instance_refresh")
        scenario["timeline"] = [{"at": "10m", "do": "start_refresh", "image_id": "new", **block}]
        direct = row(self.drill(scenario), "failing-release")["after"]
        self.assertEqual(direct["release_outcome"], "rolled back")
        self.assertLess(direct["requests_lost"], by_terraform["requests_lost"] / 5)

    def test_a_broken_image_stays_after_terraforms_refresh_has_failed(self):
        result = self.drill(aws_scenario(watched_refresh()))
        self.assertIsNone(row(result, "broken-image")["after"]["recovery_s"])
        self.assertIn("still launches that image", finding(result, "web:broken-image")["message"])

    def test_a_refresh_that_fails_says_why(self):
        scenario = aws_scenario({
            "protect_from_scale_in": True, "protected_instances": ["web-1"],
            "instance_refresh": {"preferences": {"scale_in_protected_instances": "Wait"}}})
        self.assertIn("protected or on standby for an hour",
                      row(self.drill(scenario), "refresh")["after"]["unfinished_refresh"])
        self.assertEqual(
            self.working_fix(scenario, "web:refresh"),
            ["groups.web.instance_refresh.preferences.scale_in_protected_instances=Refresh"])


class Fixes(DrillTest):
    def test_best_effort_lets_other_zones_make_up(self):
        strict = {"capacity_distribution_strategy": "balanced-only"}
        self.assertEqual(
            self.working_fix(aws_scenario({"availability_zone_distribution": strict}),
                             "web:zone-loss"),
            ["groups.web.availability_zone_distribution.capacity_distribution_strategy="
             "balanced-best-effort"])

    def test_a_group_in_one_subnet_gets_another(self):
        subnets = {"left": {"zone": "a"}, "right": {"zone": "b"}}
        scenario = aws_scenario({"vpc_zone_identifier": ["left"]}, cloud={"subnets": subnets})
        self.assertEqual(self.working_fix(scenario, "web:zone-loss"),
                         ['groups.web.vpc_zone_identifier=["left","right"]'])

    def test_a_second_type_comes_as_an_override(self):
        spot = {"instance_market_options": {"market_type": "spot"}}
        for scenario in (aws_scenario(), aws_scenario(mixed()), aws_scenario(template=spot)):
            self.assertIn('{"instance_type":"m6a.large"}',
                          " ".join(self.working_fix(scenario, "web:stock-out")))

    def test_a_type_that_the_input_lacks_is_a_sibling(self):
        scenario = aws_scenario(template={"instance_type": "c7g.xlarge"})
        self.assertRegex(" ".join(self.working_fix(scenario, "web:stock-out")),
                         r'"c[68]g\.xlarge"')

    def test_only_on_demand_outlasts_a_shortage_of_spot(self):
        self.assertEqual(self.working_fix(aws_scenario(mixed()), "web:spot-reclaim"),
                         [f"groups.web.{DISTRIBUTION}.on_demand_base_capacity=6"])
        scenario = aws_scenario(template={"instance_market_options": {"market_type": "spot"}})
        self.assertEqual(self.working_fix(scenario, "web:spot-reclaim"),
                         ["launch_templates.web.instance_market_options=null"])
        scenario = aws_scenario({"launch_configuration": "lc"}, launch_configurations={
            "lc": {"instance_type": "m6i.large", "spot_price": 0.05}})
        self.assertEqual(self.working_fix(scenario, "web:spot-reclaim"),
                         ["launch_configurations.lc.spot_price=null"])

    def test_doubling_needs_room(self):
        self.assertEqual(self.working_fix(aws_scenario({"max_size": 8}), "web:doubling"),
                         ["groups.web.max_size=12"])

    def test_a_warm_pool_hides_a_long_boot(self):
        settings = self.working_fix(aws_scenario(cloud={"boot_time": "35m"}), "web:doubling")
        self.assertRegex(settings[0], r"^groups\.web\.warm_pool=")

    def test_a_broken_image_needs_the_balancers_check_and_to_launch_first(self):
        settings = self.working_fix(aws_scenario(), "web:broken-image")
        self.assertIn("groups.web.health_check_type=ELB", settings)
        self.assertIn("groups.web.instance_maintenance_policy.min_healthy_percentage=100", settings)

    def test_the_pace_is_changed_where_it_is_written(self):
        pace = {"preferences": {"min_healthy_percentage": 50}}
        entry = {"at": "10m", "do": "start_refresh", "image_id": "new"}
        block = {**BEHIND_BALANCER, "instance_refresh": pace}
        for scenario, path in (
                (aws_scenario(block), "groups.web.instance_refresh"),
                (aws_scenario(block, timeline=[entry]), "groups.web.instance_refresh"),
                (aws_scenario(block, timeline=[{**entry, **pace}]), "timeline.0")):
            self.assertEqual(self.working_fix(scenario, "web:broken-image"),
                             [f"{path}.preferences.min_healthy_percentage=100"])

    def test_a_rollback_needs_a_numbered_version(self):
        scenario = aws_scenario(
            {**watched_refresh(), "launch_template": {"id": "web", "version": "$Latest"}})
        self.assertIn("$Latest", row(self.drill(scenario), "refresh")["after"]["refusal"])
        self.assertEqual(self.working_fix(scenario, "web:refresh"),
                         ["groups.web.launch_template.version=2"])

    def test_a_slow_application_needs_a_grace_period(self):
        scenario = aws_scenario(BEHIND_BALANCER, cloud={"ready_time": "5m"})
        self.assertEqual(self.working_fix(scenario, "web:doubling"),
                         ["groups.web.health_check_grace_period=600"])

    def test_suspended_processes_are_resumed(self):
        scenario = aws_scenario({"suspended_processes": ["ReplaceUnhealthy"]})
        self.assertEqual(self.working_fix(scenario, "web:zone-loss"),
                         ["groups.web.suspended_processes=[]"])

    def test_a_hook_that_times_out_is_shortened(self):
        hook = {"lifecycle_transition": "autoscaling:EC2_INSTANCE_LAUNCHING",
                "default_result": "CONTINUE"}
        for group, path in (({"lifecycle_hooks": {"h": hook}}, "lifecycle_hooks"),
                            ({"initial_lifecycle_hook": [{"name": "h", **hook}]},
                             "initial_lifecycle_hook")):
            self.assertEqual(self.working_fix(aws_scenario(group), "web:doubling"),
                             [f"groups.web.{path}.h.heartbeat_timeout=300"])


if __name__ == "__main__":
    unittest.main()
