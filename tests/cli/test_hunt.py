"""`hunt`: what it finds, how far it shrinks it, and the limits that it keeps."""

import json
import subprocess
import unittest

from harness import BUILD, ROOT, CommandTest, small_scenario

PLANTED = ROOT / "bench/hunt"
SOUND = PLANTED / "sound.json"
UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


def seconds(time):
    total, digits = 0, ""
    for letter in time:
        if letter in UNITS:
            total, digits = total + float(digits) * UNITS[letter], ""
        else:
            digits += letter
    return total


def outline(hunt):
    return [(fault["do"], fault.get("count", fault.get("for")))
            for fault in hunt["found"]["faults"]]


class PlantedWeaknesses(CommandTest):
    """Each file's comment works out the least that breaks it."""

    def find(self, name, expected):
        hunt = self.result("hunt", PLANTED / f"{name}.json", "--out", "found.json", status=1)
        self.assertEqual(outline(hunt), expected)
        saved = self.result("run", "found.json", "--strict", status=1)
        self.assertEqual(saved["metrics"], hunt["found"]["result"]["metrics"])
        return [seconds(fault["at"]) for fault in hunt["found"]["faults"]]

    def test_a_fleet_in_one_zone(self):
        self.find("one-zone", [("fail_instances", 6)])

    def test_a_short_peak(self):
        at, = self.find("short-peak", [("fail_instances", 3)])
        # A replacement serves at most two minutes later.
        self.assertTrue(seconds("42h58m") <= at < seconds("43h5m"))

    def test_the_middle_of_a_batch(self):
        at, = self.find("mid-batch", [("fail_instances", 3)])
        self.assertTrue(seconds("29h58m") <= at < seconds("30h10m"))

    def test_a_fleet_that_is_never_rebalanced(self):
        first, second = self.find(
            "never-rebalanced", [("zone_outage", "1m"), ("fail_instances", 6)])
        self.assertGreaterEqual(second - first, seconds("16m"))
        self.fleetsim("hunt", PLANTED / "never-rebalanced.json", "--faults", 1)

    def test_a_skew_and_then_a_peak(self):
        _, second = self.find("skewed-at-peak", [("zone_outage", "1m"), ("fail_instances", 5)])
        self.assertTrue(seconds("42h58m") <= second < seconds("43h5m"))
        self.assertIn("auto_rebalance=false",
                      self.fleetsim("hunt", PLANTED / "skewed-at-peak.json", status=1).stdout)

    def test_a_sound_set_up_gets_no_finding_and_no_proof(self):
        self.write("found.json", "as it was")
        text = self.fleetsim("hunt", SOUND, "--out", "found.json").stdout.replace("\n", " ")
        self.assertIn("in 2,000 runs", text)
        self.assertIn("no proof", text)
        self.assertEqual(self.read("found.json"), "as it was")

    def test_aim_beats_chance_on_a_narrow_window(self):
        # Ten minutes in three days: a random pair of faults hits them about once in 300 tries.
        command = [BUILD / "fleetsim", "hunt", PLANTED / "mid-batch.json", "--budget", "30"]
        found = [[subprocess.run([*command, "--seed", str(seed), *blind], capture_output=True,
                                 check=False).returncode == 1 for seed in range(10)]
                 for blind in ([], ["--blind"])]
        self.assertEqual(sum(found[0]), 10)
        self.assertLess(sum(found[1]), 5)


