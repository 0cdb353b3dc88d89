"""Errors and latency, as every command shows them."""

import json
import re
import unittest

from drills import row
from harness import ROOT, CommandTest, small_scenario

CANARY = ROOT / "scenarios/canary-pays.json"
STUDY = ROOT / "examples/canary-study"
# From 11m30s to 27m, 3 of 60 instances fail 20% of their part of 3,600 requests a second.
# The alert needs more than its threshold, so it comes a millisecond after reaching it.
CANARY_ERRORS = 930.001 * 3600 * 3 / 60 * 0.2
CANARY_BUDGET = 3 * 3600 * 3600 * 0.002
RELEASE = {"name": "release", "at": "10m", "do": "start_refresh",
           "desired_configuration_image_id": "new"}


def web(group=None, timeline=(), expect=(), **load):
    """Ten instances at 80%. Each is an M/M/4 queue, with a p99 of 275.7 ms."""
    load = {"demand": 800, "per_instance": 100, "service_time": "40ms", **load}
    return small_scenario(
        {"desired_capacity": 10, "multi_az_policy": "PRIORITY", "load": load, **(group or {})},
        timeline=list(timeline), expect=list(expect))


class Reports(CommandTest):
    def test_the_summary_leads_with_what_users_saw(self):
        summary = self.fleetsim("run", CANARY).stdout.split("\n\n")[1].splitlines()
        self.assertRegex(summary[1], r"^Availability +99.9139% with 33,480 requests failed")
        self.assertRegex(summary[2], r"^Latency, p99 +199ms")
        self.assertRegex(summary[3], r"^Error budget +43.1% used")
        metrics = self.result("run", CANARY)["metrics"]
        self.assertAlmostEqual(metrics["errors"]["final"], CANARY_ERRORS, 3)
        self.assertAlmostEqual(metrics["error_budget_used"]["final"], CANARY_ERRORS / CANARY_BUDGET)

    def test_a_slow_stretch_is_described_from_within(self):
        demand = [["0s", 800], ["30m", 950], ["1h", 800]]
        file = self.write("s.json", web(demand=demand,
                                        expect=[{"finally": "seconds(latency > 500ms) <= 5m"}]))
        causes = self.result("run", file, status=1)["expectations"][0]["failure"]["causes"]
        self.assertIn("at 95% utilisation", json.dumps(causes))

    def test_the_charts_tell_the_images_apart(self):
        self.assertRegex(self.fleetsim("run", CANARY, "--html", "r.html").stdout,
                         r"errors .* app-2, up to 20%")
        page = self.read("r.html")
        self.assertLess(page.index('"Availability"'), page.index('"Lowest capacity"'))
        for title in ("Error rate", "Latency, p99"):
            panel = re.search(rf'"title": ?"{title}", ?"labels": ?(\[.*?\])', page)
            self.assertCountEqual(json.loads(panel[1]), ["all", "app-1", "app-2"])

    def test_a_metric_of_the_users_may_keep_a_name_that_is_now_built_in(self):
        own = "availability=100 * (1 - unserved / requests)"
        result = self.result("run", self.write("s.json", web(demand=100)), "--metric", own)
        self.assertEqual(result["metrics"]["availability"]["final"], 100)

    def test_an_imported_alarm_on_a_users_own_error_rate_stays_idle(self):
        group = {"idle_without_data": True, "load": {"demand": 500, "per_instance": 100},
                 "rules": {"one": {"adjustment_type": "TotalCapacity", "adjustment_value": 1}},
                 "alarms": {"calm": {"metric_name": "error_rate", "comparison_operator": "<",
                                     "threshold": 0.5, "alarm_actions": ["one"]}}}
        self.write("s.json", small_scenario(group))
        self.assertEqual(self.result("run", "s.json")["metrics"]["in_service"]["min"], 6)
        fed = self.result("run", "s.json", "--set", "groups.web.load.service_time=40ms")
        self.assertEqual(fed["metrics"]["in_service"]["min"], 1)

    def test_shards_carry_the_new_figures(self):
        for part in (1, 2):
            self.write(f"{part}.shard",
                       self.fleetsim("run", CANARY, "--runs", 2, "--shard", f"{part}/2").stdout)
        self.assertEqual(self.result("merge", "1.shard", "2.shard"),
                         self.result("run", CANARY, "--runs", 2))


class Studies(CommandTest):
    def test_compare_shows_the_budget_and_the_latency(self):
        report = self.fleetsim(
            "compare", self.write("s.json", web(balancer={})),
            "--vary", "groups.web.load.balancer.algorithm=round_robin,least_connections").stdout
        self.assertRegex(report, r"Error budget used \(1 = all\) +Availability +Highest p99")
        self.assertRegex(report, r"round_robin .* 275.7ms")
        self.assertRegex(report, r"least_connections .* 184.9ms")

    def test_the_manuals_study_finds_the_checkpoint_and_the_pause(self):
        best = self.result(
            "optimize", STUDY / "rollout.json", "--across", STUDY / "releases",
            "--vary", "timeline.release.checkpoints=[2,100],[5,100],[10,100],[5,25,100]",
            "--vary", "timeline.release.checkpoint_pause_time=5..30:5",
            "--minimize", "error_budget_used")["best"]
        self.assertEqual(list(best["settings"].values()), [[5, 100], 15])
        # The mean of the bad release and the good one.
        self.assertAlmostEqual(best["objective"]["mean"], CANARY_ERRORS / CANARY_BUDGET / 2)

    def test_an_outage_raises_a_false_alarm_during_a_good_release(self):
        failure = {"at": "12m", "do": "fail_instances", "count": 20}
        self.write("outage.json", {"timeline": [failure]})
        good = ("run", STUDY / "rollout.json")
        self.assertEqual(self.result(*good)["refreshes"][0]["status"], "Successful")
        self.assertEqual(self.result(*good, "--with", "outage.json")["refreshes"][0]["status"],
                         "RollbackSuccessful")


