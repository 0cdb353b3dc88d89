"""The benchmark's measures against hand calculations, and its command's input."""

import csv
import io
import itertools
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import fleetsim
from fleetsim import benchmark
from fleetsim._native import half_width
from fleetsim.benchmark._baselines import BASELINES, Scaling
from fleetsim.benchmark._bound import fewest_instance_minutes
from fleetsim.benchmark._cases import SYNTHETIC, Case, Trace
from fleetsim.benchmark._demand import by_minute
from fleetsim.benchmark._league import League
from fleetsim.benchmark._scenarios import scenario_of
from fleetsim.benchmark._scoring import Score, Scorer, rate_within_slo
from fleetsim.benchmark._seasonal import Seasonal
from fleetsim.benchmark._traces import with_files
from support import ROOT, PackageTest

DATA = Path(os.environ.get("FLEETSIM_DATA", ROOT / "data")).resolve()
needs_traces = unittest.skipUnless((DATA / "load").is_dir(), "FLEETSIM_DATA names no traces")


def published_traces(folder):
    """Links the traces under their publishers' names, which some do not have in FLEETSIM_DATA."""
    for ours, theirs in (
            ("worldcup98_requests_per_minute", "invocation_count"), ("nab_nyc_taxi", "nyc_taxi"),
            ("nab_elb_request_count_8c0756", "elb_request_count_8c0756"),
            ("alibaba2018_machine_usage_300s", "machine_usage_days_1_to_8_grouped_300_seconds")):
        Path(folder, f"{theirs}.csv").symlink_to(DATA / "load" / f"{ours}.csv")
    for trace in (DATA / "spot/availability-16node-2023-08-27").glob("*.json"):
        Path(folder, trace.name).symlink_to(trace)
    return folder


def command(*arguments):
    return subprocess.run([sys.executable, "-B", "-m", "fleetsim.benchmark", *map(str, arguments)],
                          capture_output=True, encoding="utf-8", check=False)


def tables_in(text):
    """Each Markdown table's rows, by their first cell."""
    return [{cells[0]: cells[1:] for line in block.splitlines()[2:]
             for cells in [[cell.strip() for cell in line.strip("|").split("|")]]}
            for block in text.split("\n\n") if block.startswith("|")]


def two_days(steps, **fields):
    return Case("test", {"steps": steps}, **{"cost_limit": 2, **fields},
                history_days=1, scored_days=1)


def score_of(case, size):
    return Scorer(case, 1, 1).score(Scaling({"desired_capacity": size}))[0]


