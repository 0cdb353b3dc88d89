"""What a run's report tells: its summary, its key moments and the causes of its verdict."""

import csv
import json
import re
import unittest

from harness import CommandTest, small_scenario

OUTAGE = {"at": "30m", "do": "zone_outage", "zone": "b", "for": "30m"}
# Six instances take 600 requests a second, so 400 a second are dropped for the second hour.
SURGE = {"demand": [["0s", 250], ["1h", 1000]], "per_instance": 100}
SERVED = [{"name": "served", "finally": "unserved == 0"}]
TRACKING = {"cpu": {"scaling_rule_type": "TargetTrackingScalingRule",
                    "metric_name": "CpuUtilization", "target_value": 50}}
REFRESH = {"do": "start_refresh", "desired_configuration_image_id": "new"}


class StoryTest(CommandTest):
    def report(self, scenario, *flags, status=0, command="run"):
        return self.fleetsim(command, self.write("s.json", scenario), *flags, status=status).stdout

    def moments(self, scenario, status=0):
        block = self.report(scenario, status=status).split("Key moments\n")[1].split("\n\n")[0]
        return [tuple(line.split(None, 1)) for line in block.splitlines()]

    def summary(self, scenario, *flags, status=0):
        return self.report(scenario, *flags, status=status).split("\n\n")[1]

    def banner(self, scenario, *flags, **options):
        self.report(scenario, "--html", "r.html", *flags, **options)
        data = json.loads(re.search(r'id="data">(.*?)</script>', self.read("r.html"))[1])
        return json.dumps(data["verdict"])


class PlainWords(StoryTest):
    def test_explain_blames_a_rise_of_demand(self):
        ramp = [["0s", 250], ["50m", 500], ["55m", 1000]]
        for demand, said in ((SURGE["demand"], "from 250 to 1,000 requests a second at 1h"),
                             (ramp, "from 250 to 1,000 requests a second between 50m and 55m")):
            scenario = small_scenario({"load": {**SURGE, "demand": demand}}, expect=SERVED)
            text = self.report(scenario, command="explain")
            self.assertIn("demand rises " + said, text)
            self.assertNotIn("no single event", text)

    def test_explain_blames_no_demand_for_an_outage_or_a_cost(self):
        steady = {"demand": [["0s", 250], ["10m", 500]], "per_instance": 100}
        for scenario in (small_scenario({"load": steady}, timeline=[OUTAGE], expect=SERVED),
                         small_scenario({"load": SURGE}, expect=[{"finally": "cost < 1"}])):
            self.assertNotIn("demand rises", self.report(scenario, command="explain"))

    def test_the_key_moments_say_which_time_of_a_launch_they_give(self):
        said = "Launches and removals are listed when they end"
        self.report(small_scenario(timeline=[OUTAGE]), "--html", "outage.html")
        self.assertIn(said, self.read("outage.html"))
        self.report(small_scenario({"load": SURGE}), "--html", "surge.html")
        self.assertNotIn(said, self.read("surge.html"))

    def test_optimize_says_that_its_winner_was_measured_on_another_run(self):
        text = self.report(small_scenario({"load": SURGE}, expect=SERVED),
                           "--vary", "desired_capacity=9..11", command="optimize")
        self.assertIn("seed 1, run 2; the search used other runs", text)


