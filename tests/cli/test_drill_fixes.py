"""Every fix that `drill` prints is a setting that does what the drill says it did."""

import shlex
import unittest

from drills import finding, finding_ids, row
from harness import small_scenario
from infrastructure import FIXTURES, InfrastructureTest, change, update

SPOT = {"configurations": {"v1": {"instance_types": ["t"], "spot_strategy": "SpotAsPriceGo"}}}
REPORT_ONLY = ["--fail-on", "never"]


class Fixes(InfrastructureTest):
    def follow(self, scenario, name):
        """Runs the drill again with the finding's fix. Returns the fix and the new result."""
        first = self.over("drill", scenario, flags=REPORT_ONLY)
        fix = finding(first, name)["fix"]
        flags = [word for setting in fix["settings"] for word in ("--set", setting)]
        again = self.over("drill", scenario, flags=[*REPORT_ONLY, *flags])
        self.assertEqual(name not in finding_ids(again), fix["resolves"])
        # A group that could not refresh at all meets a broken image only once it can.
        self.assertLessEqual(set(finding_ids(again)), {*finding_ids(first), "web:broken-image"})
        self.assertEqual(fix["lowest_share"],
                         min(each["after"]["lowest_share"] for each in again["drills"]
                             if each["drill"] == name.split(":")[1]))
        self.assertEqual([fix["cost_without"], fix["cost_with"]],
                         [row(each, "no-fault")["after"]["cost"] for each in (first, again)])
        return fix, again

    def test_each_kind_of_weakness_gets_a_fix_that_works(self):
        for weak, drill, setting in (
                ({"multi_az_policy": "PRIORITY"}, "zone-loss", "multi_az_policy=BALANCE"),
                ({"balance_mode": "BalancedOnly"}, "zone-loss", "balance_mode=BalancedBestEffort"),
                ({"zones": ["a"]}, "zone-loss", 'zones=["a","b"]'),
                ({"health_check_type": "NONE"}, "zone-loss", "health_check_type=ECS"),
                ({"suspended_processes": ["ScaleOut"]}, "zone-loss", "suspended_processes=[]"),
                ({"max_size": 8}, "doubling", "max_size=12")):
            with self.subTest(setting):
                fix, _ = self.follow(small_scenario(weak), f"web:{drill}")
                self.assertEqual(fix["settings"], [f"groups.web.{setting}"])
                self.assertTrue(fix["resolves"])

    def test_a_second_type_is_priced_in_the_scenarios_own_currency(self):
        fix, again = self.follow(small_scenario(), "web:stock-out")
        self.assertEqual(fix["settings"], [
            'cloud.instance_types["ecs.g7.large"]={"price":0.1,"spot_price":0.03}',
            'groups.web.configurations.v1.instance_types=["t","ecs.g7.large"]'])
        self.assertEqual(self.warnings(again, "estimated-price"), [])

    def test_the_fix_of_a_regression_clears_the_gate_when_pasted(self):
        content = update({"multi_az_policy": "BALANCE", "vswitch_ids": ["vsw-1", "vsw-2"]},
                         {"multi_az_policy": "BALANCE", "vswitch_ids": ["vsw-1", "vsw-2"],
                          "health_check_type": "NONE"})
        fix, again = self.follow(content, "web:zone-loss")
        self.assertEqual(fix["settings"], ["groups.web.health_check_type=ECS"])
        self.assertEqual(again["regressions"], 0)

    def test_a_fix_from_a_few_runs_is_confirmed_on_all(self):
        scenario = small_scenario({"multi_az_policy": "PRIORITY"}, runs=20)
        scenario["cloud"]["boot_time"] = {"distribution": "uniform", "min": 60, "max": 120}
        self.assertTrue(self.follow(scenario, "web:zone-loss")[0]["resolves"])

    def test_the_fix_for_a_spot_reclaim_still_buys_spot(self):
        fix, again = self.follow(small_scenario(SPOT), "web:spot-reclaim")
        self.assertTrue(fix["resolves"])
        self.assertIsNone(row(again, "spot-reclaim")["after"]["spared"])
        self.assertAlmostEqual(fix["cost_with"], 6 * 2 * 0.03)

    def test_a_fix_that_would_buy_no_spot_says_so(self):
        # The idle base of 6 would take the whole group under a policy that splits the markets.
        fix, _ = self.follow(small_scenario({**SPOT, "on_demand_base_capacity": 6}),
                             "web:spot-reclaim")
        self.assertRegex(" ".join(fix["settings"]), "NoSpot|on_demand_base_capacity=3")

    def test_headroom_is_offered_with_its_cost(self):
        scenario = small_scenario(expect=[{"always": "in_service >= 5"}])
        # Of 8 instances in three zones, 5 are left.
        fix, _ = self.follow(scenario, "web:zone-loss")
        self.assertEqual(fix["settings"], ["groups.web.desired_capacity=8"])
        text = self.fleetsim("drill", *self.files(scenario), *REPORT_ONLY).stdout
        self.assertIn("costs 33.3% more", " ".join(text.split()))

    def test_a_dropped_zone_is_brought_back(self):
        fix, again = self.follow(FIXTURES / "terraform-plan.json", "web:zone-loss")
        self.assertIn('groups.web.vswitch_ids=["vsw-a","vsw-b"]', fix["settings"])
        self.assertEqual(again["regressions"], 0)

    def test_a_setting_may_name_what_only_the_plan_brings(self):
        refresh = change("ess_instance_refresh", "web", None, {
            "scaling_group_id": "asg-1", "desired_configuration_image_id": "app-2"})
        result = self.over("drill", update({}, {}, refresh),
                           flags=["--set", "timeline.0.min_healthy_percentage=100"])
        self.assertEqual(row(result, "refresh")["after"]["lowest_capacity"], 6)

    def test_no_fix_is_printed_that_does_not_help(self):
        checked = {"health_check_type": "LOAD_BALANCER", "server_groups": [{"weight": 100}]}
        broken = finding(self.over("drill", small_scenario(checked)), "web:broken-image")
        self.assertEqual((broken["fix"], broken["remedy"]), (None, ""))

    def test_fixes_lead_to_no_loop(self):
        _, again = self.follow(small_scenario({"multi_az_policy": "PRIORITY"}), "web:zone-loss")
        self.assertNotIn("multi_az_policy=", " ".join(each["remedy"] for each in again["findings"]))

    def test_the_printed_flags_can_be_pasted_whatever_the_names(self):
        scenario = small_scenario()
        scenario["groups"] = {"my web.v2": {**scenario["groups"]["web"], "max_size": 8}}
        file = self.write("s.json", scenario)
        flags = [word for line in self.fleetsim("drill", file).stdout.splitlines()
                 if line.startswith("  Fix: ") for word in shlex.split(line[7:])]
        self.assertEqual(finding_ids(self.result("drill", file, *flags)),
                         ["my web.v2:broken-image"])


if __name__ == "__main__":
    unittest.main()
