"""`drill` on AWS groups: its figures, and the fixes that it tries."""

import json
import unittest

from aws_groups import ALIBABA_WORDS, BEHIND_BALANCER, LOAD, aws_scenario, mixed, watched_refresh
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

    def test_a_pause_is_no_shortfall(self):
        # Two batches of three are short for one boot each, around a pause of 10 minutes.
        scenario = aws_scenario({"instance_refresh": {"preferences": {
            "min_healthy_percentage": 50, "checkpoint_percentages": [50, 100],
            "checkpoint_delay": 600}}}, expect=[{"always": "in_service >= 4"}])
        self.assertIn("is short for 3m in all, spread over 13m",
                      finding(self.drill(scenario, status=1), "web:refresh")["message"])

    def test_the_page_sets_a_fix_apart_and_explains_only_the_lines_it_has(self):
        self.drill(aws_scenario({"max_size": 8}), "--html", "page.html")
        page = self.read("page.html")
        self.assertIn('"flags":["--set groups.web.max_size=12"]', page)
        self.assertNotIn("Without a desired capacity", page)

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

    def test_a_refresh_that_skips_instances_does_not_reach_them_all(self):
        for group in ({"protected_instances": ["web-1"], "instance_refresh": {"preferences": {}}},
                      {"instance_refresh": {"preferences": {"checkpoint_percentages": [50]}}}):
            result = self.drill(aws_scenario({**group, "load": LOAD}))
            for drill in ("refresh", "failing-release"):
                self.assertEqual(row(result, drill)["after"]["release_outcome"],
                                 "succeeds with old instances left")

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

    def test_a_type_with_a_name_of_its_own_gets_a_general_one_of_its_size(self):
        scenario = aws_scenario(template={"instance_type": "big"},
                                cloud={"instance_types": {"big": {"vcpu": 8, "price": 1}}})
        self.assertRegex(" ".join(self.working_fix(scenario, "web:stock-out")),
                         r'"m\d\w*\.2xlarge"')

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


