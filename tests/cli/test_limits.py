"""docs/limits.md against the code, and the message at each limit that no other test passes.

The others are in tests/input/limits_test.cpp, tests/import/kubernetes, tools/hcl/*limits_test.go,
tests/api/explorer_test.cpp, test_explore.py and test_worst_time.py.
"""

import json
import os
import re
import resource
import subprocess
import sys
import unittest
from unittest import mock

from aws_groups import aws_scenario
from harness import BUILD, ROOT, CommandTest, small_scenario

# How the row begins that gives each constant.
ROWS = {
    "kFileBytesMax": "The size of a file", "kJsonDepthMax": "JSON in", "kJsonValuesMax": "JSON in",
    "kColumnsMax": "A table", "kCellsMax": "A table", "kExtendsDepthMax": "`extends`",
    "kLayersMax": "`extends`", "kNamesMax": "Names in", "kEntriesMax": "Entries in",
    "kIdsMax": "Instance types", "kTermsMax": "An expression",
    "kExpressionDepthMax": "An expression", "kMadeStepsMax": "Steps of one",
    "kAllStepsMax": "Steps of all", "kDurationMax": "`duration`",
    "kInstancesMax": "Instances in all", "kRepeatsMax": "Repeats",
    "kWorstTimesMax": "Timeline entries", "kJobsMax": "Jobs", "kEventsMax": "Events",
    "kSeedMax": "The seed", "kRunsMax": "Runs of one", "kRunNumberMax": "The number that",
    "kThreadsMax": "Threads", "kVariantsMax": "Variants", "kSearchSpaceMax": "The grid",
    "kStudyRunsMax": "Runs of all", "kZonesMax": "Zones", "kGroupSizeMax": "Instances in a group",
    "kReplicasMax": "Replicas", "kRequestsAtOnceMax": "Requests that",
    "kPageRunsMax": "Runs behind", "kAnswerTimeMax": "The time for one",
    "kSearchValuesMax": "Values in a search",
    "kYamlBytesMax": "A file of YAML", "kYamlLinesMax": "A file of YAML",
    "kYamlValuesMax": "A file of YAML", "kYamlStretchBytesMax": "One scalar",
    "kAliasValuesMax": "What anchors", "kFolderEntriesMax": "Files in a folder",
    "kLabelComparisonsMax": "The work of all", "kSelectorMatchesMax": "The work of all",
    "fileBytesMax": "A Terraform file", "repetitionsMax": "The instances of one",
    "instancesMax": "Resources and", "moduleDepthMax": "Modules", "templateDepthMax": "Modules",
    "referenceDepthMax": "A chain", "stepsMax": "The work of evaluating",
    "timeMax": "The time and memory", "memoryMax": "The time and memory",
    "movesMax": "The `moved` blocks", "kErrorsMax": "Errors reported", "kPriceMax": "A price",
    "kShardsMax": "Shards", "kFaultsMax": "Faults that", "kDrillWorkMax": "The size of a `drill`",
    "kPageSettingsMax": "Settings changed", "kBodyBytesMax": "The body of",
}


def limits_in_code():
    """The expression of each constant that is in ROWS, a file of limits or `over_limit`."""
    texts = {path: path.read_text() for suffix in ("h", "cpp") for folder in ("sim", "tools/cli")
             for path in (ROOT / folder).rglob(f"*.{suffix}")}
    everything = "".join(texts.values())
    declared = "".join(text for path, text in texts.items() if path.name == "limits.h")
    names = {*re.findall(r"constexpr \S+ (k\w+Max) ", declared),
             *re.findall(r"over_limit\(\s*(?:index_of\()?(k\w+)", everything),
             *(name for name in ROWS if name.startswith("k"))}
    limits = {name: re.search(rf"constexpr \S+ {name}(?: =)?(.*);", declared + everything)[1]
              for name in names}
    in_go = (ROOT / "tools/hcl/limits.go").read_text()
    return {**limits, **dict(re.findall(r"^\t(\w+Max) += ([^/\n]+)", in_go, re.M))}


