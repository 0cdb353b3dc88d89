"""The sample configurations as folders, against the plans that Terraform made of them."""

import json
import subprocess
import unittest
from dataclasses import dataclass, field
from pathlib import Path

from harness import BUILD, DATA, ROOT
from terraform_files import NO_FIXES, TerraformTest, apply_effects, contents_of, regressions

SECRET = "example-not-a-secret"
RULES = [each.read_text() for each in ROOT.glob("sim/providers/*/import/files/terraform.hcl")]
# The READMEs of the samples give these.
IMAGE = "ami-0f3caa1cf4417e51b"
ALIBABA_CHANGE = """\
web_max       = 9
new_image     = "m-web-v3"
worker_policy = "BALANCE"
zones         = ["cn-hangzhou-k", "cn-hangzhou-h", "cn-hangzhou-j", "cn-hangzhou-i"]
"""


@dataclass
class Sample:
    folder: Path
    creations: tuple = ("plan-create.json",)
    change_plan: str = "plan-change.json"
    states: tuple = ("state-show.json", "state-raw.json")
    # What the real plans got from their data sources.
    lookups: list = field(default_factory=list)

    def change(self):
        own = self.folder / "change.tfvars"
        return own.read_text() if own.exists() else ALIBABA_CHANGE

    def plan(self, name):
        return json.loads((self.folder / name).read_text())

    def flags(self):
        return [f"--var={each}" for each in self.lookups]


def evaluate(folder, variables, **earlier):
    request = {"protocol": 1, "folder": str(folder), "rules": RULES, **earlier,
               "variables": [{"is_file": "=" not in each, "text": each} for each in variables]}
    return json.loads(subprocess.run([BUILD / "fleetsim-hcl"], input=json.dumps(request), text=True,
                                     capture_output=True, check=True).stdout)


def changes_in(plan):
    def address(entry):
        key = f"[{json.dumps(entry['index'])}]" if entry.get("index") is not None else ""
        name = f"{entry['type']}.{entry['name']}{key}"
        return ".".join(filter(None, [entry.get("module_address"), name]))

    return {address(each): each for each in plan["resource_changes"] if each["mode"] == "managed"}


def is_unset(value):
    return value is None or value in ("", [], {})


def spelled(value):
    """A provider's schema turns numbers and booleans into strings, and back."""
    return value if isinstance(value, str) else json.dumps(value)


def differences(real, unknown, ours, path):
    """The paths at which the real plan knows a value, and ours is another."""
    if unknown is True or (is_unset(real) and is_unset(ours)):
        return []
    if isinstance(real, dict) and isinstance(ours, dict):
        return [each for key in sorted({*real, *ours}) for each in differences(
            real.get(key), (unknown or {}).get(key), ours.get(key), f"{path}.{key}")]
    if isinstance(real, list) and isinstance(ours, list) and len(real) == len(ours):
        masks = unknown or [None] * len(real)
        in_order = [each for triple in zip(real, masks, ours)
                    for each in differences(*triple, path)]
        # A plan sorts a set, and does not say which of its lists are sets.
        is_same_set = all(any(not differences(item, mask, other, path) for other in ours)
                          for item, mask in zip(real, masks))
        return [] if is_same_set else in_order
    return [] if spelled(real) == spelled(ours) else [f"{path}: {real!r} against {ours!r}"]


