"""A folder of Terraform files as the input of every command."""

import json
import os
import re
import shlex
import shutil
import unittest

from harness import BUILD, small_scenario
from terraform_files import ALIBABA, AWS, NO_FIXES, TerraformTest, contents_of, edited, line_of

SECRET = "hunter2-secret"
WITH_SECRET = 'variable "token" { sensitive = true }\n' + AWS.replace(
    '  image_id ', '  user_data = base64encode(var.token)\n  image_id ')
LOOKS_UP_IMAGE = edited(AWS, image_id="data.aws_ami.base.id") + 'data "aws_ami" "base" {}\n'
OUTAGE = {"duration": "2h", "expect": [{"always": "in_service >= 6"}],
          "timeline": [{"at": "10m", "do": "zone_outage", "zone": "us-east-1a", "for": "1h"}]}


def replays_in(text):
    """The replay commands anywhere in a result's JSON."""
    return [json.loads(each) for each in re.findall(r'"replay": (".*")', text)]


class FolderTest(TerraformTest):
    def setUp(self):
        super().setUp()
        self.write("infra/main.tf", AWS)

    def group(self, *arguments):
        return self.result("import", *arguments)["groups"]["web"]

    def size(self, *arguments):
        return self.result("run", *arguments)["metrics"]["in_service"]["final"]


class Commands(FolderTest):
    def test_either_provider_runs_with_nothing_on_the_path_and_nothing_is_written(self):
        self.write("ali/main.tf", ALIBABA)
        os.environ["PATH"] = ""
        untouched = contents_of(self.folder)
        self.assertEqual([self.size("infra"), self.size("ali")], [6, 6])
        self.assertEqual(contents_of(self.folder), untouched)

    def test_json_syntax_is_read_beside_the_native_one(self):
        self.write("infra/more.tf.json", {"resource": {"aws_autoscaling_group": {"batch": {
            "name": "batch", "min_size": "${var.min_size - 4}", "max_size": 4,
            "availability_zones": ["us-east-1a"],
            "launch_template": {"id": "${aws_launch_template.web.id}"}}}}})
        self.assertEqual(self.size("infra"), 6 + 2)
        self.assertIn("1 file valid", self.fleetsim("check", "infra").stdout)

    def test_the_imported_scenario_runs_as_the_folder_does(self):
        self.write("s.json", self.fleetsim("import", "infra").stdout)
        self.assertEqual(self.result("run", "s.json")["metrics"],
                         self.result("run", "infra")["metrics"])

    def test_it_can_be_extended_and_laid_over_or_under_a_file(self):
        self.write("cases/outage.json", OUTAGE)
        self.write("tests/s.json", {"extends": "../infra", **OUTAGE})
        for arguments in (["tests"], ["infra", "--with", "cases/outage.json"],
                          ["cases/outage.json", "--with", "infra"], ["infra", "--across", "cases"]):
            # A third of the group is lost with its zone.
            self.fleetsim("test", *arguments, status=1)
            self.fleetsim("test", *arguments, "--var", "min_size=9")

    def test_compare_optimize_and_explain(self):
        self.write("larger/main.tf", edited(AWS, min_size=9))
        self.write("outage.json", OUTAGE)
        self.assertRegex(self.fleetsim("compare", "infra", "larger").stdout, "(?s)infra.*larger")
        best = self.fleetsim("optimize", "infra", "--with", "outage.json",
                             "--vary", "groups.web.min_size=6..12").stdout
        self.assertIn("min_size=9", best)
        self.assertIn("us-east-1a", self.fleetsim(
            "explain", "infra", "--with", "outage.json", "--at", "20m").stdout)

    def test_hunt_saves_a_scenario_that_extends_the_folder(self):
        self.write("expect.json", {"expect": OUTAGE["expect"]})
        hunt = ["hunt", "infra", "--with", "expect.json", "--out", "found.json"]
        self.assertIn("auto.tfvars", self.refusal(*hunt, "--var", "min_size=7"))
        self.assertFalse((self.folder / "found.json").exists())
        self.fleetsim(*hunt, status=1)
        self.assertIn('"infra"', self.read("found.json"))
        self.fleetsim("test", "found.json", status=1)

    def test_shards_merge_unless_their_variables_differ(self):
        study = ["run", "infra", "--runs", "4", "--var", "min_size=7"]
        for name, more in (("1", ["--shard=1/2"]), ("2", ["--shard=2/2"]),
                           ("other", ["--shard=2/2", "--var", "min_size=8"])):
            self.write(name, self.fleetsim(*study, *more).stdout)
        self.assertEqual(self.result("merge", "1", "2"), self.result(*study))
        self.refusal("merge", "1", "other")
        self.assertIn("infra: it is a folder", self.refusal("merge", "infra"))

    def test_no_output_overwrites_a_file_that_was_read(self):
        self.write("prod.tfvars", "min_size = 7\n")
        untouched = contents_of(self.folder)
        for name in ("infra/main.tf", "prod.tfvars"):
            self.assertIn("would be overwritten", self.refusal(
                "run", "infra", "--var-file", "prod.tfvars", "--html", name))
        self.assertEqual(contents_of(self.folder), untouched)


