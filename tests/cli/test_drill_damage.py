"""A drill's damage is what its fault adds to the same run without it."""

import unittest

from drills import figures, finding, finding_ids, row
from harness import ROOT, small_scenario
from infrastructure import InfrastructureTest, change, update

SCENARIOS = ROOT / "scenarios"
REPORT_ONLY = ["--fail-on", "never"]
TRACKING = {"cpu": {"scaling_rule_type": "TargetTrackingScalingRule",
                    "metric_name": "CpuUtilization", "target_value": 50}}
DAILY = {"shape": "daily", "min": 300, "max": 1500, "peak_at": "15h"}


def autoscaled(demand, **fields):
    return small_scenario({"min_size": 3, "rules": TRACKING,
                           "load": {"demand": demand, "per_instance": 100}}, **fields)


def pool(min_available):
    return {"duration": "3h", "cloud": {"zones": ["a", "b", "c"]},
            "node_pools": {"main": {"instance_types": ["ecs.g7.xlarge"], "desired_size": 6,
                                    "multi_az_policy": "BALANCE"}},
            "workloads": {"db": {"replicas": 3, "cpu": "1", "min_available": min_available}}}


class Autoscaled(InfrastructureTest):
    def test_faults_strike_at_the_peak_and_ordinary_scaling_is_no_damage(self):
        result = self.over("drill", autoscaled(DAILY, duration="1d"))
        # 1,500 requests a second at 50% take 30 instances, 10 in each zone.
        self.assertEqual(figures(row(result, "no-fault")["after"]), (30, 30, 0))
        loss = row(result, "zone-loss", "b")["after"]
        self.assertEqual((loss["struck_at_s"], *figures(loss)), (15 * 3600, 20, 30, 90))
        self.assertEqual(finding_ids(result), ["web:stock-out", "web:broken-image"])

    def test_the_run_is_lengthened_for_a_late_peak(self):
        # The peak begins at 49h; the fault comes 10 minutes into it, and has 1h50m to play out.
        result = self.over("drill", autoscaled([["0s", 300], ["49h", 600]], duration="50h"))
        self.assertEqual(row(result, "zone-loss")["after"]["struck_at_s"], 49 * 3600 + 600)
        self.assertEqual(result["duration_s"], 51 * 3600)

    def test_a_pool_is_struck_when_its_pods_peak(self):
        scenario = pool(1)
        scenario["workloads"]["db"]["replicas"] = [["0s", 3], ["1h", 6], ["2h", 3]]
        result = self.over("drill", scenario)
        self.assertEqual(row(result, "zone-loss")["after"]["struck_at_s"], 70 * 60)

    def test_a_group_that_really_stays_short_is_one_finding(self):
        scenario = small_scenario({"zones": ["a", "b"]})
        scenario["cloud"]["quotas"] = [{"vcpus": 8}]
        result = self.over("drill", scenario)
        self.assertEqual(figures(row(result, "no-fault")["after"]), (4, 6, None))
        self.assertIn("web:no-fault", finding_ids(result))
        # The zone's loss is held against the 4 that the quota allows.
        self.assertEqual(row(result, "zone-loss")["after"]["lowest_share"], 2 / 4)
        self.assertNotIn("web:zone-loss", finding_ids(result))

    def test_an_expectation_that_fails_anyway_is_blamed_on_no_fault(self):
        scenario = small_scenario(expect=[{"name": "seven", "always": "in_service >= 7"}])
        result = self.over("drill", scenario, status=1)
        self.assertEqual(result["failed_without_fault"], ["seven"])
        self.assertEqual(finding_ids(result), ["web:stock-out", "web:broken-image"])

    def test_a_plan_that_changes_nothing_is_never_worse(self):
        life = {"pools": [{"market": "spot",
                           "lifetime": {"distribution": "exponential", "mean": "3h"}}],
                "boot_time": {"distribution": "lognormal", "median": "90s", "p95": "5m"}}
        live = {"cloud": life, "groups": {"web": {
            "max_size": 80, "rules": TRACKING,
            "load": {"demand": {**DAILY, "noise": 0.1}, "per_instance": 100}}}}
        spot = {"spot_strategy": "SpotAsPriceGo"}
        result = self.over("drill", update({}, {}, sources=(spot, spot)), live,
                           flags=["--fail-on", "worse", "--runs", 3])
        self.assertEqual({each["change"] for each in result["drills"]}, {"same"})


