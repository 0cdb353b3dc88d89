"""Files as Windows, PowerShell and spreadsheets save them, through each reader."""

import codecs
import json
import unittest

from harness import ROOT, CommandTest, small_scenario

SAVED_AS = {
    "UTF-8 with a mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "a PowerShell redirect": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "big-endian UTF-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "GBK": lambda text: text.encode("gbk"),
}


def in_chinese(content):
    return json.dumps(content, ensure_ascii=False, indent=1)


class Encodings(CommandTest):
    def each_saving(self, name, text):
        for saving, encode in SAVED_AS.items():
            self.write(name, encode(text.replace("\n", "\r\n")))
            yield saving

    def test_a_scenario(self):
        for saving in self.each_saving("s.json", in_chinese(small_scenario(name="杭州机房"))):
            result = self.result("run", "s.json")
            self.assertEqual(result["name"], "杭州机房", saving)
            self.assertAlmostEqual(result["metrics"]["cost"]["final"], 6 * 2 * 0.1)

    def test_a_series(self):
        demand = {"file": "load.csv", "column": "请求数"}
        self.write("s.json", small_scenario({"load": {"demand": demand, "per_instance": 500}}))
        table = "流量报表\n\n时间;请求数\n2026/3/13 8:00;1.200,5\n2026/3/13 9:00;300\n"
        for saving in self.each_saving("load.csv", table):
            requests = self.result("run", "s.json")["metrics"]["requests"]["final"]
            self.assertAlmostEqual(requests, (1200.5 + 300) * 3600, 3, saving)

    def test_a_catalogue(self):
        cloud = {"zones": ["a"], "catalog": {"file": "prices.json", "region": "杭州"}}
        self.write("s.json", small_scenario(cloud=cloud))
        types = {"t": {"vcpu": "2", "onDemandPricePerHour": "0.5"}}
        prices = {"杭州": {"instanceTypePrices": types}}
        for saving in self.each_saving("prices.json", in_chinese(prices)):
            cost = self.result("run", "s.json")["metrics"]["cost"]["final"]
            self.assertAlmostEqual(cost, 6 * 2 * 0.5, 9, saving)

    def test_a_plan(self):
        plan = (ROOT / "examples/drill/plan.json").read_text()
        clean = self.fleetsim("import", self.write("plan.json", plan)).stdout
        for saving in self.each_saving("plan.json", plan):
            self.assertEqual(self.fleetsim("import", "plan.json").stdout, clean, saving)

    def test_an_assumed_encoding_gets_a_note_that_passes_strict(self):
        self.write("s.json", in_chinese(small_scenario(name="Größe")).encode("cp1252"))
        for command in ("run", "check"):
            said = self.fleetsim(command, "s.json", "--strict").stderr
            self.assertRegex(said, "^note: s.json is not UTF-8, and was read as GBK.*--encoding")

    def test_the_note_comes_with_an_error_too(self):
        self.write("s.json", in_chinese(small_scenario(Größe=1)).encode("cp1252"))
        self.assertIn("--encoding", self.fleetsim("run", "s.json", status=2).stderr)

    def test_a_named_encoding_is_used_without_a_note(self):
        for name, encoding in [("Größe", "windows-1252"), ("東京", "shift_jis")]:
            self.write("s.json", in_chinese(small_scenario(name=name)).encode(encoding))
            done = self.fleetsim("run", "s.json", "--encoding", encoding, "--format", "json")
            self.assertEqual((json.loads(done.stdout)["name"], done.stderr), (name, ""))

    def test_the_command_that_replays_a_run_names_the_encoding(self):
        self.write("s.json", small_scenario(expect=[{"always": "total == 0"}]))
        self.assertIn("replay  fleetsim run s.json --encoding shift_jis",
                      self.fleetsim("run", "s.json", "--encoding", "shift_jis", status=1).stdout)

    def test_an_unknown_encoding_is_refused(self):
        self.write("s.json", small_scenario())
        done = self.fleetsim("run", "s.json", "--encoding", "klingon", status=2)
        self.assertIn("unknown encoding `klingon`", done.stderr)

    def test_western_accents_are_not_taken_for_chinese(self):
        self.write("s.json", in_chinese(small_scenario(name="Durée prévue")).encode("cp1252"))
        self.assertEqual(self.result("run", "s.json")["name"], "Durée prévue")


