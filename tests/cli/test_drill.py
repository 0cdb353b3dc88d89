"""The standard faults, on scenarios and on both sides of a plan."""

import os
import subprocess
import unittest

from drills import figures, finding, row
from harness import BUILD, small_scenario
from infrastructure import (CONFIGURATION, FIXTURES, GROUP, InfrastructureTest, change,
                            configuration, creation, group, member, plan, update, vswitches)

ZONE_DROPPED = FIXTURES / "terraform-plan.json"
TIMES = {"cloud": {"boot_time": "90s", "remove_time": "30s"}}
STRICT = ["--fail-on", "worse"]
BALANCED = {"multi_az_policy": "BALANCE"}


def many_groups(count, group=None, **fields):
    """The groups g0, g1 and so on, each like `web` of the small scenario."""
    scenario = small_scenario(group, **fields)
    web = scenario["groups"].pop("web")
    scenario["groups"] = {f"g{index}": web for index in range(count)}
    return scenario


class ManyGroups(InfrastructureTest):
    """A drill leaves out the groups that cannot affect the drilled one, and only those."""

    def doubled(self, scenario):
        result = self.over("drill", scenario, flags=["--group=g1", "--accept=*:*"])
        return 12 * row(result, "doubling")["after"]["final_share"]

    def test_what_another_group_holds_is_not_free(self):
        # Each limit is 15 instances. The other group has 6 of them, which leaves 9.
        for limit in ({"quotas": [{"vcpus": 30}]}, {"pools": [{"stock": 5}]}):
            scenario = many_groups(2)
            scenario["cloud"].update(limit)
            self.assertEqual(self.doubled(scenario), 9)
        scenario = many_groups(2, {"vswitch_ids": ["shared"], "max_size": 12})
        for addresses, reached in ((15, 9), (1000, 12)):
            scenario["cloud"]["vswitches"] = {"shared": {"zone": "a", "free_addresses": addresses}}
            self.assertEqual(self.doubled(scenario), reached)

    def test_an_expectation_about_another_group_is_still_judged(self):
        # The loss of a zone takes 2 of each group's 6, and a doubling touches only its own group.
        expect = [{"always": "capacity{group=g2} == 6"}]
        result = self.over("drill", many_groups(3, expect=expect),
                           flags=["--group=g1", "--accept=*:*"])
        self.assertEqual({each["drill"] for each in result["drills"]
                          if each["after"]["failed_expectations"]}, {"zone-loss"})

    def test_the_cost_is_the_groups_own(self):
        scenario = many_groups(3)
        scenario["groups"]["g2"] = {**scenario["groups"]["g2"], "desired_capacity": 9}
        result = self.over("drill", scenario, flags=["--group=g2", "--accept=*:*"])
        self.assertAlmostEqual(row(result, "no-fault")["after"]["cost"], 9 * 2 * 0.1)

    def test_memory_does_not_grow_with_the_images_that_a_group_does_not_use(self):
        def peak_kib(images):
            scenario = many_groups(20, {"desired_capacity": 1, "zones": ["a"]})
            scenario["cloud"]["images"] = {f"image-{index}": {} for index in range(images)}
            child = subprocess.Popen(
                [BUILD / "fleetsim", "drill", *self.files(scenario), "--accept=*:*"],
                cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            self.assertEqual(child.returncode, 0)
            return usage.ru_maxrss

        # An image takes over 150 bytes, so a copy of 3,000 in each of 120 drills would take 54 MB.
        self.assertLess(peak_kib(3000) - peak_kib(0), 30_000)

    def test_only_groups_that_are_linked_are_refused_at_230(self):
        scenario = many_groups(230, {"desired_capacity": 1, "zones": ["a"]})
        result = self.over("drill", scenario, flags=["--accept=*:*"])
        self.assertEqual(result["groups_tested"], 230)
        scenario["cloud"]["quotas"] = [{"vcpus": 10_000}]
        done = self.fleetsim("drill", *self.files(scenario), status=2)
        self.assertIn("would not fit in memory", done.stderr)


class OneSide(InfrastructureTest):
    def test_each_fault_on_a_balanced_group(self):
        result = self.over("drill", small_scenario())
        self.assertEqual([each["drill"] for each in result["drills"]],
                         ["no-fault", *["zone-loss"] * 3, "stock-out", "spot-reclaim", "doubling",
                          "refresh", "broken-image"])
        self.assertAlmostEqual(row(result, "no-fault")["after"]["cost"], 6 * 2 * 0.1)
        self.assertEqual(row(result, "zone-loss", "b")["after"]["lowest_capacity"], 4)
        self.assertEqual(figures(row(result, "doubling")["after"]), (6, 12, 90))
        self.assertEqual(row(result, "spot-reclaim")["after"]["spared"], "no spot")
        # 80% of 6 rounds up to 5.
        self.assertEqual(row(result, "refresh")["after"]["lowest_capacity"], 5)
        self.assertEqual(figures(row(result, "broken-image")["after"]), (0, 6, None))
        self.assertIn("LOAD_BALANCER", finding(result, "web:broken-image")["remedy"])

    def test_scaling_that_would_happen_anyway_is_no_damage(self):
        tasks = {"up": {"launch_time": "40m", "desired_capacity": 12},
                 "down": {"launch_time": "100m", "desired_capacity": 3}}
        result = self.over("drill", small_scenario({"scheduled_tasks": tasks}))
        self.assertEqual(figures(row(result, "no-fault")["after"]), (6, 6, 0))
        self.assertEqual(row(result, "zone-loss")["after"]["lowest_capacity"], 4)

    def test_an_empty_group_is_never_a_pass(self):
        empty = creation({"desired_capacity": None})
        result = self.over("drill", empty, status=1)
        self.assertEqual((result["passed"], result["drills"][0]["tested"]), (False, False))
        self.assertIn("not tested", self.fleetsim("drill", *self.files(empty), status=1).stdout)
        live = {"ScalingInstances": [
            {"InstanceId": zone, "ScalingGroupId": "asg-1", "ZoneId": zone} for zone in "abc"]}
        result = self.over("drill", empty, live)
        self.assertEqual(figures(row(result, "zone-loss")["after"]), (2, 3, None))
        self.assertIn("desired_capacity", finding(result, "web:zone-loss")["remedy"])

    def test_an_expectation_about_the_timeline_is_not_judged(self):
        scenario = small_scenario(timeline=[{"at": "1m", "do": "set", "desired_capacity": 77}],
                                  expect=[{"eventually": "desired == 77"}])
        done = self.fleetsim("drill", self.write("s.json", scenario))
        self.assertIn("holds only with the timeline", done.stderr)
        self.assertNotIn("expectations hold", done.stdout)

    def test_it_says_which_guesses_it_rests_on(self):
        result = self.over("drill", small_scenario())
        self.assertIn("check_interval", [each["name"] for each in result["assumptions"]])
        for form in ("text", "markdown"):
            printed = self.fleetsim("drill", *self.files(small_scenario()), "--format", form).stdout
            self.assertIn("check_interval=30s", printed)

    def test_expectations_must_hold_in_every_drill_that_is_not_accepted(self):
        scenario = small_scenario(expect=[{"always": "in_service >= 4"}])
        result = self.over("drill", scenario, status=1)
        self.assertEqual([each["drill"] for each in result["drills"]
                          if each["after"]["failed_expectations"]], ["broken-image"])
        self.over("drill", scenario, flags=["--accept", "*:broken-image"])
        self.over("drill", scenario, flags=["--fail-on", "never"])

    def test_a_node_pool_is_drilled_too(self):
        for size in ({"desired_size": 4}, {"scaling_config": {"min_size": 4, "max_size": 8}}):
            pool = {"instance_types": ["ecs.g7.xlarge"], "multi_az_policy": "BALANCE",
                    "rolling_policy": {"max_parallelism": 1}, **size}
            result = self.over("drill", {"cloud": {"zones": ["a", "b"], "boot_time": 100},
                                         "node_pools": {"main": pool}})
            self.assertEqual(row(result, "zone-loss")["after"]["lowest_capacity"], 2)
            self.assertEqual(figures(row(result, "doubling")["after"]), (4, 8, 100))
            self.assertEqual(row(result, "refresh")["after"]["lowest_capacity"], 3)

    def test_threads_change_nothing(self):
        scenario = small_scenario(runs=8, name="boots")
        scenario["cloud"]["boot_time"] = {"distribution": "uniform", "min": 60, "max": 120}
        one, four = (self.over("drill", scenario, flags=["--jobs", jobs]) for jobs in (1, 4))
        self.assertEqual(one, four)

    def test_bad_flags_are_named(self):
        for flag, value in (("--accept", "web:zone-los"), ("--accept", "web"), ("--group", "wbe"),
                            ("--tolerance", "lots"), ("--fail-on", "always")):
            self.assertIn(flag, self.fleetsim("drill", ZONE_DROPPED, flag, value, status=2).stderr)


class BeforeAndAfter(InfrastructureTest):
    def test_dropping_a_zone_turns_a_dip_into_a_total_loss(self):
        result = self.over("drill", ZONE_DROPPED, TIMES, flags=STRICT, status=1)
        loss = row(result, "zone-loss", "a")
        self.assertEqual([loss[side]["lowest_capacity"] for side in ("before", "after")], [3, 0])
        self.assertEqual(loss["change"], "worse")
        self.assertLess(loss["before"]["recovery_s"], 300)
        self.assertGreaterEqual(loss["after"]["recovery_s"], 3600 + 90)
        self.assertEqual([each["id"] for each in result["findings"] if each["worse"]],
                         ["web:zone-loss"])
        self.over("drill", ZONE_DROPPED, flags=[*STRICT, "--accept", "web:zone-loss"])
        self.over("drill", ZONE_DROPPED)

    def test_markdown_begins_with_the_verdict(self):
        text = self.fleetsim("drill", ZONE_DROPPED, "--format", "markdown").stdout
        self.assertTrue(text.split("\n\n")[1].startswith("WORSE: 1 regression"), text)
        self.assertIn("| web | zone-loss a | 50% (3 of 6) → 0% (0 of 6) |", text)
        shown, folded = text.split("<details>")
        self.assertIn("WORSE web:zone-loss", shown)
        self.assertNotIn("web:broken-image", shown)
        self.assertIn("web:broken-image", folded)
        self.assertIn("- Fix: `--set ", shown)
        self.assertNotIn("\\`", text)

    def test_a_gate_that_can_never_fail_draws_a_warning(self):
        unsized = {"desired_capacity": None}
        for content in (small_scenario(), creation({}), update(unsized, {})):
            result = self.over("drill", content, flags=STRICT)
            self.assertIn("nothing-to-compare", [each["code"] for each in result["warnings"]])
        file = self.write("s.json", small_scenario())
        self.fleetsim("drill", file, "--strict")
        self.fleetsim("drill", file, "--strict", *STRICT, status=2)
        result = self.over("drill", update({}, {}), flags=STRICT)
        self.assertNotIn("nothing-to-compare", [each["code"] for each in result["warnings"]])

    def test_a_plan_is_judged_by_what_its_refresh_leads_to(self):
        stored = {"id": "lt-1", "image_id": "app-1", "instance_type": "ecs.g7.large",
                  "latest_version_number": 1, "default_version_number": 1}
        web = group(launch_template_id="lt-1", launch_template_version="1", **BALANCED)
        refresh = {"scaling_group_id": "asg-1", "desired_configuration_launch_template_id": "lt-1",
                   "desired_configuration_launch_template_version": "2"}
        for edit, regressions in (({"spot_strategy": "SpotAsPriceGo"}, ["web:spot-reclaim"]),
                                  ({"image_id": "app-2"}, [])):
            content = plan(*vswitches(), change(GROUP, "web", web, web, ["no-op"]),
                           change("ecs_launch_template", "web", stored, {**stored, **edit}),
                           change("ess_instance_refresh", "web", None, refresh))
            result = self.over("drill", content, flags=STRICT, status=len(regressions))
            self.assertEqual([each["id"] for each in result["findings"] if each["worse"]],
                             regressions)

    def test_listed_instances_do_not_hide_a_larger_share_of_spot(self):
        shares = [{"multi_az_policy": "COMPOSABLE", "az_balance": True,
                   "on_demand_percentage_above_base_capacity": share} for share in (100, 0)]
        live = {"ScalingInstances": [
            {"InstanceId": f"i-{index}", "ScalingGroupId": "asg-1", "ZoneId": zone}
            for index, zone in enumerate("abcabc")]}
        content = update(*shares, sources=[{"spot_strategy": "SpotAsPriceGo"}] * 2)
        result = self.over("drill", content, live, flags=STRICT, status=1)
        self.assertEqual(row(result, "spot-reclaim")["after"]["lowest_capacity"], 0)

    def test_growing_is_no_regression(self):
        # A refresh that keeps 80% keeps all of 4 instances, but 7 of 8.
        sizes = [{**BALANCED, "desired_capacity": size, "max_size": 20} for size in (4, 8)]
        result = self.over("drill", update(*sizes), flags=STRICT)
        refresh = row(result, "refresh")
        self.assertEqual([refresh[side]["lowest_share"] for side in ("before", "after")],
                         [1, 7 / 8])

    def test_growing_does_not_excuse_a_dropped_zone(self):
        content = update({**BALANCED, "desired_capacity": 3, "max_size": 60},
                         {**BALANCED, "desired_capacity": 30, "max_size": 60,
                          "vswitch_ids": ["vsw-1", "vsw-2"]})
        result = self.over("drill", content, flags=STRICT, status=1)
        self.assertTrue(finding(result, "web:zone-loss")["worse"])

    def test_a_downsize_is_no_regression(self):
        for size in (5, 4, 3):
            content = update(BALANCED, {**BALANCED, "desired_capacity": size})
            result = self.over("drill", content, flags=STRICT)
            self.assertEqual(result["regressions"], 0)

    def test_another_first_zone_is_no_regression(self):
        self.over("drill", update({}, {"vswitch_ids": ["vsw-2", "vsw-1"]}), flags=STRICT)

    def test_the_tolerance_is_a_share_of_the_target(self):
        # From 4 of 6 to 3 of 6 is 16.7 points.
        content = update(BALANCED, {**BALANCED, "vswitch_ids": ["vsw-1", "vsw-2"]})
        self.over("drill", content, flags=[*STRICT, "--tolerance", "16"], status=1)
        self.over("drill", content, flags=[*STRICT, "--tolerance", "17%"])

    def test_a_group_that_stops_serving_is_worse(self):
        content = update({}, {}, sources=({}, {"enable": False}))
        self.assertEqual(self.over("drill", content, flags=STRICT, status=1)["regressions"], 1)

    def test_an_apply_resets_the_size_until_the_alarm_acts_again(self):
        sizes = [{"min_size": 1, "max_size": 4, "desired_capacity": size} for size in (1, 3)]
        rule = member("ess_scaling_rule", "up", adjustment_type="TotalCapacity", adjustment_value=3)
        alarm = member("ess_alarm", "hot", alarm_actions=["up"], metric_name="CpuUtilization",
                       threshold="90", period=60, evaluation_count=3)
        for each in (rule, alarm):
            each["change"].update(actions=["no-op"], before=each["change"]["after"])
        content = update(sizes[1], sizes[0], rule, alarm, sources=({}, {"image_id": "app-2"}),
                         resource_drift=[change(GROUP, "web", *sizes)])
        load = {"groups": {"web": {"load": {"demand": 200, "per_instance": 100}}}}
        result = self.over("drill", content, TIMES, load, flags=STRICT, status=1)
        # Three periods of a minute, then a boot.
        self.assertEqual(figures(row(result, "apply")["after"]), (1, 3, 3 * 60 + 90))
        reset = finding(result, "web:apply")
        self.assertIn("from 3 to 1, which removes 2 instances", reset["message"])
        self.assertTrue(reset["worse"])

    def test_a_group_at_a_new_address_is_replaced(self):
        named = group(scaling_group_name="web")
        content = plan(*vswitches(), change(GROUP, "old", named, None),
                       change(GROUP, "new", None, {**named, "id": "asg-2"}),
                       change(CONFIGURATION, "web", configuration(),
                              configuration(scaling_group_id="asg-2")))
        result = self.over("drill", content, TIMES, flags=STRICT, status=1)
        self.assertEqual(figures(row(result, "apply")["after"]), (0, 6, 90))

    def test_a_fragment_may_name_a_group_that_the_plan_adds(self):
        content = update({}, {}, change(GROUP, "new", None, group(id="asg-2")),
                         change(CONFIGURATION, "new", None,
                                configuration(id="asc-2", scaling_group_id="asg-2")))
        fragment = {"groups": {"new": {"desired_capacity": 2}},
                    "expect": [{"finally": "total{group=new} <= 4"}]}
        result = self.over("drill", content, fragment, flags=["--group", "new"])
        calm = row(result, "no-fault")
        self.assertEqual((calm["before"], calm["after"]["target_capacity"]), (None, 2))


def priced(**prices):
    return {"duration": "2h",
            "cloud": {"instance_types": {name: {"vcpu": 2, "price": price}
                                         for name, price in prices.items()}}}


def other_group(name, size, is_created):
    """A group of the type `big`, which the plan creates or destroys."""
    resources = {GROUP: group(id=f"asg-{name}", desired_capacity=size),
                 CONFIGURATION: configuration(id=f"asc-{name}", scaling_group_id=f"asg-{name}",
                                              instance_types=["big"])}
    return [change(kind, name, *((None, values) if is_created else (values, None)))
            for kind, values in resources.items()]


class CostDifference(InfrastructureTest):
    PRICES = priced(small=0.1, big=0.5)
    SMALL = [{"instance_types": ["small"]}] * 2

    def cost(self, content, *flags):
        cost = self.over("drill", content, self.PRICES, flags=flags)["cost"]
        return round(cost["before"], 9), round(cost["after"], 9)

    def report(self, content, *flags, prices=PRICES):
        file, fragment = self.files(content, prices)
        return self.fleetsim("drill", file, "--with", fragment, *flags).stdout

    def test_every_form_gives_it_beside_the_verdict(self):
        content = update({}, {"desired_capacity": 9}, sources=self.SMALL)
        # 6 and then 9 instances at 0.10 for 2 hours. Three more for 730 hours cost 219.
        self.assertEqual(self.cost(content), (1.2, 1.8))
        sentence = ("With no fault, the cost goes from 1.2 to 1.8 price units over 2h, a change of "
                    "+0.6 (+50%), or +219 if extrapolated to a 730-hour month.")
        self.assertEqual(self.report(content, "--format", "markdown").split("\n\n")[2], sentence)
        text = self.report(content, "--html", "r.html")
        self.assertEqual(text.split("\n\n")[-2].replace("\n", " "), sentence)
        self.assertIn(sentence, self.read("r.html"))

    def test_created_and_destroyed_groups_count_unless_others_are_picked(self):
        content = update({}, {}, *other_group("old", 4, False), *other_group("new", 1, True),
                         sources=self.SMALL)
        # `web` costs 1.2 on both sides, and each big instance 1. Three fewer save 1.5 an hour.
        self.assertEqual(self.cost(content), (5.2, 2.2))
        self.assertIn("-3 (-57.7%), or -1,095 if", self.report(content, "--format", "markdown"))
        self.assertEqual(self.cost(content, "--group", "web"), (1.2, 1.2))
        self.assertIn("the cost stays at 1.2 price units over 2h.",
                      self.report(content, "--group", "web"))
        self.assertEqual(self.cost(content, "--group", "new"), (0, 1))
        self.assertIn("a change of +1, or +365 if",
                      self.report(content, "--group", "new", "--format", "markdown"))

    def test_a_missing_price_is_never_taken_as_zero(self):
        content = update({}, {}, *other_group("old", 4, False), sources=self.SMALL)
        prices = priced(small=0.1)
        cost = self.over("drill", content, prices)["cost"]
        self.assertIsNone(cost["before"])
        self.assertAlmostEqual(cost["after"], 1.2)
        self.assertIn("the change in cost is unknown", self.report(content, prices=prices))

    def test_there_is_none_without_a_before(self):
        self.assertIsNone(self.over("drill", small_scenario())["cost"])
        self.assertNotIn("With no fault, the",
                         self.fleetsim("drill", *self.files(small_scenario())).stdout)


if __name__ == "__main__":
    unittest.main()
