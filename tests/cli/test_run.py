"""`run`, `test`, `check` and `schema`: outputs, exit statuses, and files left intact."""

import csv
import json
import re
import unittest
from xml.etree import ElementTree

from harness import ROOT, CommandTest, small_scenario

OUTAGE = [{"at": "30m", "do": "zone_outage", "zone": "b", "for": "30m"}]
FAILING = small_scenario(timeline=OUTAGE, expect=[{"name": "whole", "always": "in_service >= 6"}])
PASSING = small_scenario(expect=[{"finally": "cost < 2"}])


class Run(CommandTest):
    def test_json_result(self):
        result = self.result("run", self.write("s.json", PASSING), "--metric", "in_service{zone=a}")
        self.assertEqual(
            [result[key] for key in ("version", "seed", "runs", "duration_s", "passed")],
            [1, 1, 1, 7200, True],
        )
        self.assertAlmostEqual(result["metrics"]["cost"]["final"], 6 * 2 * 0.1)
        self.assertAlmostEqual(result["metrics"]["cost"]["mean"], 0.6)
        self.assertEqual(result["metrics"]["in_service{zone=a}"]["min"], 2)
        self.assertEqual(result["expectations"][0]["text"], "finally cost < 2")

    def test_standard_input(self):
        self.assertTrue(self.result("run", "-", stdin=json.dumps(PASSING))["passed"])

    def test_a_failure_shows_when_what_and_why_and_replays(self):
        text = self.fleetsim("run", self.write("s.json", FAILING), status=1).stdout
        self.assertRegex(text, r"FAIL +whole: always in_service >= 6 +got 4 at 30m")
        self.assertRegex(text, r"because +30m +zone b goes down")
        replay = re.search(r"replay +fleetsim (.*)", text)[1].split()
        self.assertEqual(self.fleetsim(*replay, status=1).stdout, text)

    def test_a_refused_action_fails_the_run_unless_it_may(self):
        self.write("s.json", small_scenario(timeline=[{"at": "1m", "do": "cancel_refresh"}]))
        self.assertIn("refused at 1m", self.fleetsim("run", "s.json", status=1).stdout)
        self.fleetsim("run", "s.json", "--set", "timeline[0].may_fail=true")

    def test_retries_are_one_line(self):
        self.write(
            "s.json", small_scenario({"instances": []}, timeline=[{"at": "0s", "do": "stock_out"}])
        )
        text = self.fleetsim("run", "s.json", "--set", 'groups.web.zones=["a"]').stdout
        # A check every 30 s, from 0s to 2h inclusive.
        self.assertEqual(re.findall(r"out of stock \((\d+) times", text), ["241"])

    def test_event_log(self):
        self.fleetsim("run", self.write("s.json", FAILING), "--events", "log", status=1)
        events = [json.loads(line) for line in self.read("log").splitlines()]
        self.assertEqual([event["id"] for event in events], list(range(1, len(events) + 1)))
        self.assertEqual(events, sorted(events, key=lambda event: event["t"]))
        self.assertTrue(all((event["cause"] or 0) < event["id"] for event in events))
        outage = next(event for event in events if event["event"] == "action")
        self.assertEqual((outage["t"], outage["do"], outage["zone"]), (1800, "zone_outage", "b"))
        lost = [event for event in events if event.get("state") == "Unhealthy"]
        self.assertEqual([(e["zone"], e["cause"]) for e in lost], [("b", outage["id"])] * 2)

    def test_a_log_on_standard_output_is_all_that_is_there(self):
        out = self.fleetsim("run", self.write("s.json", PASSING), "--events", "-").stdout
        self.assertEqual(
            sum(json.loads(line)["event"] == "instance" for line in out.splitlines()), 6
        )

    def test_series(self):
        self.fleetsim(
            "run",
            self.write("s.json", FAILING),
            "--series",
            "s.csv",
            "--metric=-total{zone=b,group=web}",
            status=1,
        )
        rows = {row["t"]: row for row in csv.DictReader(self.read("s.csv").splitlines())}
        self.assertEqual([rows[t]["in_service"] for t in ("0", "1800", "7200")], ["6", "4", "6"])
        self.assertEqual(rows["0"]["'-total{zone=b,group=web}"], "-2")

    def test_names_stay_text(self):
        name = "<b>|*x*\x1b[2J"
        self.write(
            "s.json", {**PASSING, "name": name, "expect": [{"name": name, "always": "total < 1"}]}
        )
        self.assertNotIn("\x1b", self.fleetsim("run", "s.json", status=1).stdout)
        markdown = self.fleetsim("run", "s.json", "--format", "markdown", status=1).stdout
        self.assertIn(r"## &lt;b&gt;\|\*x\*", markdown)
        self.fleetsim("test", "s.json", "--junit", "j.xml", status=1)
        self.assertEqual(ElementTree.fromstring(self.read("j.xml"))[0].get("name"), "<b>|*x*?[2J")

    def test_a_secret_stays_out_of_the_replay_command(self):
        secret = "groups.web.configurations.v1.password=hunter2"
        done = self.fleetsim("run", self.write("s.json", FAILING), "--set", secret, status=1)
        self.assertIn("password=*******", done.stdout)
        self.assertNotIn("hunter2", done.stdout + done.stderr)

    def test_colour_only_on_request(self):
        self.write("s.json", PASSING)
        self.assertIn("\x1b[32mPASS", self.fleetsim("run", "s.json", "--color=always").stdout)