class Explain(CommandTest):
    def test_a_spent_budget_is_traced_to_the_image(self):
        report = self.fleetsim(
            "explain", CANARY, "--set", "timeline.release.checkpoint_pause_time=5").stdout
        self.assertIn("image app-2 fails 20% of its requests", report)
        self.assertIn("checkpoint_pause_time=5", report)

    def test_a_long_release_is_blamed_before_a_short_outage_and_a_spent_alert_is_named(self):
        # The dead instance at 1m uses the alert up. The one at 1h makes the worst 19 seconds.
        failures = [{"at": at, "do": "fail_instances", "count": 1} for at in ("1m", "1h")]
        alert = {"name": "alert", "when": "error_rate > 0.01", "do": "rollback_refresh"}
        scenario = web(timeline=[RELEASE, alert, *failures], balancer={},
                       demand={"steps": [["0s", 300], ["5s", 301]], "repeat": "10s"},
                       expect=[{"finally": "error_budget_used <= 1"}])
        scenario["cloud"]["images"] = {"new": {"error_rate": 0.2}}
        self.write("s.json", scenario)
        for done in (self.fleetsim("run", "s.json", status=1), self.fleetsim("explain", "s.json")):
            self.assertIn("image new fails 20% of its requests", done.stdout)
            self.assertIn("timeline[1] is refused, and its `when` does not act", done.stdout)
            self.assertNotIn("cannot answer", done.stdout)
            self.assertIn("This was at 1m, and a `when` acts only once", done.stderr)

    def test_a_high_latency_is_traced_to_the_balancer(self):
        report = self.fleetsim("explain", ROOT / "scenarios/mixed-sizes.json", "--at", "40m").stdout
        # 1,316 a second over 14 instances, of which the small ones can serve 100.
        self.assertIn("utilisation is 94%", report)
        self.assertIn("load.balancer.algorithm=round_robin", report)


class Drill(CommandTest):
    def test_a_bad_release_is_reported_and_fails_no_gate(self):
        expect = [{"finally": "availability > 0.9"}]
        # Balanced, and with a health check that sees a broken image, it passes the other drills.
        group = {"multi_az_policy": "BALANCE", "health_check_type": "LOAD_BALANCER",
                 "server_groups": [{"weight": 100}]}
        scenario = self.write("s.json", web(group, expect=expect, demand=300))
        result = self.result("drill", scenario, "--accept", "web:broken-image")
        failing = row(result, "failing-release")["after"]
        # It fails a fifth of 300 a second from when the refresh has ended, by 40m, to 2h.
        self.assertGreater(failing["requests_lost"], 60 * 80 * 60)
        self.assertLess(failing["requests_lost"], 60 * 110 * 60)
        self.assertEqual(failing["release_outcome"], "reaches every instance")
        self.assertGreater(row(result, "slow-release")["after"]["highest_p99_s"],
                           1.4 * row(result, "no-fault")["after"]["highest_p99_s"])
        self.assertTrue(result["passed"])
        self.assertEqual([each for each in result["findings"] if "release" in each["id"]], [])

    def test_the_scenarios_alert_rolls_the_failing_release_back(self):
        failing = row(self.result("drill", CANARY, status=1), "failing-release")["after"]
        self.assertAlmostEqual(failing["requests_lost"], CANARY_ERRORS, 3)
        self.assertEqual(failing["release_outcome"], "rolled back")

    def test_a_group_without_a_load_gets_no_bad_release(self):
        result = self.result("drill", self.write("s.json", small_scenario()))
        self.assertEqual([each for each in result["drills"] if "release" in each["drill"]], [])


class Hunt(CommandTest):
    def test_a_mild_flaw_slips_past_the_alert_and_is_saved(self):
        # 1% of 3 hours' requests is 5 budgets, and 0.2% is just under one.
        found = self.result("hunt", CANARY, "--kinds", "bad_release", "--expect", "budget",
                            "--out", "found.json", status=1)["found"]
        self.assertEqual(found["images"], {"app-2": {"error_rate": 0.01}})
        self.assertEqual(found["faults"], [])
        self.assertRegex(self.fleetsim("test", "found.json", status=1).stdout, "FAIL +budget")

    def test_it_tries_bad_releases_only_when_asked(self):
        scenario = self.write("s.json", web(timeline=[RELEASE], expect=[{"always": "errors == 0"}]))
        self.assertIsNone(self.result("hunt", scenario, "--budget", 50)["found"])
        found = self.result("hunt", scenario, "--kinds", "bad_release", status=1)["found"]
        self.assertEqual(found["images"], {"new": {"error_rate": 0.002}})

    def test_an_image_is_not_blamed_for_what_the_refresh_alone_does(self):
        scenario = self.write("s.json", web(expect=[{"always": "in_service >= 10"}]))
        report = self.fleetsim("hunt", scenario, "--kinds", "bad_release", status=1).stdout
        self.assertIn("its image has no flaw", report)


if __name__ == "__main__":
    unittest.main()
