"""What `optimize`, `compare` and `hunt` show around their answers."""

import json
import re
import unittest

from harness import ROOT, CommandTest, small_scenario

SIZE = "groups.web.desired_capacity"
ANY_ZONE = ROOT / "scenarios/any-zone.json"
LOAD = {"load": {"demand": 500, "per_instance": 100}}
OUTAGE = [{"at": "30m", "do": "zone_outage", "zone": "b", "for": "1h"}]


def values_of(standings):
    return sorted(tuple(each["settings"].values()) for each in standings)


class Reports(CommandTest):
    def page_data(self, *arguments, **options):
        self.fleetsim(*arguments, "--html", "page.html", **options)
        return json.loads(re.search(r'>\s*(\{"command".*?)\s*</script>', self.read("page.html"))[1])


class Optimize(Reports):
    def test_the_nearest_miss_against_a_limit_of_zero_is_the_nearest(self):
        result = self.result("optimize", ANY_ZONE, "--vary", f"{SIZE}=6..12", status=1)
        self.assertEqual(result["nearest_miss"]["settings"], {SIZE: 12})

    def test_the_winner_stands_between_its_neighbours_with_their_failures(self):
        search = ["optimize", ANY_ZONE, "--vary", f"{SIZE}=6..20"]
        self.assertEqual(values_of(self.result(*search)["neighbours"]), [(13,), (15,)])
        text = self.fleetsim(*search).stdout
        self.assertRegex(text, r"desired_capacity=13 .* FAIL +no request is dropped: got")
        self.assertRegex(text, r"desired_capacity=14 .* PASS +the winner")

    def test_neighbours_differ_by_one_step_in_one_setting(self):
        scenario = small_scenario(expect=[{"always": "in_service >= 5"},
                                          {"always": "max_size >= 20"}])
        result = self.result("optimize", self.write("s.json", scenario), "--vary", f"{SIZE}=4..7",
                             "--vary", "groups.web.max_size=10..40:10")
        self.assertEqual(values_of([result["best"]]), [(5, 20)])
        self.assertLessEqual({(4, 20), (6, 20), (5, 10), (5, 30)},
                             set(values_of(result["neighbours"])))

    def test_a_winner_that_others_beat_on_cost_and_risk_is_in_its_chart(self):
        scenario = small_scenario(expect=[{"always": "in_service >= 6"}])
        data = self.page_data("optimize", self.write("s.json", scenario), "--vary", f"{SIZE}=4..8")
        points = next(block for block in data["blocks"] if block["type"] == "front")["points"]
        self.assertEqual([each["label"] for each in points if each["chosen"]],
                         ["desired_capacity=6"])

    def test_the_trade_offs_follow_the_objective(self):
        # The largest size has both the least of the objective and no dropped request.
        result = self.result("optimize", self.write("s.json", small_scenario(LOAD)),
                             "--vary", f"{SIZE}=3..5", "--minimize", "100 - in_service")
        self.assertEqual(values_of(result["front"]), [(5,)])


class Compare(Reports):
    def setUp(self):
        super().setUp()
        self.file = self.write("s.json", small_scenario(LOAD, timeline=OUTAGE))

    def test_the_banner_names_the_safest_beside_the_cheapest(self):
        note = self.page_data("compare", self.file, "--vary", f"{SIZE}=6,9")["verdict"]["note"]
        # Four instances serve 400 of 500 requests a second, until a 90 s boot ends.
        self.assertRegex(note, r"Cheapest: desired_capacity=6\. Cost [\d.]+ price units over 2h; "
                               r"requests dropped: 9,000\. Safest: desired_capacity=9")

    def test_several_settings_have_a_column_each_and_shared_ones_are_said_once(self):
        text = self.fleetsim("compare", self.file, "--vary", f"{SIZE}=6,9",
                             "--vary", "groups.web.balance_mode=BalancedOnly,BalancedBestEffort",
                             "--vary", "groups.web.min_size=1").stdout
        self.assertRegex(text, r"desired_capacity +balance_mode +Cost over 2h .* Cost / ideal")
        self.assertEqual(text.count("min_size=1"), 1)

    def test_a_long_name_leaves_the_columns_in_line(self):
        long = self.write("x" * 90 + ".json", small_scenario({**LOAD, "desired_capacity": 9}))
        lines = self.fleetsim("compare", self.file, long).stdout.splitlines()
        # Nine instances at 0.10 for two hours.
        self.assertEqual(next(line for line in lines if " 1.8 " in line).index("1.8"),
                         lines[1].index("Cost over"))

    def test_a_failure_says_what_share_is_needed(self):
        scenario = small_scenario(runs=2,
                                  expect=[{"always": "in_service >= 7", "probability": 0.9}])
        text = self.fleetsim("compare", self.write("p.json", scenario), "--vary", f"{SIZE}=6,7")
        self.assertIn("held in 0% of runs, needs 90%", text.stdout)


