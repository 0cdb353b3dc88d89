"""What `--html` holds. tests/browser/ tests what a browser makes of it."""

import csv
import json
import re
import unittest

from harness import ROOT, CommandTest, small_scenario


class HtmlData(CommandTest):
    def timeline(self, name="r.html"):
        data = json.loads(re.search(r'id="data">(.*?)</script>', self.read(name))[1])
        return next(block for block in data["blocks"] if block["type"] == "timeline")

    def test_a_month_is_small_and_keeps_the_extremes_of_every_slice(self):
        self.fleetsim(
            "run", ROOT / "bench/spot-month.json", "--html", "r.html", "--series", "all.csv")
        self.assertLess((self.folder / "r.html").stat().st_size, 5_000_000)
        panel = self.timeline()["panels"][0]

        def extremes(points):
            slices = {}
            for time, value in points:
                slices.setdefault(time // panel["blur"], []).append(value)
            return {index: (min(values), max(values)) for index, values in slices.items()}

        exact = [(float(row["t"]), float(row["capacity"]))
                 for row in csv.DictReader(self.read("all.csv").splitlines())]
        # A row that repeats the one before is no change, and may fall in the next slice.
        changes = [now for before, now in zip(exact, exact[1:]) if now[1] != before[1]]
        kept = extremes((row[0], row[-2]) for row in panel["rows"])
        self.assertLess(len(panel["rows"]), len(changes) / 10)
        for index, (lowest, highest) in extremes(changes).items():
            self.assertTrue(kept[index][0] <= lowest and highest <= kept[index][1], index)
        self.assertLessEqual({(row[0], row[-2]) for row in panel["rows"]}, set(exact))

    def test_bands_mark_faults_and_the_whole_of_each_breach(self):
        timeline = [{"at": time, "do": "zone_outage", "zone": zone, "for": "5m"}
                    for time, zone in (("10m", "a"), ("1h", "b"))]
        expect = [{"always": "shortfall < 1"}]
        self.write("s.json", small_scenario(timeline=timeline, expect=expect))
        self.fleetsim("run", "s.json", "--html", "r.html", status=1)
        self.assertEqual(
            [(band["kind"], band["from"], band["until"]) for band in self.timeline()["bands"]],
            [("fault", 600, 900), ("fault", 3600, 3900),
             ("failure", 600, 690), ("failure", 3600, 3690)])

    def test_percentile_bands_end_on_the_results_spread_at_any_jobs(self):
        arguments = ["run", ROOT / "scenarios/spot-mix.json", "--runs", 20]
        result = self.result(*arguments, "--jobs", 1, "--html", "r.html")
        self.fleetsim(*arguments, "--jobs", 3, "--html", "other.html")
        self.assertTrue(self.read("r.html") == self.read("other.html"))
        cost = next(fan for fan in self.timeline()["fans"] if fan["metric"] == "cost")
        for drawn, name in zip(cost["slices"][-1], ("p5", "p50", "p95")):
            self.assertAlmostEqual(drawn, result["spread"]["cost"]["final"][name])

    def test_it_changes_no_result_and_carries_the_licence(self):
        self.write("s.json", small_scenario())
        self.assertEqual(self.result("run", "s.json"),
                         self.result("run", "s.json", "--html", "r.html"))
        self.assertIn("Permission is hereby granted", self.read("r.html"))
        self.assertIn("a shard writes no", self.fleetsim(
            "run", "s.json", "--runs", 2, "--shard", "1/2", "--html", "r.html", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