@unittest.skipUnless(SAMPLES.is_dir(), "the AWS samples are not under FLEETSIM_DATA")
class Samples(DrillTest):
    def regressions(self, result):
        return [each["id"] for each in result["findings"] if each["worse"]]

    def gate(self, plan, *arguments):
        return self.drill(plan, "--fail-on", "worse", *arguments, status=1)

    def fix_passes_gate(self, plan, name, *arguments):
        fix = finding(self.gate(plan, *arguments), name)["fix"]
        self.assertTrue(self.pasted(plan, fix, "--fail-on", "worse", *arguments)["passed"])
        return fix["settings"]

    def plan_that_only_changes(self, case, address, values, old_values=None):
        """The case's plan, with these changes to one resource in the place of its own."""
        plan = json.loads((SAMPLES / case / "plan-change.json").read_text())
        for resource in plan["resource_changes"]:
            change = resource["change"]
            if resource["type"] == "aws_autoscaling_policy":
                change["before"]["enabled"] = True  # The mock that made the state leaves it out.
            is_meant = resource["address"] == address
            if is_meant:
                change["before"].update(old_values or {})
            change.update(after={**change["before"], **(values if is_meant else {})},
                          after_unknown={}, actions=["update" if is_meant else "no-op"])
        return self.write("plan.json", plan)

    def test_a_lower_minimum_healthy_percentage_is_worse(self):
        plan = SAMPLES / "web" / "plan-change.json"
        result = self.gate(plan)
        self.assertEqual(self.regressions(result), ["web:refresh", "web:broken-image"])
        # 90% of 6 rounds up to all of them. At 50%, the last batch replaces the three that the
        # checkpoint at 50% has left: 120% has room for one more, so two go at once.
        refresh = row(result, "refresh")
        self.assertEqual([refresh[side]["lowest_capacity"] for side in ("before", "after")], [6, 4])
        self.assertEqual(self.fix_passes_gate(plan, "web:refresh"),
                         ["groups.web.instance_refresh.preferences.min_healthy_percentage=90"])

    def test_losing_the_on_demand_base_is_worse(self):
        plan = SAMPLES / "spot-workers" / "plan-change.json"
        result = self.gate(plan)
        self.assertEqual(self.regressions(result), ["spot-workers:spot-reclaim"])
        reclaim = row(result, "spot-reclaim")
        self.assertEqual([reclaim[side]["lowest_capacity"] for side in ("before", "after")], [4, 0])
        self.assertEqual(self.fix_passes_gate(plan, "spot-workers:spot-reclaim"),
                         [f"groups.spot-workers.{DISTRIBUTION}.on_demand_base_capacity=4"])

    def test_a_subnet_that_leaves_makes_a_zones_loss_worse(self):
        plan = SAMPLES / "modules" / "plan-change.json"
        result = self.gate(plan)
        self.assertEqual(self.regressions(result),
                         ["shop-prod-api:zone-loss", "shop-prod-search:zone-loss"])
        loss = row(result, "zone-loss", "us-east-1a")
        self.assertEqual([loss[side]["lowest_capacity"] for side in ("before", "after")], [4, 3])
        settings = self.fix_passes_gate(plan, "shop-prod-api:zone-loss", "--group", "shop-prod-api")
        self.assertIn('{"zone":"us-east-1c"}', settings[0])

    def test_a_fix_undoes_what_the_plan_changes(self):
        group = "aws_autoscaling_group.web"
        strict = [{"capacity_distribution_strategy": "balanced-only"}]
        live = self.write("live.json", {"groups": {"web": {"load": {
            "demand": [["0s", 30], ["6h", 60], ["7h", 120], ["8h", 240]], "per_instance": 30}}}})
        for address, values, arguments, drill, setting in (
                (group, {"health_check_type": "EC2"}, [], "broken-image", "health_check_type=ELB"),
                (group, {"availability_zone_distribution": strict}, [], "zone-loss",
                 "strategy=balanced-best-effort"),
                (group, {"max_size": 8}, [], "doubling", "max_size=12"),
                ("aws_autoscaling_policy.cpu", {"enabled": False},
                 ["--with", live, "--set", "groups.web.policies.requests-1000.enabled=false"],
                 "no-fault", "cpu-50.enabled=true")):
            with self.subTest(setting):
                plan = self.plan_that_only_changes("web", address, values)
                found = finding(self.gate(plan, *arguments), f"web:{drill}")
                self.assertTrue(found["worse"])
                self.assertTrue(found["fix"]["settings"][0].endswith(setting), found["fix"])

    def test_a_hook_gets_its_old_timeout(self):
        plan = self.plan_that_only_changes(
            "spot-workers", "aws_autoscaling_lifecycle_hook.drain", {"heartbeat_timeout": 280},
            {"lifecycle_transition": "autoscaling:EC2_INSTANCE_LAUNCHING", "heartbeat_timeout": 60})
        found = finding(self.gate(plan), "spot-workers:doubling")
        self.assertEqual(found["fix"]["settings"],
                         ["groups.spot-workers.lifecycle_hooks.drain.heartbeat_timeout=60"])
        self.assertEqual(found["fix"]["recovery_s"], BOOT + 60)

    def test_an_alarm_gets_its_old_threshold(self):
        plan = self.plan_that_only_changes(
            "spot-workers", "aws_cloudwatch_metric_alarm.backlog_high", {"threshold": 101},
            {"metric_name": "CPUUtilization", "namespace": "AWS/EC2", "threshold": 60,
             "dimensions": {"AutoScalingGroupName": "spot-workers"}})
        # The 32 vCPUs serve 320 a second, and CPU never reads 101.
        live = self.write("live.json", {"groups": {"spot-workers": {
            "load": {"demand": [["0s", 150], ["6h", 400]], "per_vcpu": 10},
            "policies": {"backlog-in": {"enabled": False}}}}})
        self.assertEqual(
            finding(self.gate(plan, "--with", live), "spot-workers:no-fault")["fix"]["settings"],
            ["groups.spot-workers.alarms.jobs-backlog-high.threshold=60"])

    def test_a_group_gets_its_old_types_with_their_weights(self):
        def listing(*types):
            return {"mixed_instances_policy": [{"launch_template": [{
                "launch_template_specification": [
                    {"launch_template_name": "worker", "version": "$Latest"}],
                "override": [{"instance_type": name, "weighted_capacity": "2"}
                             for name in types]}]}]}
        plan = self.plan_that_only_changes("spot-workers", "aws_autoscaling_group.workers",
                                           listing("c6i.xlarge"),
                                           listing("c6i.xlarge", "c5.xlarge"))
        self.assertEqual(
            finding(self.gate(plan), "spot-workers:stock-out")["fix"]["settings"],
            ['groups.spot-workers.mixed_instances_policy.launch_template.override=['
             '{"instance_type":"c6i.xlarge","weighted_capacity":2},'
             '{"instance_type":"c5.xlarge","weighted_capacity":2}]'])

    def test_a_group_gets_its_old_warm_pool(self):
        plan = self.plan_that_only_changes(
            "web", "aws_autoscaling_group.web", {"warm_pool": []},
            {"warm_pool": [{"pool_state": "Stopped", "min_size": 7}]})
        found = finding(self.gate(plan, "--set", "cloud.boot_time=10m"), "web:doubling")
        self.assertEqual(found["fix"]["settings"],
                         ['groups.web.warm_pool={"pool_state":"Stopped","min_size":7}'])

    def broken_image_fix_with_jobs(self, plan):
        # From 1h the jobs keep 0.3 * 120 = 36 slots busy, and the group starts with 32.
        jobs = self.write("jobs.json", {"duration": "3h", "groups": {"spot-workers": {"jobs": {
            "arrivals": [["0s", 0.1], ["1h", 0.3]], "duration": "2m", "slots_per_vcpu": 1}}}})
        result = self.drill(plan, "--with", jobs, "--accept", "*:spot-reclaim")
        settings = finding(result, "spot-workers:broken-image")["fix"]["settings"]
        self.assertIn("groups.spot-workers.health_check_type=ELB", settings)
        return " ".join(settings)

    def test_a_fix_does_not_switch_scaling_off(self):
        # The mock's state has every policy disabled, so disabling one looks like undoing the plan.
        plan = SAMPLES / "spot-workers" / "plan-change.json"
        self.assertNotIn("enabled=false", self.broken_image_fix_with_jobs(plan))

    def test_a_fix_does_not_leave_jobs_waiting(self):
        plan = self.plan_that_only_changes(
            "spot-workers", "aws_cloudwatch_metric_alarm.backlog_high", {"threshold": 100},
            {"threshold": 100000})
        self.assertNotIn("threshold", self.broken_image_fix_with_jobs(plan))

    def test_a_lower_share_that_does_not_count_says_why(self):
        # The peak takes 120 / 35 = 3.43 instances, which is 9 at the plan's target of 40%.
        load = self.write("load.json", {
            "cloud": {"boot_time": "20s", "ready_time": "70s"},
            "groups": {"web": {"load": {"per_instance": 35, "demand": {
                "shape": "daily", "min": 40, "max": 120, "peak_at": "14h"}}}}})
        arguments = (SAMPLES / "web" / "plan-change.json", "--with", load)
        refresh = row(self.drill(*arguments), "refresh")
        self.assertEqual(figures(refresh["after"])[:2], (6, 9))
        self.assertEqual((refresh["change"], refresh["not_worse_because"]),
                         ("same", "keeps as many"))
        for form in ("text", "markdown"):
            self.assertRegex(self.fleetsim("drill", *arguments, "--format", form).stdout,
                             r"Not counted as worse: [^.]*web:refresh")

    def test_a_plan_is_offered_the_fix_that_a_new_group_is(self):
        base = f"groups.spot-workers.{DISTRIBUTION}.on_demand_base_capacity="
        result = self.drill(SAMPLES / "spot-workers" / "plan-change.json", "--set", base + "4")
        found = finding(result, "spot-workers:spot-reclaim")
        self.assertEqual(found["fix"]["settings"], [base + "16"])
        # The instance that fails is then on-demand, of weight 2 instead of 1.
        self.assertIn("makes `stock-out` slightly worse", found["remedy"])

    def test_undos_that_only_work_together_are_found(self):
        live = SAMPLES / "web" / "cli" / "describe-auto-scaling-groups.json"
        self.assertEqual(
            self.fix_passes_gate(SAMPLES / "web" / "plan-change.json", "web:zone-loss",
                                 "--with", live),
            ["groups.web.default_instance_warmup=-1",
             "groups.web.instance_refresh.preferences.min_healthy_percentage=90"])

    def test_every_group_of_a_new_plan_or_a_state_is_drilled(self):
        for case, groups in (("web", 1), ("spot-workers", 1), ("modules", 2)):
            for name in ("plan-create.json", "state-show.json", "state-raw.json"):
                with self.subTest(f"{case}/{name}"):
                    result = self.drill(SAMPLES / case / name)
                    self.assertEqual((result["groups_tested"], result["regressions"]), (groups, 0))
                    self.assertTrue(all(each["fix"] for each in result["findings"]))


if __name__ == "__main__":
    unittest.main()