class RejectedRequests(StoryTest):
    def sale(self, tasks, expect=SERVED):
        return small_scenario({"load": SURGE, "scheduled_tasks": tasks}, expect=expect)

    def causes(self, scenario):
        result = self.result("run", self.write("s.json", scenario), status=1)
        return [(each["at_s"], each["text"])
                for each in result["expectations"][0]["failure"]["causes"]]

    def test_a_rejected_task_is_in_the_verdict_the_moments_and_the_explanation(self):
        scenario = self.sale({"early": {"launch_time": "40m", "min_value": 12}})
        said = ("scheduled task early is rejected: min_size <= desired_capacity <= max_size would "
                "not hold (12 <= 6 <= 100)")
        self.assertEqual(self.causes(scenario), [
            (2400, said), (3600, "demand is 1,000 requests a second, of which 400 are dropped")])
        self.assertIn("At 40m, " + said, self.summary(scenario, status=1))
        self.assertIn(said, self.banner(scenario, status=1))
        self.assertEqual([text for _, text in self.moments(scenario, 1) if "task" in text], [said])
        for flags in ([], ["--at", "90m"]):
            text = self.report(scenario, *flags, command="explain")
            self.assertIn(said, text)
            self.assertIn("scheduled_tasks.early.min_value=12", text)
            self.assertNotIn("no single event", text)

    def test_merged_shards_tell_of_it_too(self):
        study = ["run", self.write("s.json", self.sale(
            {"early": {"launch_time": "40m", "min_value": 12}})), "--runs", 2]
        shards = [self.write(f"{k}.shard", self.fleetsim(*study, "--shard", f"{k}/2").stdout)
                  for k in (1, 2)]
        merged = self.fleetsim("merge", *shards, status=1).stdout
        self.assertIn("At 40m, scheduled task early is rejected", merged)
        self.assertEqual(merged, self.fleetsim(*study, status=1).stdout)

    def test_a_task_is_blamed_only_if_it_would_have_helped(self):
        shrink = {"night": {"launch_time": "10m", "max_value": 2}}
        grow = {"early": {"launch_time": "10m", "min_value": 12}}
        cheap = [{"finally": "cost < 1"}]
        for why, scenario, is_blamed in [
            ("fewer instances drop more", self.sale(shrink), False),
            ("fewer instances cost less", self.sale(shrink, cheap), True),
            ("more instances cost more", self.sale(grow, cheap), False),
            ("more instances run cooler",
             self.sale(grow, [{"finally": "seconds(utilization > 80) < 1m"}]), True),
            ("a later task set the sizes anew",
             self.sale({**grow, "reset": {"launch_time": "20m", "min_value": 1}}), False),
            ("it came after the failure",
             self.sale({"late": {"launch_time": "90m", "min_value": 12}},
                       [{"always": "utilization < 100"}]), False),
        ]:
            with self.subTest(why):
                self.assertEqual("rejected" in str(self.causes(scenario)), is_blamed)

    def test_of_two_expectations_on_one_metric_only_one_may_blame_it(self):
        scenario = self.sale({"early": {"launch_time": "10m", "min_value": 12}},
                             [{"finally": "capacity >= 12"}, {"finally": "capacity <= 2"}])
        result = self.result("run", self.write("s.json", scenario), status=1)
        self.assertEqual(["rejected" in str(each["failure"]) for each in result["expectations"]],
                         [True, False])

    def test_a_task_that_never_found_its_turn(self):
        scenario = self.sale({"early": {"launch_time": "40m", "desired_capacity": 12,
                                        "launch_expiration_time": 60}})
        scenario["groups"]["web"]["suspended_processes"] = ["ScheduledAction"]
        self.assertIn("At 41m, scheduled task early is dropped", self.summary(scenario, status=1))

    def test_a_rule_that_is_turned_away(self):
        rules = {"cpu": {**TRACKING["cpu"], "disable_scale_in": True}}
        slow_replacement = [{"at": "55m", "do": "fail_instances", "count": 1}]
        for group, timeline, reason in [
            ({"max_size": 6}, [], "the group is at its max_size of 6"),
            ({"suspended_processes": ["ScaleOut"]}, [], "a process that it needs is suspended"),
            ({}, slow_replacement, "another activity is running"),
        ]:
            with self.subTest(reason):
                scenario = small_scenario({"load": SURGE, "rules": rules, **group},
                                          timeline=timeline, expect=SERVED)
                scenario["cloud"]["boot_time"] = "20m"
                said = "a scale-out by rule cpu is rejected: " + reason
                self.assertIn(said, str(self.moments(scenario, 1)))
                self.assertIn(said, self.summary(scenario, status=1))
                self.assertIn(said, self.report(scenario, command="explain"))