class Measures(unittest.TestCase):
    # The history is all overload. The scored day needs 5 for 12 hours, 10 for 9 and 16 for 3.
    DAY = [["0h", 9000], ["24h", 450], ["36h", 1000], ["45h", 1501]]

    def test_elasticity_of_ten_instances(self):
        score = score_of(two_days(self.DAY), 10)
        self.assertAlmostEqual(score.under_time_percent, 100 * 3 / 24)
        self.assertAlmostEqual(score.over_time_percent, 100 * 12 / 24)
        self.assertAlmostEqual(score.under_accuracy_percent, 100 * (16 - 10) / 16 * 3 / 24)
        self.assertAlmostEqual(score.over_accuracy_percent, 100 * (10 - 5) / 5 * 12 / 24)

    def test_cost_and_errors_leave_the_history_out(self):
        score = score_of(two_days(self.DAY), 10)
        requests = 450 * 12 + 1000 * 9 + 1501 * 3
        self.assertAlmostEqual(score.cost, 10 * 24 * 0.10)
        self.assertAlmostEqual(score.error_budget_used, 501 * 3 / requests / 0.001)
        # The budget does without the 16th instance, which serves 1 a second, and then for a while
        # without the 5th, which serves 50.
        saved = 3 + (0.001 * requests - 3) / 50
        self.assertAlmostEqual(score.bound, (5 * 12 + 10 * 9 + 16 * 3 - saved) * 0.10)

    def test_a_pass_needs_both_the_slo_and_the_cost_limit(self):
        # The bound is about 19.5, so that 16 instances cost 1.97 times as much, and 17 cost 2.09.
        scores = [score_of(two_days(self.DAY), size) for size in (14, 16, 17)]
        self.assertEqual([(each.slo_missed, each.over_cost_limit, each.passed) for each in scores],
                         [(True, False, False), (False, False, True), (False, True, False)])

    def test_the_need_under_a_latency_slo_is_that_of_an_m_m_4_queue(self):
        def slow_share(rate, servers=4, speed=25, limit=0.3):
            load, drain = rate / speed, servers * speed - rate
            queued = load ** servers / math.factorial(servers) / (1 - load / servers)
            waits = queued / (queued + sum(load ** k / math.factorial(k) for k in range(servers)))
            both = drain * math.exp(-speed * limit) - speed * math.exp(-drain * limit)
            return (1 - waits) * math.exp(-speed * limit) + waits * both / (drain - speed)

        case = two_days([["0h", 900]], slo=0.99, latency="300ms")
        self.assertAlmostEqual(slow_share(rate_within_slo(case)), 0.01, delta=0.0002)
        # Ten instances drop nothing at 90 a second each, but are too slow. It takes 11.
        self.assertTrue(slow_share(900 / 11) < 0.01 < slow_share(900 / 10))
        score = score_of(case, 10)
        self.assertAlmostEqual(score.error_budget_used, slow_share(90) / 0.01, delta=0.05)
        self.assertAlmostEqual(score.under_accuracy_percent, 100 * (11 - 10) / 11)

    def test_no_schedule_that_meets_the_slo_is_under_the_bound(self):
        loads = [0, 0.2, 1.1, 2, 2.7]
        for slo in (1, 0.99, 0.9, 0.7, 0.3):
            least = min(sum(sizes) for sizes in itertools.product(range(4), repeat=len(loads))
                        if sum(map(min, sizes, loads)) >= slo * sum(loads) - 1e-9)
            # The bound may stop an instance for a part of a minute.
            self.assertEqual(math.ceil(fewest_instance_minutes(loads, slo) - 1e-9), least)

    def test_both_providers_meet_the_demand_that_the_bound_is_made_from(self):
        case = SYNTHETIC[0]
        first, second = by_minute(case.demand, case.days, seed=7, runs=2)
        self.assertNotEqual(first, second)
        for provider in ("aws", "alibaba"):
            simulation = fleetsim.Simulation(scenario_of(case, provider, {}), seed=7, run=2)
            simulation.run_until(f"{case.days}d")
            self.assertAlmostEqual(simulation.value("requests") / (60 * sum(second)), 1)

    def test_intervals_follow_the_table_of_students_t(self):
        for count, t in ((2, 12.706), (3, 4.303), (10, 2.262), (31, 2.042)):
            # One 1 among zeros has a standard error of 1 / count.
            self.assertAlmostEqual(half_width([1] + [0] * (count - 1)) * count, t, places=3)

    def test_the_seasonal_forecast_expects_what_most_days_brought(self):
        def history(*peaks):
            return [each for peak in peaks for each in [100] * 20 + [peak] * 1420] + [100]

        self.assertEqual(Seasonal(50).usual_rise(history()), 0)
        self.assertEqual(Seasonal(50).usual_rise(history(300, 9000, 400)), 400 - 100)


class Tables(unittest.TestCase):
    def test_ranks_and_paired_differences(self):
        def runs(*costs, missed=False):
            return [Score(missed, False, cost, 1, 0, 0, 0, 0, 0) for cost in costs]

        league = League(SYNTHETIC[:2], {"cheap": [runs(1, 1, missed=True), runs(1, 1)],
                                        "dear": [runs(2, 4), runs(8, 16)],
                                        "half": [runs(1, 2), runs(4, 8)]}, 1, ["dear"])
        self.assertEqual(league.ranking, ["half", "dear", "cheap"])
        standings, by_case, differences = tables_in(str(league))
        # The geometric means are 2 and 4, whose standard error is 1.
        self.assertEqual(standings["half"][:3], ["2.0 ± 0.0", "0.0 ± 0.0", "3.000 ± 12.706"])
        self.assertEqual(by_case["cheap"], ["1.00 (SLO 2)", "1.00"])
        # Each run costs twice as much, however the runs differ.
        self.assertEqual(differences["half"][2], "+100.0 ± 0.0")
        self.assertEqual(differences["cheap"][:2], ["+1.0 ± 0.0", "-1.0 ± 0.0"])