class Metrics(Reports):
    def setUp(self):
        super().setUp()
        self.file = self.write("s.json", small_scenario(
            timeline=OUTAGE, expect=[{"always": "in_service >= 4"}]))

    def test_every_command_reports_a_bare_name_and_a_named_expression(self):
        asked = ["--metric", "zone_skew", "--metric", "in b=in_service{zone=b}"]
        vary = ["--vary", f"{SIZE}=6,9"]
        for command, status in ((["run"], 0), (["test"], 0), (["compare", *vary], 0),
                                (["optimize", *vary], 0), (["hunt"], 1)):
            with self.subTest(command[0]):
                text = self.fleetsim(*command, self.file, *asked, status=status).stdout
                page = json.dumps(self.page_data(*command, self.file, *asked, status=status))
                for name in ("zone_skew", "in b"):
                    self.assertRegex(
                        text, rf"(Metric +{name}: lowest|Cost over 2h.*  {name} \(mean)")
                    self.assertIn(f'"{name}', page)

    def test_the_name_is_the_key_and_the_column_and_survives_a_merge(self):
        asked = ["--metric", "zone_skew", "--metric", "b=in_service{zone=b}", "--runs", 2]
        metrics = self.result("run", self.file, *asked, "--series", "out.csv")["metrics"]
        # Zone b's two instances are replaced in a and c.
        self.assertEqual((metrics["b"]["final"], metrics["zone_skew"]["final"]), (0, 3))
        columns = self.read("out.csv").splitlines()[0].split(",")
        self.assertEqual((columns.count("zone_skew"), columns[-1]), (1, "b"))
        shard = self.write("1.shard", self.fleetsim("run", self.file, *asked, "--shard=1/1").stdout)
        self.assertEqual(self.fleetsim("merge", shard).stdout,
                         self.fleetsim("run", self.file, *asked).stdout)

    def test_a_comparison_is_no_name_and_a_name_must_be_free(self):
        self.assertIn("desired==6", self.result("run", self.file, "--metric=desired==6")["metrics"])
        for flags in (["--metric=cost=total"], ["--metric=x=total", "--metric=x=cost"]):
            self.assertIn("name", self.fleetsim("run", self.file, *flags, status=2).stderr)


class Hunt(Reports):
    def test_the_reason_for_a_fault_is_about_where_it_ended_up(self):
        # The outage must outlast the scenario's own, so shrinking moves it to the end of that.
        scenario = small_scenario(
            {"balance_mode": "BalancedOnly"}, duration="4h", timeline=OUTAGE,
            expect=[{"finally": "longest(shortfall > 0) <= 80m"}])
        hunt = ["hunt", self.write("s.json", scenario), "--faults", 1]
        text = self.fleetsim(*hunt, status=1).stdout
        self.assertRegex(text, r"\n1h3\dm.* zone b .* (as another fault ends|after another fault)")
        steps = [step for answer in self.result(*hunt, status=1)["found"]["answers"]
                 for step in answer["steps"]]
        self.assertTrue(any("timeline.hunted-1" in step["settings"] for step in steps))

    def test_containers_get_their_own_notice(self):
        # Only a loss within the one busy minute drops requests; the notice comes 3 minutes before.
        group = {"group_type": "ECI", "configurations": {"v1": {
                     "cpu": 2, "memory": 4, "spot_strategy": "SpotAsPriceGo"}},
                 "load": {"per_instance": 100,
                          "demand": [["0s", 100], ["93m", 600], ["94m", 100]]}}
        scenario = small_scenario(group, expect=[{"finally": "unserved == 0"}])
        result = self.result("hunt", self.write("s.json", scenario), "--kinds", "spot_reclaim",
                             "--faults", 1, "--budget", 3, status=1)
        self.assertEqual([each["at"] for each in result["found"]["faults"]], ["1h30m"])


if __name__ == "__main__":
    unittest.main()