class GateUnderLoad(InfrastructureTest):
    """Demand steps from 500 to 1,500 requests a second at 1h, which takes 30 instances at 50%."""

    def gate(self, before, after, status=0, **options):
        sizes = {"desired_capacity": None, "min_size": 10, "max_size": 40,
                 "multi_az_policy": "BALANCE"}
        live = {"duration": "4h", "groups": {"web": {"rules": TRACKING, "load": {
            "demand": [["0s", 500], ["1h", 1500]], "per_instance": 100}}}}
        return self.over("drill", update({**sizes, **before}, {**sizes, **after}, **options), live,
                         flags=["--fail-on", "worse"], status=status)

    def test_a_cap_that_drops_requests_is_worse_and_is_undone(self):
        result = self.gate({"max_size": 30}, {"max_size": 10}, status=1)
        # A third of three hours' 1,500 is dropped, out of 500 + 3 x 1,500.
        self.assertAlmostEqual(row(result, "no-fault")["after"]["unserved_share"], 0.3)
        capped = finding(result, "web:no-fault")
        self.assertIn("drops 30% of its requests", capped["message"])
        self.assertTrue(capped["worse"] and capped["fix"]["resolves"])

    def test_more_room_or_more_instances_are_no_regression(self):
        self.gate({"max_size": 30}, {"max_size": 40})
        self.gate({}, {"min_size": 36})

    def test_a_loss_that_becomes_total_is_worse_even_by_one_instance(self):
        mix = {"multi_az_policy": "COMPOSABLE", "az_balance": True, "desired_capacity": 30,
               "on_demand_percentage_above_base_capacity": 0}
        content = update({**mix, "max_size": 60, "on_demand_base_capacity": 1},
                         {**mix, "max_size": 60, "on_demand_base_capacity": 0},
                         sources=[{"spot_strategy": "SpotAsPriceGo"}] * 2)
        # With no rule, both sides recover at the same time, so only the dip differs.
        live = {"groups": {"web": {"load": {"demand": 500, "per_instance": 100}}}}
        result = self.over("drill", content, live, flags=["--fail-on", "worse"], status=1)
        reclaim = row(result, "spot-reclaim")
        self.assertEqual([reclaim[side]["lowest_capacity"] for side in ("before", "after")], [1, 0])
        self.assertEqual(reclaim["change"], "worse")

    def test_spot_that_was_just_launched_is_reclaimed_too(self):
        mix = {"multi_az_policy": "COMPOSABLE", "az_balance": True, "on_demand_base_capacity": 10,
               "on_demand_percentage_above_base_capacity": 0}
        result = self.gate(mix, mix, status=1, sources=({}, {"spot_strategy": "SpotAsPriceGo"}))
        self.assertEqual(row(result, "spot-reclaim")["after"]["lowest_capacity"], 10)


class Refreshes(InfrastructureTest):
    def test_a_rollout_that_a_budget_blocks_is_a_finding(self):
        self.assertNotIn("main:refresh", finding_ids(self.over("drill", pool(2))))
        blocked = finding(self.over("drill", pool(3)), "main:refresh")
        self.assertRegex(blocked["message"], "does not finish.*disruption budget")
        self.assertEqual(blocked["fix"]["settings"], ["workloads.db.min_available=2"])

    def test_a_plan_that_stalls_the_refresh_is_worse(self):
        # Six instances fill the new vSwitch, so the surge that a refresh at 100% needs has no room.
        tight = {"id": "vsw-9", "zone_id": "a"}
        content = update({"vswitch_ids": ["vsw-1"]}, {"vswitch_ids": ["vsw-9"]},
                         change("vswitch", "tight", tight, tight, ["no-op"]))
        live = {"cloud": {"vswitches": {"vsw-9": {"zone": "a", "free_addresses": 6}}},
                "timeline": [{"at": "1m", "do": "start_refresh", "min_healthy_percentage": 100,
                              "desired_configuration_image_id": "next"}]}
        result = self.over("drill", content, live, flags=["--fail-on", "worse"], status=1)
        self.assertEqual(row(result, "refresh")["change"], "worse")
        self.assertIn("does not finish", finding(result, "web:refresh")["message"])

    def test_pauses_that_outlast_the_run_hide_nothing_and_invent_nothing(self):
        result = self.over("drill", small_scenario(timeline=[
            {"at": "1m", "do": "start_refresh", "desired_configuration_image_id": "next",
             "checkpoints": [20, 100], "checkpoint_pause_time": 200}]))
        self.assertIsNone(row(result, "refresh")["after"]["unfinished_refresh"])
        self.assertEqual(row(result, "broken-image")["after"]["lowest_capacity"], 0)


class Shipped(InfrastructureTest):
    def check(self, *arguments, is_short=False):
        result = self.result("drill", *arguments, *REPORT_ONLY)
        ids = finding_ids(result)
        for each in result["drills"]:
            side = each["after"]
            if side and side["spared"]:
                self.assertEqual((side["lowest_share"], side["recovery_s"]), (1, 0))
                self.assertNotIn(f"{each['group']}:{each['drill']}", ids)
        baselines = [each for each in result["findings"]
                     if each["drill"] == "no-fault" and "not tested" not in each["message"]
                     and "workload" not in each]
        self.assertEqual(bool(baselines), is_short, baselines)
        return result

    def test_each_policy_over_each_stress_case(self):
        for case in sorted(SCENARIOS.glob("stress/*.json")):
            for policy in sorted(SCENARIOS.glob("policies/*.json")):
                with self.subTest(case=case.name, policy=policy.name):
                    result = self.check(case, "--with", policy)
                    self.assertEqual(row(result, "spot-reclaim")["after"]["spared"] is None,
                                     "spot" in policy.name)
                    # The slowest of some boots, after a scale-out that was under way.
                    limit = 40 if case.stem == "slow-boots" else 8
                    self.assertLess(row(result, "zone-loss")["after"]["recovery_s"], limit * 60)

    def test_each_scenario(self):
        # A zone of its BalancedOnly group has no spot left to sell.
        stay_short = {"spot-zone-dries-up"}
        for file in sorted([*SCENARIOS.glob("*.json"), *SCENARIOS.glob("pools/*.json")]):
            with self.subTest(file.name):
                self.check(file, "--runs", 2, is_short=file.stem in stay_short)


if __name__ == "__main__":
    unittest.main()