def value_of(name, limits):
    """A time comes out in the unit that it is written in."""
    plain = re.sub(r"std::\w+|[{}']|(?<=\d)U", "", limits[name])
    plain = re.sub(r"kDay|time\.Second", "1", plain)
    return int(eval(re.sub(r"k\w+", lambda other: str(value_of(other[0], limits)), plain), {}))


class Page(unittest.TestCase):
    def test_it_gives_each_limit_with_its_value(self):
        rows = (ROOT / "docs/limits.md").read_text().splitlines()
        limits = limits_in_code()
        self.assertEqual(set(limits), set(ROWS), "a limit needs a row in docs/limits.md and ROWS")
        for name, beginning in ROWS.items():
            with self.subTest(name):
                [row] = [each for each in rows if each.startswith("| " + beginning)]
                value = value_of(name, limits)
                figures = re.findall(r"\d+(?:,\d{3})*(?: [KMG]iB)?", row.split("|")[2])
                spellings = {f"{value:,}", f"{value / 2**10:g} KiB", f"{value / 2**20:g} MiB",
                             f"{value / 2**30:g} GiB"}
                self.assertTrue(spellings & set(figures), f"{value:,} is not in {row}")


class LimitTest(CommandTest):
    def assert_refused(self, words, *command, **options):
        self.assertIn(words, self.fleetsim(*command, status=2, **options).stderr)


class Files(LimitTest):
    def test_a_large_file_is_refused_before_it_is_read(self):
        with open(self.folder / "s.json", "wb") as sparse:
            sparse.truncate(256 * 2**20 + 1)
        # With so little memory, reading it would end in status 3.
        done = subprocess.run(
            [BUILD / "fleetsim", "run", "s.json"], cwd=self.folder, capture_output=True, text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**27, 2**27)),
            check=False)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn("s.json: it is over the limit of 256 MiB", done.stderr)

    def test_a_stream_without_an_end(self):
        self.assert_refused("limit of 256 MiB", "run", "/dev/zero")

    def test_errors(self):
        self.write("s.json", small_scenario(expect=[{"always": 1}] * 150))
        said = self.fleetsim("check", "s.json", status=2).stderr
        self.assertEqual(said.count("help:"), 100)
        self.assertIn("stopped after 100 errors", said)


def loaded(demand=1, **load):
    return {"load": {"demand": demand, "per_instance": 100, **load}}