class Typing(CommandTest):
    def test_quoted_numbers_and_letter_case(self):
        group = {"desired_capacity": "9", "multi_az_policy": "balance"}
        self.write("s.json", small_scenario(group))
        metrics = self.result("run", "s.json")["metrics"]
        self.assertEqual((metrics["in_service"]["min"], metrics["zone_skew"]["max"]), (9, 0))

    def test_each_refusal_has_its_own_remedy(self):
        sound = json.dumps(small_scenario())
        for content, words in [
            (sound.replace('"min_size": 0', '"min_size": 0, "min_size": 1'), "is repeated"),
            (sound.replace('"2h"', '"5M"'), "5M"),
            (sound.replace('"max_size": 100', '"max_size": "1,200"'), "no thousands separator"),
            (sound.replace('"duration"', '"start": "3/4/2026", "duration"'), "year first"),
            (f"```json\n{sound}\n```", "help: delete the lines of backticks"),
            (b"PK\x03\x04 tfplan", "help: make it readable with `terraform show"),
            (b"PK\x03\x04", "help: unpack it, or save it as CSV"),
            (b"\x7fELF\x02\x01\x01\x00", "help: save it as UTF-8"),
            ("", "empty"),
        ]:
            with self.subTest(words):
                self.write("s.json", content)
                message = self.fleetsim("run", "s.json", status=2).stderr
                self.assertIn("s.json", message)
                self.assertIn(words, message)


class HiddenCauses(CommandTest):
    """What an editor does not show, or a long file hides, is named."""

    GROUP = ('# Web\nvariable "size" { default = 5 }\nresource "aws_autoscaling_group" "web" {\n'
             '  availability_zones = ["us-east-1a"]\n  min_size = 1\n  max_size = var.size\n}\n')

    def said(self, *command):
        return self.fleetsim(*command, status=2).stderr

    def test_terraform_files(self):
        for text, words in [
                (self.GROUP.replace("\n", "\r"), "main.tf:1:1: error: the lines of this file end"),
                (self.GROUP.replace("min_size =", "min_size\u00a0="),
                 "main.tf:5:11: error: this is a no-break space"),
                (self.GROUP.replace("var.size", "<<EOT \n5\nEOT"),
                 "main.tf:6:14: error: the marker of this heredoc has a space after it")]:
            with self.subTest(words):
                self.write("infra/main.tf", text)
                self.assertIn(words, self.said("import", "infra"))

    def test_variables_are_not_lost_in_a_comment(self):
        self.write("infra/main.tf", self.GROUP)
        self.write("infra/terraform.tfvars", "# Production\rsize = 9\r")
        self.assertIn("end in CR alone", self.said("import", "infra"))

    def test_files_of_variables(self):
        self.write("infra/main.tf", self.GROUP)
        for name, text, words in [
                ("v.tfvars", '{"size": 9}', "only from a file whose name ends in .json"),
                ("v.tfvars", "```\nsize = 9\n```\n", "delete the lines of backticks"),
                ("v.json", '```json\n{"size": 9}\n```\n', "delete the lines of backticks"),
                ("v.json", '// Production\n{"size": 9}', "no comment in JSON"),
                ("v.json", '{\n# Production\n"size": 9}', "no comment in JSON"),
                ("v.json", '{"size": 9 /* Production */}', "no comment in JSON"),
                ("v.json", '{"size":\u00a09}', "no-break space"),
                ("v.json", "\n", "the file is empty")]:
            with self.subTest(text):
                self.write(name, text)
                self.assertIn(words, self.said("import", "infra", "--var-file", name))

    def test_a_row_of_units_does_not_hide_the_durations_of_jobs(self):
        self.write("s.json", small_scenario({"jobs": {"trace": "jobs.csv", "duration": "1m"}}))
        self.write("jobs.csv", "time,duration\n,-\n2026-01-05 08:00,12\n2026-01-05 08:10,9\n")
        self.assertIn("if that row holds units, delete it", self.fleetsim("run", "s.json").stderr)

    def test_a_no_break_space_in_yaml(self):
        self.write("app.yaml", "# Web\napiVersion:\u00a0apps/v1\nkind: Deployment\n")
        self.assertIn("line 2 has a no-break space", self.said("import", "app.yaml"))

    def test_traces_of_jobs(self):
        self.write("s.json", small_scenario({"jobs": {"trace": "jobs.csv"}}))
        for rows, words in [
                ("0,5\n60,n/a\n120,\n180,5\n", "no duration for 2 of its 4 jobs, the first at 1m"),
                ("0,5\n,5\n60,5\n", "jobs.csv:3:1: error: this row has no time"),
                ("0,5\n60,5\0\n", "holds a NUL byte")]:
            with self.subTest(words):
                self.write("jobs.csv", "time,duration\n" + rows)
                self.assertIn(words, self.said("run", "s.json"))


if __name__ == "__main__":
    unittest.main()
