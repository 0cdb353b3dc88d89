"""The importers on what Terraform, OpenTofu and Pulumi's SDK really wrote."""

import json
import unittest

from harness import DATA
from infrastructure import InfrastructureTest

TERRAFORM = DATA / "iac" / "terraform"
PLANS = ["opentofu-plan-create", "terraform-plan-create"]
STATES = ["opentofu-state-show", "opentofu-state-raw", "terraform-state-raw"]


def facts(scenario):
    """A plan has no ids yet, and a group's vSwitches are a set."""
    known = scenario.pop("cloud")["vswitches"]
    for part, order in (("groups", sorted), ("node_pools", list)):
        for each in scenario[part].values():
            each["vswitch_ids"] = order(list(known[name].values()) for name in each["vswitch_ids"])
    return scenario


@unittest.skipUnless(TERRAFORM.is_dir(), "the samples are not here")
class Samples(InfrastructureTest):
    def sample(self, name):
        return TERRAFORM / f"{name}.json"

    def test_every_file_runs(self):
        for name in [*PLANS, *STATES, "opentofu-plan-change"]:
            with self.subTest(name):
                result = self.over("run", self.sample(name))
                # web 6, api 4 after its morning task, worker 2, and one node.
                self.assertEqual(result["metrics"]["in_service"]["final"], 13)
                self.assertEqual(result["refreshes"][0]["status"], "Successful")
                self.assertNotIn("not-a-secret", self.fleetsim("import", self.sample(name)).stdout)

    def test_plans_and_states_agree(self):
        first, *others = (facts(self.imported(self.sample(name))) for name in PLANS + STATES)
        self.assertEqual(sorted(first["groups"]), ["api", "legacy", "via-local", "web", "worker"])
        self.assertEqual(first["groups"]["api"]["alarms"]["this-up"]["alarm_actions"], ["this-up"])
        for other in others:
            self.assertEqual(other, first)

    def test_a_plan_guesses_only_where_it_must(self):
        guesses = self.warnings(self.over("run", self.sample(PLANS[0])), "import-guess")
        # Two literal vSwitches, one local, and four alarms that pick their rule by `each.key`.
        self.assertEqual(len(guesses), 2 + 1 + 4)

    def test_the_change_plan_replaces_the_worker_group(self):
        result = self.over("drill", self.sample("opentofu-plan-change"),
                           flags=["--fail-on", "worse"], status=1)
        worse = {each["id"]: each["message"] for each in result["findings"] if each["worse"]}
        self.assertIn("replaces worker because `multi_az_policy` changes", worse["worker:apply"])
        self.assertIn("ends at 9 of 12", worse["web:doubling"])
        self.assertEqual(result["groups_not_tested"], 2)

    def test_pulumis_registrations_give_the_same_group_as_export_and_as_preview(self):
        up, preview = (json.loads((DATA / f"iac/pulumi/registrations-{name}.json").read_text())
                       for name in ("up", "preview"))
        wrapped = [{"version": 3, "deployment": {"resources": up}},
                   {"steps": [{"op": "create", "urn": each["urn"], "newState": each}
                              for each in preview], "changeSummary": {"create": len(preview)}}]
        exported, previewed = (facts(self.imported(each)) for each in wrapped)
        self.assertEqual(exported, previewed)
        terraform = facts(self.imported(self.sample(PLANS[0])))
        for name in ("min_size", "max_size", "desired_capacity", "vswitch_ids"):
            self.assertEqual(exported["groups"]["web"][name], terraform["groups"]["web"][name])
        self.assertEqual(exported["timeline"], terraform["timeline"])
        self.assertEqual(exported["node_pools"]["spot"]["vswitch_ids"],
                         terraform["node_pools"]["spot"]["vswitch_ids"])
        for each in wrapped:
            result = self.over("run", each)
            self.assertEqual(result["metrics"]["in_service"]["final"], 7)
            self.assertEqual(self.warnings(result, "import-guess"), [])

    def test_estimates_are_close_to_the_catalogue(self):
        path = DATA / "catalog" / "alibaba_ecs_2024-11_hangzhou_singapore.json"
        types = json.loads(path.read_text())["cn-hangzhou"]["instanceTypePrices"]
        groups = {name.replace(".", "_"): {"min_size": 1, "max_size": 1, "configurations": {
            "c": {"instance_type": name}}} for name in types
            if name.split(".")[1] in ("c6", "g6", "r6", "c7", "g7", "r7", "g8a", "c8y", "hfg7")}
        result = self.over("run", {"duration": "1h", "cloud": {"zones": ["a"]}, "groups": groups})
        listed = [types[name.replace("_", ".")] for name in groups]
        self.assertEqual(result["metrics"]["vcpus"]["final"], sum(each["vcpu"] for each in listed))
        self.assertAlmostEqual(result["metrics"]["cost"]["final"] /
                               sum(each["onDemandPricePerHour"] for each in listed), 1, delta=0.01)


if __name__ == "__main__":
    unittest.main()