class KeyMoments(StoryTest):
    def test_a_spike_and_what_it_cost(self):
        self.assertEqual(self.moments(small_scenario({"load": SURGE})), [
            ("1h", "demand spikes from 250 to 1,000 requests a second, 4 times as much"),
            ("1h", "requests are dropped until 2h: 1,440,000 in all")])

    def test_a_ramp_is_one_spike_and_a_slow_rise_is_none(self):
        def spikes(minutes):
            demand = [["0s", 100]] + [[f"{30 + step}m", 100 + 300 * step / minutes]
                                      for step in range(1, minutes + 1)]
            scenario = small_scenario({"load": {"demand": demand, "per_instance": 100}},
                                      duration="6h", timeline=[OUTAGE])
            return [moment for moment in self.moments(scenario) if "spikes" in moment[1]]

        self.assertEqual(spikes(10), [
            ("31m", "demand spikes from 100 to 400 requests a second by 40m, 4 times as much")])
        self.assertEqual(spikes(300), [])

    def test_only_the_decisions_that_changed_something_are_counted(self):
        # At 10% CPU the rule takes 6 instances to the minimum of 3, then asks for 2 every minute.
        load = {"demand": 60, "per_instance": 100}
        moments = self.moments(small_scenario({"load": load, "rules": TRACKING, "min_size": 3}))
        self.assertEqual([text for _, text in moments if "rule" in text],
                         ["rule cpu scales in at a reading of 10, to 3"])

    def test_random_reclaims_are_one_line_whatever_else_happens(self):
        spot = {"instance_types": ["t"], "spot_strategy": "SpotAsPriceGo", "spot_duration": 0}
        scenario = small_scenario(
            {"configurations": {"v1": spot}}, duration="2d",
            timeline=[{"at": "1d", "do": "set", "desired_capacity": 20}])
        scenario["cloud"]["pools"] = [
            {"market": "spot", "lifetime": {"distribution": "exponential", "mean": "12h"}}]
        self.report(scenario, "--events", "log")
        notices = len(re.findall('"lifetime"', self.read("log")))
        self.assertGreater(notices, 20)
        texts = [text for _, text in self.moments(scenario)]
        self.assertRegex(texts[0], f"^the first of {notices} random spot reclaims, until")
        self.assertEqual(texts[1:],
                         ["the operator sets desired_capacity to 20", "14 instances launched"])

    def test_reclaims_after_a_fixed_lifetime_are_not_called_random(self):
        spot = {"instance_types": ["t"], "spot_strategy": "SpotAsPriceGo"}
        scenario = small_scenario({"configurations": {"v1": spot}}, duration="3h")
        scenario["cloud"]["pools"] = [{"market": "spot", "lifetime": "2h"}]
        self.assertRegex(self.moments(scenario)[0][1], "^the first of 6 spot reclaims, until 2h")
        self.assertIn("its spot lifetime ran out",
                      self.report(scenario, "--instance", "web-1", command="explain"))
        scenario["cloud"]["pools"][0]["lifetime"] = {
            "distribution": "uniform", "min": "1h", "max": "2h"}
        self.assertIn("a random spot reclaim",
                      self.report(scenario, "--instance", "web-1", command="explain"))

    def test_the_chart_says_that_it_draws_the_lowest_capacity_of_each_column(self):
        self.assertIn("█ lowest capacity in service", self.report(small_scenario()))

    def test_a_text_report_works_out_whichever_further_metrics_are_asked_for(self):
        # Six more instances boot at once, and 12 spread evenly over the zones.
        scenario = small_scenario(timeline=[{"at": "1m", "do": "set", "desired_capacity": 12}])
        text = self.report(scenario, "--metric", "total")
        self.assertRegex(text, "total: lowest 6, .*highest 12")
        self.assertIn("most: 6 at", self.report(scenario, "--metric", "most=max(pending)"))
        self.report({**scenario, "expect": [{"finally": "in_service == 12"}]})
        self.report({**scenario, "expect": [{"always": "pending < 6"}]}, status=1)
        self.report(scenario, "--series", "s.csv")
        rows = list(csv.DictReader(self.read("s.csv").splitlines()))
        self.assertEqual(max(int(row["pending"]) for row in rows), 6)

    def test_actions_are_in_words(self):
        actions = {
            "sets min_size to 1 and configurations.v1.instance_types to t":
                {"do": "set", "min_size": 1, "configurations": {"v1": {"instance_types": ["t"]}}},
            "sets server_groups[0].weight to 50": {"do": "set", "server_groups": [{"weight": 50}]},
            "protects web-1 and web-2": {"do": "protect", "instances": ["web-1", "web-2"]},
            "puts 1 instance in zone c on standby":
                {"do": "enter_standby", "count": 1, "zone": "c"},
            "suspends the ScaleIn process": {"do": "suspend_process", "process": "ScaleIn"},
            "runs rule add": {"do": "execute_rule", "rule": "add"},
            "disables the group": {"do": "disable"},
        }
        rules = {"add": {"adjustment_type": "QuantityChangeInCapacity", "adjustment_value": 1}}
        timeline = [{"at": f"{10 * index}m", **action}
                    for index, action in enumerate(actions.values())]
        moments = self.moments(small_scenario({"rules": rules}, timeline=timeline))
        self.assertEqual([text for _, text in moments if "operator" in text],
                         ["the operator " + words for words in actions])


