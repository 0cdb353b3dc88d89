"""Imports real output of Terraform, OpenTofu and the AWS CLI, made against a mock of AWS.

The expected values are those of the samples' README. The tests are skipped without the samples.
"""

import unittest

from harness import DATA
from infrastructure import InfrastructureTest

SAMPLES = DATA / "aws"
IMAGE = "ami-0f3caa1cf4417e51b"
TOOL_FILES = ("plan-create.json", "state-show.json", "state-raw.json", "plan-change.json")
# The mock loses these, or puts every instance in one zone.
LOST = ("default_instance_warmup", "instance_maintenance_policy", "availability_zone_distribution",
        "instances")


def zones(letters):
    return [f"us-east-1{letter}" for letter in letters]


def tracking(target, metric, **more):
    return {"target_value": target, **more,
            "predefined_metric_specification": {"predefined_metric_type": metric}}


def without(values, *names):
    return {name: value for name, value in values.items() if name not in names}


@unittest.skipUnless(SAMPLES.is_dir(), "the AWS samples are not here")
class Samples(InfrastructureTest):
    def sample(self, case, name):
        if name == "cli":
            return sorted((SAMPLES / case / "cli").glob("*.json"))
        return [SAMPLES / case / name]

    def groups(self, case, name):
        """The groups, with their zones and template versions in place of the names of those."""
        scenario = self.imported(*self.sample(case, name))
        self.assertEqual(scenario["provider"], "aws")
        for group in scenario["groups"].values():
            group["zones"] = sorted(scenario["cloud"]["subnets"][subnet]["zone"]
                                    for subnet in group.pop("vpc_zone_identifier"))
            mix = group.get("mixed_instances_policy")
            reference = (mix["launch_template"].pop("launch_template_specification") if mix
                         else group.pop("launch_template"))
            versions = scenario["launch_templates"][reference["id"]]["versions"]
            group["machine"] = versions.get(reference["version"], versions[max(versions)])
        return scenario["groups"]

    def assert_has(self, values, **expected):
        self.assertEqual({name: values.get(name) for name in expected}, expected)

    def test_web(self):
        web = self.groups("web", "plan-create.json")["web"]
        self.assert_has(web, min_size=3, desired_capacity=6, max_size=12, zones=zones("abc"),
                        health_check_type="ELB", health_check_grace_period=180,
                        default_instance_warmup=120,
                        termination_policies=["OldestLaunchTemplate", "Default"])
        self.assert_has(web["machine"], instance_type="m6i.large", image_id=IMAGE)
        self.assert_has(web["target_groups"]["web"], deregistration_delay=60, slow_start=30,
                        health_check={"interval": 15, "unhealthy_threshold": 2})
        self.assertEqual(
            [(each["target_tracking_configuration"], each.get("estimated_instance_warmup"))
             for each in web["policies"].values()],
            [(tracking(50, "ASGAverageCPUUtilization"), None),
             (tracking(1000, "ALBRequestCountPerTarget", disable_scale_in=True), 90)])
        self.assert_has(web["instance_refresh"]["preferences"], min_healthy_percentage=90,
                        max_healthy_percentage=120, instance_warmup=120, checkpoint_delay=300,
                        checkpoint_percentages=[20, 50, 100], auto_rollback=True,
                        skip_matching=True, alarm_specification={"alarms": ["web-5xx"]})
        self.assertNotIn("alarm_actions", web["alarms"]["web-5xx"])

    def test_spot_workers(self):
        workers = self.groups("spot-workers", "plan-create.json")["spot-workers"]
        self.assert_has(workers, min_size=4, desired_capacity=16, max_size=80, zones=zones("abd"),
                        capacity_rebalance=True, default_cooldown=120, health_check_type=None,
                        health_check_grace_period=300)
        mix = workers["mixed_instances_policy"]
        self.assertEqual([tuple(each.values()) for each in mix["launch_template"]["override"]], [
            ("c6i.xlarge", 2), ("c6a.xlarge", 2), ("c6i.2xlarge", 4), ("c5.large", 1)])
        self.assert_has(mix["instances_distribution"], on_demand_base_capacity=4,
                        on_demand_percentage_above_base_capacity=0,
                        spot_allocation_strategy="price-capacity-optimized")
        high, low = workers["alarms"].values()
        self.assert_has(high, statistic="Average", threshold=100, datapoints_to_alarm=2, period=60,
                        evaluation_periods=3, comparison_operator="GreaterThanOrEqualToThreshold")
        self.assert_has(low, statistic="Maximum", threshold=10, evaluation_periods=3, period=300,
                        treat_missing_data="breaching", comparison_operator="LessThanThreshold")
        grow, shrink = (workers["policies"][each["alarm_actions"][0]] for each in (high, low))
        self.assertEqual([(100 + step["metric_interval_lower_bound"], step["scaling_adjustment"])
                          for step in grow["step_adjustment"]], [(100, 4), (500, 8), (2000, 16)])
        self.assertEqual(grow["estimated_instance_warmup"], 180)
        self.assert_has(shrink, adjustment_type="PercentChangeInCapacity",
                        min_adjustment_magnitude=2)
        self.assertEqual(shrink["step_adjustment"][0]["scaling_adjustment"], -25)
        self.assertEqual(workers["lifecycle_hooks"], {"drain": {
            "lifecycle_transition": "autoscaling:EC2_INSTANCE_TERMINATING",
            "heartbeat_timeout": 600, "default_result": "CONTINUE"}})
        self.assertCountEqual(workers["schedules"].values(), [
            {"recurrence": "30 7 * * MON-FRI", "min_size": 16, "desired_capacity": 24,
             "max_size": 80, "time_zone": "America/New_York"},
            {"recurrence": "0 20 * * *", "min_size": 4, "time_zone": "America/New_York"}])

    def test_modules(self):
        groups = self.groups("modules", "plan-create.json")
        api, search = groups["shop-prod-api"], groups["shop-prod-search"]
        self.assert_has(
            api, min_size=3, desired_capacity=6, max_size=18, zones=zones("abc"),
            machine={"instance_type": "m7i.large", "image_id": IMAGE},
            instance_maintenance_policy={"min_healthy_percentage": 100,
                                         "max_healthy_percentage": 150},
            warm_pool={"min_size": 2, "max_group_prepared_capacity": 10,
                       "instance_reuse_policy": {"reuse_on_scale_in": True}})
        [policy] = api["policies"].values()
        self.assertEqual(policy["target_tracking_configuration"],
                         tracking(55, "ASGAverageCPUUtilization"))
        self.assertEqual(api["lifecycle_hooks"]["bootstrap"]["heartbeat_timeout"], 300)
        self.assert_has(
            search, min_size=3, desired_capacity=None, max_size=6, zones=zones("abc"),
            policies=None, machine={"instance_type": "r6i.xlarge", "image_id": IMAGE},
            availability_zone_distribution={"capacity_distribution_strategy": "balanced-only"},
            instance_maintenance_policy={"min_healthy_percentage": 60,
                                         "max_healthy_percentage": 100})

    def test_the_changes(self):
        web = self.groups("web", "plan-change.json")["web"]
        self.assertEqual(web["machine"]["image_id"], "ami-04752fceda1274920")
        self.assertEqual(web["instance_refresh"]["preferences"]["min_healthy_percentage"], 50)
        self.over("run", *self.sample("web", "plan-change.json"), {"expect": [
            {"that": f"in_service{{image={IMAGE}}} == 6", "at": "5m"},
            {"finally": "in_service{image=ami-04752fceda1274920} == 6"}]})
        workers = self.groups("spot-workers", "plan-change.json")["spot-workers"]
        mix = workers["mixed_instances_policy"]
        self.assertEqual(mix["instances_distribution"]["on_demand_base_capacity"], 0)
        for group in self.groups("modules", "plan-change.json").values():
            self.assertEqual(group["zones"], zones("ab"))

    def test_a_drill_finds_what_the_changes_make_worse(self):
        for case, finding in (("web", "web:refresh"), ("spot-workers", "spot-workers:spot-reclaim"),
                              ("modules", "shop-prod-api:zone-loss")):
            self.assertIn(finding, self.regressions(*self.sample(case, "plan-change.json")))

    def comparable(self, case, name, *unknown):
        groups = self.groups(case, name)
        for group in groups.values():
            group.setdefault("desired_capacity", group["min_size"])
            for policy in group.get("policies", {}).values():
                policy.pop("enabled", None)
        return {name: without(group, *LOST, *unknown) for name, group in groups.items()}

    def test_plans_states_and_the_cli_agree_but_for_the_mocks_faults(self):
        self.maxDiff = None
        for case in ("web", "spot-workers", "modules"):
            for name in ("state-show.json", "state-raw.json"):
                self.assertEqual(self.comparable(case, name),
                                 self.comparable(case, "plan-create.json"))
        # The refresh block is Terraform's own, and the target group's attributes were not exported.
        for case, unknown in (("web", ("instance_refresh", "alarms", "target_groups")),
                              ("spot-workers", ())):
            self.assertEqual(self.comparable(case, "cli", *unknown),
                             self.comparable(case, "plan-create.json", *unknown))

    def test_a_disabled_policy_draws_a_warning(self):
        self.assertIn("the policy is disabled", self.said(*self.sample("web", "state-raw.json")))
        self.assertNotIn("disabled", self.said(*self.sample("web", "plan-change.json")))

    def test_every_sample_runs_and_keeps_its_secrets(self):
        for case in ("web", "spot-workers", "modules"):
            live = self.sample(case, "cli")
            inputs = [self.sample(case, name) for name in TOOL_FILES]
            if live:
                inputs += [live, *(files + live for files in inputs[1:])]
            for files in inputs:
                with self.subTest(files=files):
                    self.over("run", *files)
                    done = self.fleetsim("import", *files)
                    self.assertNotRegex(done.stdout + done.stderr, "not-a-secret|IyEvYmlu")


if __name__ == "__main__":
    unittest.main()