class Manual(unittest.TestCase):
    PAGE = (ROOT / "docs/benchmark.md").read_text(encoding="utf-8")

    def check(self, *arguments):
        done = command(*arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("warning", done.stderr)
        self.assertTrue(done.stdout in self.PAGE, "the manual should have:\n" + done.stdout)
        by_case = tables_in(done.stdout)[1]
        cases = list(zip(*(by_case[name] for name in BASELINES)))
        self.assertGreater(len(cases), 4)
        for cells in cases:
            self.assertTrue(any("(" not in cell for cell in cells), f"none always passes: {cells}")
            self.assertTrue(any(int(runs) > 5 for runs in re.findall(r" (\d+)[,)]", str(cells))),
                            f"none fails most runs: {cells}")

    def test_the_synthetic_table(self):
        self.check()

    @needs_traces
    def test_the_table_on_public_traces(self):
        with tempfile.TemporaryDirectory() as folder:
            self.check("--traces", published_traces(folder))

    def test_the_targets_are_those_in_use(self):
        for name, baseline in BASELINES.items():
            self.assertRegex(self.PAGE, rf"\n\| `{name}` \|.*\| {baseline.target}% \|\n")


class Command(PackageTest):
    QUICK = ("--case", "morning-rush", "--runs", 2)

    def assert_refused(self, arguments, *parts):
        done = command(*arguments)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        for part in parts:
            self.assertIn(part, done.stderr)

    def test_a_copy_of_a_baseline_ties_with_it_in_each_run(self):
        Path("base.py").write_text("from fleetsim.benchmark._seasonal import Seasonal\n")
        Path("mine.py").write_bytes(
            b"\xef\xbb\xbffrom base import Seasonal\r\ncopy = Seasonal(%d)\r\n"
            % BASELINES["seasonal"].target)
        done = command("--policy", "mine.py:copy", "--format", "csv", "--seed", 5, *self.QUICK)
        rows = list(csv.DictReader(io.StringIO(done.stdout)))
        ours, theirs = ([{**row, "policy": ""} for row in rows if row["policy"] == name]
                        for name in ("copy", "seasonal"))
        self.assertEqual(ours, theirs)
        self.assertNotEqual(ours[0]["cost"], ours[1]["cost"])
        league = benchmark.run({"copy": Seasonal(BASELINES["seasonal"].target)},
                               cases=["morning-rush"], seed=5, runs=2)
        self.assertEqual(league.csv(), done.stdout)

    def test_a_policy_sees_each_minute_once_and_is_billed_for_the_scored_days(self):
        times = []

        def decide(group):
            times.append(group.time_s)
            return 300 if group.time_s < 2 * 86400 else 50

        league = benchmark.run({"mine": decide}, cases=["morning-rush"], runs=2)
        # assertEqual would take minutes to describe a difference between such long lists.
        self.assertTrue(times == 2 * list(range(60, 5 * 86400, 60)), (len(times), times[:3]))
        for row in (row for row in league.rows() if row["policy"] == "mine"):
            self.assertAlmostEqual(row["cost"], 50 * 48 * 0.10)

    def test_both_providers_meet_the_same_faults(self):
        for case in (case for case in SYNTHETIC if case.timeline):
            faults = []
            for provider in ("aws", "alibaba"):
                self.write("case.json", json.dumps(scenario_of(case, provider, {})))
                self.fleetsim("run", "case.json", "--seed", "3", "--events", "events.jsonl")
                events = map(json.loads, self.read("events.jsonl").splitlines())
                faults.append([(event["t"], event["do"], event.get("zone")) for event in events
                               if event.get("event") == "action"])
            self.assertTrue(faults[0])
            self.assertEqual(*faults)

    def test_the_manuals_example(self):
        policy, call = re.findall(r"(?ms)^```python\n(.*?)^```$", Manual.PAGE)
        Path("mine.py").write_text(policy)
        done = subprocess.run([sys.executable, "-B", "-c", call], capture_output=True, check=True)
        self.assertIn(b"How headroom differs", done.stdout)

    def test_a_policys_name_is_no_formula_in_the_csv(self):
        league = fleetsim.benchmark.run({"=1+1": lambda seen: 20}, cases=["zone-loss"], runs=2)
        self.assertEqual([line.split(",")[0] for line in league.csv().splitlines() if "=" in line],
                         ["'=1+1"] * 2)

    def test_bad_arguments(self):
        Path("mine.py").write_text("def step(group):\n    pass\ndef fails(group):\n    1 / 0\n")
        for arguments, *parts in (
                (["--policy", "mine.py"], "FILE.py:NAME"),
                (["--policy", "other.py:step"], "no file other.py"),
                (["--policy", "mine.py:decide"], "`decide`", "step, fails"),
                (["--policy", "mine.py:step"], "a baseline is called `step`"),
                (["--policy", "mine.py:fails"] * 2, "two policies"),
                (["--policy", "mine.py:fails"], 'mine.py", line 4', "ZeroDivisionError"),
                (["--case", "rush"], "`rush`", "morning-rush"),
                (["--case", "taxi"], "--traces"),
                (["--case", "latency", "--traces", "."], "none of these cases"),
                (["--runs", 1], "2 or more"),
                (["--traces", "mine.py"], "not a folder"),
                (["--traces", "."], "no nyc_taxi.csv", "github.com/numenta/NAB")):
            with self.subTest(arguments):
                self.assert_refused(arguments, *parts)

    @needs_traces
    def test_a_folder_with_one_trace_under_its_published_name(self):
        shutil.copy(DATA / "load/nab_elb_request_count_8c0756.csv", "elb_request_count_8c0756.csv")
        self.assert_refused(["--traces", "."], "with --case load-balancer\n")
        rows = benchmark.run(traces=".", cases=["load-balancer"], runs=2).rows()
        self.assertEqual(len(rows), 2 * len(BASELINES))

    def test_a_trace_must_have_its_published_name(self):
        Path("nab_nyc_taxi.csv").touch()
        self.assert_refused(["--traces", ".", "--case", "taxi"], "has no nyc_taxi.csv")


class TraceFiles(PackageTest):
    TEXT = "time,value\n" + "".join(f"2020-01-0{1 + hour // 24} {hour % 24:02}:00:00,{hour}.5\n"
                                    for hour in range(48))
    CASE = Case("test", {}, 2, history_days=1, scored_days=1,
                demand_trace=Trace("load.csv", "its publisher", {}, mean=24))

    def read(self, text, name="load.csv"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text.encode())
        return by_minute(with_files([self.CASE], Path("."))[0].demand, 2)[0][::60]

    def test_files_as_people_save_them(self):
        for text in (self.TEXT, "\ufeff" + self.TEXT.replace("\n", "\r\n"),
                     self.TEXT.replace(",", ";").replace(".", ",")):
            self.assertEqual(self.read(text, "sub folder/Load.CSV"), [n + 0.5 for n in range(48)])

    def test_other_files_draw_a_note(self):
        Path("notes.txt").touch()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            self.read(self.TEXT)
        self.assertRegex(str(caught[0].message), "do not use 1 of the files.*notes.txt")

    def test_other_data_is_refused(self):
        for text, cause in ((self.TEXT.replace(",7.5", ",55.5"), "mean is 25, not 24"),
                            (self.TEXT.replace(",7.5", ",seven"), "load.csv:9"),
                            ("".join(self.TEXT.splitlines(True)[:20]), "series-coverage"),
                            ("<!DOCTYPE html>\n<html></html>\n", "cannot be read"),
                            ("", "cannot be read")):
            with self.subTest(cause), self.assertRaises(fleetsim.BadInput) as raised:
                self.read(text)
            for part in ("load.csv", cause, "again from its publisher"):
                self.assertIn(part, str(raised.exception))

    def test_two_copies_must_agree(self):
        self.read(self.TEXT)
        self.read(self.TEXT, "copy/load.csv")
        with self.assertRaisesRegex(fleetsim.BadInput, "copy/load.csv and load.csv differ"):
            self.read(self.TEXT.replace(",7.5", ",8.5"), "copy/load.csv")


if __name__ == "__main__":
    unittest.main()