class Searching(FolderTest):
    def test_a_scenario_in_the_folder_goes_before_its_terraform_files(self):
        self.write("infra/main.tf", "this is not read")
        self.write("infra/tests/s.json", small_scenario(expect=[{"always": "in_service == 6"}]))
        self.assertIn("s.json", self.fleetsim("test", "infra").stdout)

    def test_a_fragment_beside_them_is_still_checked(self):
        self.write("infra/terraform.tfvars.json", {"min_size": 7})
        self.write("infra/live.json", {"duration": "2h"})
        self.assertIn("infra/live.json", self.fleetsim("check", "infra", "--format=json").stdout)
        self.fleetsim("compare", "infra", "infra")
        self.write("infra/live.json", {"duration": "soon"})
        self.assertIn("infra/live.json:2:", self.fleetsim("check", "infra", status=2).stderr)

    def test_a_template_of_json_is_no_broken_scenario(self):
        self.write("infra/task.json", '{"cpu": ${cpu}}')
        self.assertNotIn("task.json", self.fleetsim("check", "infra", "--format=json").stdout)
        self.write("infra/task.json", '{"groups": ${cpu}}')
        self.assertIn("infra/task.json:1:", self.fleetsim("check", "infra", status=2).stderr)

    def test_fragments_beside_them_are_still_cases(self):
        self.write("infra/main.tf", "this is not read")
        self.write("infra/case.json", {"expect": [{"always": "in_service == 7"}]})
        self.fleetsim("test", self.write("s.json", small_scenario()), "--across", "infra", status=1)

    def test_the_folder_above_a_module_names_it(self):
        for command in ("run", "test", "import"):
            self.assertIn("there are .tf files in `infra`", self.refusal(command, "."))

    def test_one_file_or_two_folders_are_refused(self):
        self.write("other/main.tf", AWS)
        self.assertIn("give its folder", self.refusal("run", "infra/main.tf"))
        self.assertIn("only one folder", self.refusal("run", "infra", "--with", "other"))

    def test_two_providers_need_a_choice(self):
        self.write("infra/ali.tf", ALIBABA)
        self.assertIn("--provider aws", self.refusal("import", "infra"))
        self.assertEqual(self.group("infra", "--provider", "aws")["min_size"], 6)
        self.assertEqual(self.group("infra", "--provider", "alibaba")["min_size"], 3)


class Variables(FolderTest):
    def test_a_later_source_wins_in_terraforms_order(self):
        os.environ["TF_VAR_min_size"] = "1"
        self.assertEqual(self.group("infra")["min_size"], 1)
        for size, name in ((2, "terraform.tfvars"), (3, "a.auto.tfvars")):
            self.write(f"infra/{name}", f"min_size = {size}\n")
            self.assertEqual(self.group("infra")["min_size"], size)
        file, flag = ["--var-file", self.write("x.tfvars", "min_size = 4\n")], ["--var=min_size=5"]
        self.assertEqual(self.group("infra", *file, *flag)["min_size"], 5)
        self.assertEqual(self.group("infra", *flag, *file)["min_size"], 4)

    def test_no_flag_is_ignored(self):
        self.write("s.json", small_scenario())
        self.assertIn("no variable `size`", self.refusal("run", "infra", "--var", "size=1"))
        self.assertIn("missing.tfvars", self.refusal("run", "infra", "--var-file=missing.tfvars"))
        self.assertNotIn(SECRET, self.refusal("run", "infra", "--var", SECRET))
        self.assertIn("is not used", self.fleetsim("run", "infra", "--var=data.a.b.c=1").stderr)
        for command in (["run"], ["test"], ["check"], ["explain"], ["drill"],
                        ["compare", "s.json"]):
            self.assertIn("need a folder", self.refusal(*command, "s.json", "--var", "a=1"))

    def test_a_replay_command_gives_the_same_run(self):
        self.write("outage.json", OUTAGE)
        self.write("x.tfvars", "min_size = 7\n")
        text = self.fleetsim("run", "infra", "--with", "outage.json", "--runs", "2", "--var-file",
                             "x.tfvars", "--var", "on_demand=50", "--format=json", status=1).stdout
        replay = shlex.split(replays_in(text)[0])
        self.assertIn("on_demand=50", replay)
        self.assertEqual(self.result(*replay[1:], status=1)["metrics"]["in_service"]["final"], 7)