class Scenarios(LimitTest):
    def assert_limit(self, words, scenario, last, beyond):
        """`scenario` makes one from a value."""
        self.fleetsim("check", self.write("s.json", scenario(last)))
        self.assert_refused(words, "check", self.write("s.json", scenario(beyond)))

    def test_instances_in_a_group(self):
        self.assert_limit("to 100000", lambda size: small_scenario({"max_size": size}),
                          100_000, 100_001)
        self.assert_limit("limit of 100,000 units", lambda size: aws_scenario({"max_size": size}),
                          100_000, 100_001)

    def test_a_size_in_memory(self):
        def scenario(size):
            requirements = {"vcpu_count": {"min": 2}, "memory_mib": {"min": 1024}}
            return aws_scenario({
                "max_size": size, "desired_capacity_type": "memory-mib", "mixed_instances_policy": {
                    "launch_template": {"launch_template_specification": {"id": "web"},
                                        "override": [{"instance_requirements": requirements}]}}})
        self.assert_limit("to 2000000", scenario, 2_000_000, 2_000_001)

    def test_a_price(self):
        self.assert_limit("to 100000", lambda price: small_scenario(cloud={
            "zones": ["a"], "instance_types": {"t": {"vcpu": 2, "price": price}}}), 1e5, 1e5 + 1)

    def test_configurations(self):
        groups = {f"g{group}": {"min_size": 0, "max_size": 1, "configuration": f"c{group}-0",
                                "configurations": {f"c{group}-{each}": {"instance_types": ["t"]}
                                                   for each in range(1000)}}
                  for group in range(61)}
        self.write("s.json", json.dumps(small_scenario(groups=groups)))
        self.assert_refused("limit of 60,000 configurations", "check", "s.json")

    def test_instance_types(self):
        names = [f"t{each}" for each in range(60_001)]
        types = dict.fromkeys(names, {"vcpu": 2, "onDemandPricePerHour": 1})
        self.write("types.json", json.dumps({"r": {"instanceTypePrices": types}}))
        self.write("s.json", json.dumps(small_scenario(
            {"configurations": {"v1": {"instance_types": names}}},
            cloud={"zones": ["a"], "catalog": {"file": "types.json"}})))
        self.assert_refused("limit of 60,000 instance types", "check", "s.json")

    def test_retries(self):
        self.assert_limit("to 10", lambda count: small_scenario(
            loaded(service_time="1s", retries=count)), 10, 11)

    def test_a_service_time(self):
        self.assert_limit("to 1d", lambda time: small_scenario(
            loaded(service_time=time, per_instance=1)), "23h", "25h")
        # An instance that finishes 100 a second holds 100 for each second of the service time.
        self.assert_limit("limit of 1,000,000 requests at once",
                          lambda time: small_scenario(loaded(service_time=time)), 9_999, 10_001)

    def test_the_steps_of_a_daily_shape_count_for_every_day(self):
        demand = {"shape": "daily", "min": 1, "max": 5, "step": "1s"}
        self.assert_limit("this shape is over the limit of 10,000,000 steps",
                          lambda seconds: small_scenario(loaded(demand), duration=seconds),
                          10_000_000, 10_000_001)

    def test_the_steps_of_all_series(self):
        # The ramp has 1,200,000 steps, and so has each of the 84 series that it scales in turn.
        demand = {"shape": "ramp", "from": 1, "to": 2, "over": "20m", "step": "1ms"}
        for _ in range(84):
            demand = {"value": 1, "scale": demand}
        self.write("s.json", small_scenario(loaded(demand)))
        self.assert_refused("limit of 100,000,000 steps in all", "check", "s.json")

    def test_the_levels_of_an_expression(self):
        self.assert_limit("limit of 50 levels", lambda levels: small_scenario(
            expect=[{"always": "(" * levels + "total > 0" + ")" * levels}]), 50, 51)


class Commands(LimitTest):
    def setUp(self):
        super().setUp()
        self.write("s.json", small_scenario(expect=[{"always": "total > 0"}]))

    def test_flags(self):
        vary = ["--vary", "max_size=7,8"]
        for command, most in [
                (["run", "--runs"], 1_000_000), (["run", "--run"], 2_000_000),
                (["run", "--seed"], 2**53 - 1), (["run", "--jobs"], 1024),
                (["optimize", *vary, "--budget"], 2_000_000), (["hunt", "--budget"], 1_000_000),
                (["hunt", "--faults"], 8)]:
            with self.subTest(command):
                self.assert_refused(f" to {most}\n", *command, most + 1, "s.json")
        self.assert_refused(" to 1000000\n", "run", "s.json", "--shard", "1/1000001")

    def test_a_path(self):
        self.assert_refused("limit of 100 levels", "run", "s.json", "--set", "a." * 100 + "a=1")

    def test_studies(self):
        self.assert_refused("limit of 10,000 variants", "compare", "s.json",
                            "--vary", "max_size=10..110", "--vary", "cloud.boot_time=1..100")
        self.assert_refused("limit of 2,000,000 runs", "compare", "s.json",
                            "--vary", "max_size=7,8,9", "--runs", 700_000)
        grid = [f"--vary={path}=1..10000"
                for path in ("max_size", "min_size", "cloud.boot_time", "cloud.remove_time")]
        self.assert_refused("limit of 1e+15 variants", "optimize", "s.json", *grid)

    def test_a_drill(self):
        self.assert_refused("50,001 runs each, would not fit", "drill", "s.json", "--runs", 50_001)
        for count, quotas in [(1001, []), (224, [{"vcpus": 10_000}])]:
            scenario = small_scenario()
            scenario["groups"] = {f"g{n}": scenario["groups"]["web"] for n in range(count)}
            scenario["cloud"]["quotas"] = quotas
            self.assert_refused("would not fit", "drill", self.write("s.json", scenario))

    def test_the_gates_pages(self):
        with mock.patch.object(sys, "path", [str(ROOT / "tools"), *sys.path]):
            from fleetsim_gate import api
        endless = mock.Mock(**{"call.return_value": ["a comment"]})
        with self.assertRaisesRegex(api.GateError, "over 200 pages"):
            list(api.Api.each(endless, "/comments"))
        self.assertEqual(endless.call.call_count, 200)