class Summary(StoryTest):
    def test_the_lowest_capacity_has_a_time_and_the_cost_a_unit_and_a_period(self):
        scenario = small_scenario(timeline=[OUTAGE])
        self.assertIn("lowest 4 at 30m", self.summary(scenario))
        scenario = small_scenario()
        self.assertIn("1.2 price units over 2h", self.summary(scenario))
        self.assertIn("1.2 CNY over 2h", self.summary(scenario, "--set", "cloud.currency=CNY"))

    def test_what_was_lost_comes_first(self):
        self.assertRegex(self.summary(small_scenario({"load": SURGE})),
                         r"^Availability +68% .*\n.*\n"
                         r"Dropped +1,440,000 of 4,500,000 requests \(32%")
        tasks = {"day": {"launch_time": "1h", "desired_capacity": 9}}
        summary = self.summary(small_scenario({"scheduled_tasks": tasks}, timeline=[OUTAGE]))
        self.assertRegex(summary, "^Lost +2 instances failed, 0 reclaimed")
        self.assertIn("counting instances that boot after a scale-out", summary)

    def test_a_retry_is_not_another_instance_that_failed_to_launch(self):
        scenario = small_scenario({"instances": [], "zones": ["a"]},
                                  timeline=[{"at": "0s", "do": "stock_out"}])
        # Six instances, at a check every 30 s from 0s to 2h inclusive.
        self.assertIn("6 failed to launch (1,446 attempts with retries)", self.summary(scenario))
        self.assertIn("1,446 failed launch attempts", self.summary(scenario, "--runs", 2))

    def test_a_refresh_that_did_not_succeed_is_never_hidden(self):
        def refresh(hour):
            return {**REFRESH, "at": f"{hour}h", "desired_configuration_image_id": f"app-{hour}"}

        cancel = {"at": "6h1m", "do": "cancel_refresh"}
        scenario = small_scenario(duration="9h", timeline=[*map(refresh, range(8)), cancel],
                                  expect=[{"finally": "total == 6"}])
        self.assertIn("web: Cancelled", self.summary(scenario))
        self.assertIn("web: Cancelled", self.report(scenario, command="test"))
        self.assertIn("web: Cancelled", self.banner(scenario))
        self.assertIn("not Successful in 2 of 2 runs", self.banner(scenario, "--runs", 2))

    def test_a_share_of_runs_says_what_it_takes(self):
        scenario = small_scenario(expect=[{"always": "total > 0", "probability": 0.95},
                                          {"always": "total > 6"}])
        text = self.report(scenario, "--runs", 20, status=1)
        # Wilson's lower bound for n of n runs is n / (n + 1.96^2), which passes 95% at 73.
        self.assertIn("needs 95%: at this rate it takes 73 runs to be sure", text)
        self.assertRegex(text, r"held in 0 of 20 runs \(.*\), needs 100%")
        self.assertIn("to be sure", self.report(scenario, "--runs", 72, status=1))
        self.assertNotIn("to be sure", self.report(scenario, "--runs", 73, status=1))


if __name__ == "__main__":
    unittest.main()