class StandIns(FolderTest):
    def test_a_data_source_is_one_warning_with_its_flag(self):
        self.write("infra/main.tf", LOOKS_UP_IMAGE)
        place = f"infra/main.tf:{line_of(LOOKS_UP_IMAGE, 'data ')}"
        for command in (["import"], ["run"], ["check"], ["drill", NO_FIXES]):
            warnings = self.fleetsim(*command, "infra").stderr
            self.assertEqual(warnings.count("warning[import-guess]"), 1, command)
            self.assertIn(f"{place}:1: warning[import-guess]: `data.aws_ami.base.id`", warnings)
            self.assertIn("--var data.aws_ami.base.id=", warnings)
        self.assertRegex(
            self.fleetsim("drill", "infra", NO_FIXES, "--format=markdown", "--html=r.html").stdout,
            rf"\| import-guess \|.* See {place}\. \|")
        self.assertIn(place, self.read("r.html").replace("\\/", "/"))
        done = self.fleetsim("import", "infra", "--var", "data.aws_ami.base.id=ami-7", "--strict")
        self.assertIn('"ami-7"', done.stdout)

    def test_an_output_of_a_module_that_is_not_there_can_be_given(self):
        self.write("infra/main.tf", edited(AWS, availability_zones="module.net.zones")
                   + 'module "net" { source = "example/net/aws" }\n')
        self.assertRegex(self.fleetsim("import", "infra").stderr, "--var '?module.net.zones=")
        group = self.group("infra", "--var", 'module.net.zones=["us-east-1f"]')
        self.assertEqual(group["zones"], ["us-east-1f"])

    def test_a_size_is_never_invented_in_silence(self):
        self.write("infra/main.tf", AWS.replace("{ default = 6 }", "{ type = number }"))
        self.assertRegex(self.fleetsim("run", "infra").stderr,
                         r"main.tf:1:1: warning.*: `var.min_size`.*\n.*--var min_size=")
        self.write("infra/main.tf", edited(AWS, max_size="var.n")
                   + 'variable "n" { type = number }')
        self.assertIn("--var n=NUMBER", self.refusal("run", "infra"))

    def test_strict_refuses_one_unless_it_is_allowed(self):
        self.write("infra/main.tf", LOOKS_UP_IMAGE)
        for command in (["run"], ["drill", NO_FIXES]):
            self.write("allow.json", {"allow": ["estimated-price"]})
            arguments = [*command, "infra", "--with", "allow.json", "--strict"]
            self.assertRegex(self.fleetsim(*arguments, status=2).stderr,
                             r"infra/main.tf:\d+:1: error: .*import-guess, an error under --strict")
            self.write("allow.json", {"allow": ["estimated-price", "import-guess"]})
            self.assertEqual(self.fleetsim(*arguments).stderr, "")

    def test_an_error_names_the_stand_in_that_may_have_caused_it(self):
        self.write("infra/main.tf", edited(AWS, min_size=50, max_size="var.max_size")
                   + 'variable "max_size" { type = number }\n')
        self.assertRegex(self.refusal("run", "infra"), "(?s)error: .*--var max_size=")