class AgreesWithItsPlans:
    maxDiff = None
    # The types that the real change plan updates only because its state came from a mock.
    MISREAD_BY_THE_MOCK = ()

    def setUp(self):
        if not self.SAMPLE.folder.is_dir():
            self.skipTest("FLEETSIM_DATA lacks the samples")
        super().setUp()

    def copy(self, name):
        for path in self.SAMPLE.folder.rglob("*"):
            if path.suffix == ".tf" or path.name == "terraform.tfvars":
                self.write(name / path.relative_to(self.SAMPLE.folder), path.read_bytes())

    def test_the_scenario_is_that_of_the_creation_plan(self):
        sample = self.SAMPLE
        ours = self.result("import", sample.folder, *sample.flags())
        for name in sample.creations:
            self.assertEqual(ours, self.result("import", sample.folder / name), name)

    def test_every_value_is_that_of_the_creation_plan(self):
        reply = evaluate(self.SAMPLE.folder, self.SAMPLE.lookups)
        ours = changes_in(reply)
        for name in self.SAMPLE.creations:
            real = changes_in(self.SAMPLE.plan(name))
            self.assertLessEqual(set(ours), set(real))
            others = [entry["type"] for address, entry in real.items() if address not in ours]
            self.assertEqual(reply["other_types"], {each: others.count(each) for each in others})
            self.assertEqual([line for address, entry in ours.items() for line in differences(
                real[address]["change"]["after"], real[address]["change"]["after_unknown"],
                entry["change"]["after"], address)], [])

    def test_each_resource_meets_the_fate_that_it_has_in_the_change_plan(self):
        sample = self.SAMPLE
        variables = [*sample.lookups, str(self.folder / self.write("x.tfvars", sample.change()))]
        real = changes_in(sample.plan(sample.change_plan))
        self.copy(Path("old"))
        self.copy(Path("new"))
        self.write("new/z.auto.tfvars", sample.change())
        against_folder = evaluate(self.folder / "new", sample.lookups,
                                  before_folder=str(self.folder / "old"))
        for address, entry in changes_in(against_folder).items():
            actions = sorted(real[address]["change"]["actions"])
            if entry["type"] in self.MISREAD_BY_THE_MOCK and actions == ["update"]:
                actions = ["no-op"]
            self.assertEqual(sorted(entry["change"]["actions"]), actions, address)
        for state in sample.states:
            against_state = evaluate(sample.folder, variables, before_state={
                "name": state, "text": (sample.folder / state).read_text()})
            for address, entry in changes_in(against_state).items():
                if entry["type"] not in self.MISREAD_BY_THE_MOCK:
                    self.assertCountEqual(entry["change"]["actions"],
                                          real[address]["change"]["actions"], address)

    def test_the_change_has_the_regressions_and_effects_of_the_change_plan(self):
        sample = self.SAMPLE
        real = self.result("drill", sample.folder / sample.change_plan, NO_FIXES)
        self.assertEqual(regressions(real), self.REGRESSIONS)
        self.copy(Path("old"))
        self.copy(Path("repository/infra"))
        self.commit("repository")
        self.write("repository/infra/z.auto.tfvars", sample.change())
        untouched = contents_of(self.folder)
        for earlier in [["--base", "main"], ["--before", "old"],
                        *(["--before", sample.folder / state] for state in sample.states)]:
            with self.subTest(earlier):
                done = self.fleetsim("drill", "repository/infra", *earlier, *sample.flags(),
                                     NO_FIXES, "--format", "json")
                ours = json.loads(done.stdout)
                self.assertEqual(regressions(ours), regressions(real))
                self.assertEqual(apply_effects(ours), apply_effects(real))
                self.assertNotIn(SECRET, done.stdout + done.stderr)
        self.assertEqual(contents_of(self.folder), untouched)


class Web(AgreesWithItsPlans, TerraformTest):
    SAMPLE = Sample(DATA / "aws/web")
    # A refresh may now take half of the group away.
    REGRESSIONS = ["web:broken-image", "web:refresh"]
    MISREAD_BY_THE_MOCK = ("aws_autoscaling_policy",)


class SpotWorkers(AgreesWithItsPlans, TerraformTest):
    SAMPLE = Sample(DATA / "aws/spot-workers")
    # The on-demand base is gone.
    REGRESSIONS = ["spot-workers:spot-reclaim"]
    MISREAD_BY_THE_MOCK = ("aws_autoscaling_policy", "aws_autoscaling_lifecycle_hook")


class Modules(AgreesWithItsPlans, TerraformTest):
    SAMPLE = Sample(DATA / "aws/modules", lookups=[f"data.aws_ami.base.id={IMAGE}"])
    # Two zones are left of three.
    REGRESSIONS = ["shop-prod-api:zone-loss", "shop-prod-search:zone-loss"]
    MISREAD_BY_THE_MOCK = ("aws_autoscaling_policy", "aws_launch_template")

    def test_each_data_source_is_one_warning(self):
        warnings = self.fleetsim("import", self.SAMPLE.folder).stderr
        for name in ("data.aws_ami.base.id", "data.aws_availability_zones.available.names"):
            self.assertEqual(warnings.count(f"warning[import-guess]: `{name}`"), 1)
            self.assertRegex(warnings, f"--var '?{name}=")


class Alibaba(AgreesWithItsPlans, TerraformTest):
    SAMPLE = Sample(
        DATA / "iac/terraform", ("terraform-plan-create.json", "opentofu-plan-create.json"),
        "opentofu-plan-change.json", ("opentofu-state-show.json", "terraform-state-raw.json"))
    # A maximum of 9 cannot hold twice 6. The new policy replaces `worker`, and has no base.
    REGRESSIONS = ["web:doubling", "worker:apply", "worker:spot-reclaim"]


if __name__ == "__main__":
    unittest.main()