class BadInput(CommandTest):
    def test_every_error_at_once_and_no_file_touched(self):
        self.write("s.json", small_scenario({"max_sise": 1, "min_size": "few"}))
        self.write("log", "old")
        done = self.fleetsim("run", "s.json", "--events", "log", status=2)
        self.assertEqual(len(re.findall(r"^s.json:\d+:\d+: error", done.stderr, re.M)), 2)
        self.assertEqual((done.stdout, self.read("log")), ("", "old"))

    def test_strict_covers_warnings_that_come_up_while_running(self):
        self.write(
            "s.json", small_scenario(timeline=[{"at": "1m", "do": "fail_instances", "count": 9}])
        )
        self.write("log", "old")
        self.assertIn("fault-fell-short", self.fleetsim("run", "s.json").stderr)
        self.fleetsim("run", "s.json", "--strict", "--events", "log", status=2)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["log", "s.json"])
        self.assertEqual(self.read("log"), "old")
        self.fleetsim("run", "s.json", "--strict", "--set", 'allow=["fault-fell-short"]')

    def test_usage(self):
        self.write("s.json", PASSING)
        for arguments, said in [
            (["rnu", "s.json"], "did you mean `run`"),
            (["run", "s.json", "--sead", "1"], "did you mean `--seed`"),
            (["--seed", "1", "run", "s.json"], "`--seed` stands before the command"),
            (["help", "run", "s.json"], "see `fleetsim run --help`"),
            (["run", "s.json", "--vary", "a=1"], "`compare` and `optimize` have it"),
            (["run", "s.json", "--runs", "0"], "--runs cannot be `0`"),
            (["run", "s.json", "--seed", "-1"], "--seed"),
            (["run", "s.json", "s.json"], "no use for"),
            (["run", "s.json", "--metric", "in_service{zone=z}"], "`zone=z` matches nothing"),
            (["run", "s.json", "--events", "s.json"], "is an input"),
            (["run", "s.json", "--events", "x", "--series", "./x"], "two outputs"),
            (["run", "s.json", "--events", "no/such"], "cannot write no/such"),
            (["run", "s.json", "--events", "/dev/full"], "cannot write /dev/full"),
            (["run", "absent.json"], "cannot read absent.json"),
            (["run", "s.json", "--zone", "a"], "--zone has nothing to choose"),
        ]:
            with self.subTest(arguments):
                self.assertIn(said, self.fleetsim(*arguments, status=2).stderr)


class Suites(CommandTest):
    def test_folder(self):
        self.write("d/pass.json", PASSING)
        self.write("d/deep/fail.json", FAILING)
        self.write("d/quiet.json", small_scenario())
        self.write("d/fragment.json", {"groups": {"web": {"max_size": 9}}})
        self.write("d/trace.json", {"metadata": {"gap_seconds": 60}, "data": [1, 2]})
        suite = self.result("test", "d", "--junit", "j.xml", status=1)
        self.assertEqual(
            [(each["file"], each["passed"]) for each in suite["results"]],
            [("d/deep/fail.json", False), ("d/pass.json", True)],
        )
        self.assertEqual(
            [each["file"] for each in suite["checked"]], ["d/fragment.json", "d/quiet.json"]
        )
        cases = list(ElementTree.fromstring(self.read("j.xml")).iter("testcase"))
        self.assertEqual(
            [(case.get("classname"), len(case)) for case in cases],
            [("d.deep.fail", 1), ("d.pass", 0)],
        )
        self.fleetsim("check", "d")

    def test_a_bad_file_outranks_a_failure_and_stops_no_other(self):
        self.write("d/bad.json", "{")
        self.write("d/fail.json", FAILING)
        self.assertEqual(len(self.result("test", "d", "--junit", "j.xml", status=2)["results"]), 1)
        self.assertIn("<error", self.read("j.xml"))
        self.fleetsim("test", "d", "--junit", self.write("old.xml", "old"), status=2)
        self.assertEqual(self.read("old.xml"), "old")

    def test_a_misspelt_extends_is_not_taken_for_data(self):
        self.write("d/pass.json", PASSING)
        self.write("d/longer.json", {"extend": "pass.json", "duration": "4h"})
        self.assertIn("did you mean `extends`", self.fleetsim("test", "d", status=2).stderr)

    def test_no_scenario_is_no_pass(self):
        self.write("d/notes.txt", "")
        self.fleetsim("test", "d", status=2)

    def test_schema_and_field_reference(self):
        self.assertIn("groups", json.loads(self.fleetsim("schema").stdout)["properties"])
        for options, page in (([], "fields.md"), (["--provider", "aws"], "aws-fields.md")):
            command = ["schema", *options, "--format", "markdown"]
            self.assertEqual(
                self.fleetsim(*command).stdout,
                (ROOT / "docs" / page).read_text(),
                f"tools/run {' '.join(command)} > docs/{page}",
            )


if __name__ == "__main__":
    unittest.main()