def group_of_size(expression):
    return ('resource "aws_autoscaling_group" "web" {\n  min_size = 0\n'
            f'  availability_zones = ["us-east-1a"]\n  max_size = {expression}\n}}\n')


class Terraform(LimitTest):
    def test_values(self):
        for expression, words in [
                ('format("%17000000s", "a")', "more than 16 MB of text"),
                (f'jsondecode("{"[" * 1002}{"]" * 1002}")', "more than 1,000 levels"),
                ('tonumber("1e10001")', "exponent beyond 10,000")]:
            with self.subTest(words):
                self.write("infra/main.tf", group_of_size(expression))
                self.assert_refused(words, "import", "infra")

    def test_memory(self):
        self.write("infra/main.tf", group_of_size("(" * 300_000))
        self.assert_refused("limit of 1024 MiB", "import", "infra")

    def test_errors(self):
        self.write("infra/main.tf", "".join(
            group_of_size("upper(1, 2)").replace("web", f"g{number}") for number in range(25)))
        self.assertEqual(self.fleetsim("import", "infra", status=2).stderr.count("error:"), 20)


def deployment(name, **pod):
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name},
            "spec": {"template": {"spec": {"containers": [{"name": "a"}], **pod}}}}


class Manifests(LimitTest):
    HEAD = "apiVersion: v1\nkind: ConfigMap\ndata:\n"

    def assert_list_refused(self, words, items):
        self.write("app.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        self.assert_refused(words, "import", "app.json")

    def test_the_size_of_yaml(self):
        self.write("app.yaml", self.HEAD.ljust(64 * 2**20 + 1))
        self.assert_refused("limit of 64 MiB of YAML", "import", "app.yaml")

    def test_the_values_of_yaml(self):
        # Each comma stands for a null, which is the quickest value to parse.
        self.write("app.yaml", self.HEAD + f"- [{',' * 1000}]\n" * 5000)
        self.assert_refused("limit of 5,000,000 YAML values", "import", "app.yaml")

    def test_files_in_a_folder(self):
        for number in range(100_001):
            # A link is much quicker to make than a file, but a file can have only so many.
            path = f"{self.folder}/{number}.yaml"
            if number % 1000 == 0:
                original = self.folder / self.write(path, self.HEAD)
            else:
                os.link(original, path)
        self.assert_refused("limit of 100,000 files", "import", ".")

    def test_workloads(self):
        self.assert_list_refused("limit of 10,000 workloads",
                                 [deployment(f"w{number}") for number in range(10_001)])

    def test_comparisons_of_labels(self):
        # Each of 5,000 workloads is compared with the selector and with its 4,000 conditions.
        absent = [{"key": f"k{number}", "operator": "DoesNotExist"} for number in range(4000)]
        budget = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
                  "metadata": {"name": "b"},
                  "spec": {"minAvailable": 1, "selector": {"matchExpressions": absent}}}
        self.assert_list_refused("limit of 20,000,000 comparisons of labels",
                                 [budget, *(deployment(f"w{number}") for number in range(5000))])


if __name__ == "__main__":
    unittest.main()