class Errors(FolderTest):
    def test_each_points_to_its_line(self):
        for name, value in (("max_size", "12 +"), ("max_size", "local.missing"),
                            ("max_size", '"many"'), ("max_size", -1),
                            ("on_demand_percentage_above_base_capacity", 101)):
            with self.subTest(value):
                self.write("infra/main.tf", edited(AWS, **{name: value}))
                self.assertRegex(self.refusal("run", "infra"),
                                 rf"^infra/main.tf:{line_of(AWS, name)}:\d+: error: ")

    def test_one_in_a_module_points_into_it(self):
        self.write("infra/main.tf", 'module "web" {\n  source = "./web"\n  count = 1\n}\n')
        self.write("infra/web/group.tf", edited(ALIBABA, desired_capacity=-1))
        self.assertRegex(self.refusal("run", "infra"),
                         rf"^infra/web/group.tf:{line_of(ALIBABA, 'desired_capacity')}:3: error: ")

    def test_one_in_a_later_layer_stays_there(self):
        self.assertRegex(self.refusal("run", "infra", "--set", "groups.web.max_size=-1"), "^--set:")

    def test_a_files_name_stays_text(self):
        name = "<b>`x`\x1b[31m_*.tf"
        (self.folder / "infra/main.tf").unlink()
        self.write(f"infra/{name}", LOOKS_UP_IMAGE)
        for form in ("text", "markdown"):
            done = self.fleetsim("drill", "infra", NO_FIXES, "--format", form, "--html", "r.html")
            self.assertNotIn("\x1b", done.stdout + done.stderr)
        self.assertIn("See infra/&lt;b&gt;\\`x\\`", done.stdout)
        self.assertNotIn("<b>`x`", self.read("r.html"))


class Secrets(FolderTest):
    def setUp(self):
        super().setUp()
        self.write("infra/main.tf", WITH_SECRET)

    def said(self, *arguments, status=0):
        done = self.fleetsim(*arguments, "--var", f"token={SECRET}", status=status)
        self.assertNotIn(SECRET, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_no_output_holds_one(self):
        self.write("outage.json", OUTAGE)
        run = ["run", "infra", "--with", "outage.json", "--runs", "2"]
        self.assertIn("token=...", self.said(*run, "--format=json", "--html=r.html", status=1))
        self.assertNotIn(SECRET, self.read("r.html"))
        self.said(*run, "--shard=1/2")
        self.said("import", "infra")

    def test_another_input_of_the_study_does_not_give_it_away(self):
        self.write("s.json", small_scenario(expect=[{"always": "in_service > 6"}], runs=2))
        replays = replays_in(self.fleetsim(
            "test", "s.json", "infra", f"--var=token={SECRET}", "--format=json", status=1).stdout)
        self.assertIn("s.json", " ".join(replays))
        self.assertNotIn("--var", " ".join(each for each in replays if "s.json" in each))

    def test_nor_does_a_setting_or_an_error_that_holds_one(self):
        for name, value in (("image_id", "var.token"), ("instance_type", "var.token"),
                            ("max_size", "var.token"), ("max_size", "tonumber(var.token)"),
                            ("availability_zones", "[var.token]")):
            self.write("infra/main.tf", edited(WITH_SECRET, **{name: value}))
            with self.subTest(name):
                self.said("run", "infra", "--format=json", status=2 * ("tonumber" in value))


class Evaluator(FolderTest):
    def test_without_it_the_error_says_how_to_get_it(self):
        alone = self.folder / "bin/fleetsim"
        alone.parent.mkdir()
        shutil.copy(BUILD / "fleetsim", alone)
        os.environ["PATH"] = ""
        self.assertRegex(self.fleetsim("run", "infra", program=alone, status=2).stderr,
                         r"needs the program fleetsim-hcl.*\nhelp: the .deb installs it")
        self.fleetsim("run", self.write("s.json", small_scenario()), program=alone)
        os.environ["FLEETSIM_HCL"] = str(BUILD / "fleetsim-hcl")
        self.fleetsim("run", "infra", program=alone)

    def test_one_that_fails_or_talks_nonsense_is_named_and_is_called_once(self):
        program = self.folder / "evaluator"
        os.environ["FLEETSIM_HCL"] = str(program)
        for last_line in ("exit 1", "true", f"echo {SECRET}", "echo {}"):
            self.write("calls", "")
            self.write(program.name, f"#!/bin/sh\necho called >> calls\n{last_line}\n")
            program.chmod(0o755)
            error = self.refusal("compare", "infra", "--vary", "groups.web.min_size=1..5")
            self.assertIn(str(program), error)
            self.assertNotIn(SECRET, error)
            self.assertEqual(self.read("calls"), "called\n")


if __name__ == "__main__":
    unittest.main()