class Limits(CommandTest):
    def hunt(self, scenario, *flags, status=1):
        return self.result("hunt", self.write("s.json", scenario), *flags, status=status)

    def test_threads_change_nothing(self):
        outputs = {self.fleetsim("hunt", PLANTED / "skewed-at-peak.json", "--jobs", jobs,
                                 "--html", "-", status=1).stdout for jobs in (1, 2, 7)}
        self.assertEqual(len(outputs), 1)

    def test_the_budget_counts_runs(self):
        self.assertEqual(self.result("hunt", SOUND, "--budget", 77)["simulations"], 77)

    def test_two_zones_at_once_need_asking_for(self):
        hunt = self.result("hunt", SOUND, "--zones", 2, "--expect", "seven serve", status=1)
        faults = hunt["found"]["faults"]
        self.assertEqual(len({fault["zone"] for fault in faults}), 2)
        self.assertEqual(sum(fault["count"] for fault in faults), 6)

    def test_the_scenarios_own_outage_counts_as_a_zone(self):
        outage = {"timeline": [{"at": "1h", "do": "zone_outage", "zone": "b", "for": "1h"}]}
        self.fleetsim("hunt", SOUND, "--with", self.write("outage.json", outage))
        self.fleetsim("hunt", SOUND, "--with", "outage.json", "--zones", 2, "--faults", 1, status=1)

    def test_an_outage_is_shrunk_to_the_minute(self):
        # An outage on a check leaves the group short for its length and a boot: 29m gives 30m30s.
        limit = {"expect": [{"name": "brief", "finally": "longest(shortfall > 0) <= 30m"}]}
        flags = [SOUND, "--with", self.write("limit.json", limit), "--faults", 1]
        self.assertEqual(outline(self.result("hunt", *flags, status=1)), [("zone_outage", "29m")])
        self.fleetsim("hunt", *flags, "--longest", "27m")

    def test_kinds_narrow_the_search(self):
        hunt = self.result("hunt", PLANTED / "one-zone.json", "--kinds", "zone_outage", status=1)
        self.assertEqual(outline(hunt), [("zone_outage", "1m")])
        self.fleetsim("hunt", PLANTED / "one-zone.json", "--kinds", "stock_out")

    def test_a_reclaim_is_saved_as_it_was_played(self):
        spot = {"configurations": {
            "v1": {"instance_types": ["t"], "spot_strategy": "SpotAsPriceGo"}}}
        hunt = self.hunt(small_scenario(spot, expect=[{"always": "in_service >= 5"}]),
                         "--kinds", "spot_reclaim", "--out", "found.json")
        self.assertEqual(outline(hunt), [("spot_reclaim", 2)])
        self.assertEqual(self.result("run", "found.json", status=1)["metrics"],
                         hunt["found"]["result"]["metrics"])

    def test_a_level_judged_at_one_moment_gets_time_to_mend(self):
        scenario = small_scenario(expect=[{"finally": "in_service == 6"}])
        self.hunt(scenario, "--budget", 300, status=0)
        self.hunt(scenario, "--rest", "0s")

    def test_a_probability_is_judged_over_all_runs(self):
        scenario = small_scenario(
            runs=20, expect=[{"always": "in_service >= 5", "probability": 0.5}])
        hunt = self.hunt(scenario)
        self.assertGreater(hunt["simulations"], 20)
        self.assertEqual(hunt["found"]["result"]["expectations"][0]["pass_rate"], 0)

    def test_what_fails_unaided_is_not_hunted(self):
        scenario = small_scenario(expect=[{"always": "in_service > 6"}, {"always": "total > 0"}])
        hunt = self.hunt(scenario)
        self.assertEqual((hunt["fails_unaided"], hunt["simulations"], hunt["found"]),
                         (True, 0, None))
        self.hunt(scenario, "--expect", 2, "--budget", 50, status=0)

    def test_the_saved_scenario_carries_fragments_settings_and_luck(self):
        self.write("in/base.json", small_scenario(
            timeline=[{"name": "grow", "at": "1m", "do": "set", "desired_capacity": 7}]))
        self.write("in/expect.json", {"expect": [{"always": "in_service >= 7"}]})
        self.write("out/keep", "")
        hunt = self.result("hunt", "in/base.json", "--with", "in/expect.json", "--seed", 9,
                           "--set", "groups.web.desired_capacity+timeline.grow.desired_capacity=9",
                           "--out", "out/found.json", status=1)
        self.assertEqual(json.loads(self.read("out/found.json"))["extends"],
                         ["../in/base.json", "../in/expect.json"])
        saved = self.result("run", "out/found.json", status=1)
        self.assertEqual((saved["seed"], saved["metrics"]), (9, hunt["found"]["result"]["metrics"]))

    def test_bad_requests_are_refused(self):
        timeline = [{"at": "1m", "do": "set", "desired_capacity": 7}]
        self.write("bare.json", small_scenario())
        self.write("s.json", small_scenario(timeline=timeline, expect=[{"always": "total > 0"}]))
        for arguments, message in [
            (["bare.json"], "nothing to break"),
            (["s.json", "--kinds", "zone_outgae"], "did you mean `zone_outage`?"),
            (["s.json", "--kinds", "spot_reclaim"], "no fault that the limits allow"),
            (["s.json", "--longest", "0s"], "--longest cannot be"),
            (["s.json", "--faults", 0], "--faults cannot be"),
            (["s.json", "--out", "s.json"], "is an input"),
            (["s.json", "--out", "o.json", "--set", "timeline[0].at=2m"], "put them in a file"),
        ]:
            self.assertIn(message, self.fleetsim("hunt", *arguments, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
