"""Kubernetes manifests as the input of each command."""

import json
import unittest

from harness import ROOT
from infrastructure import change, plan, vswitches
from terraform_files import NO_FIXES, TerraformTest, line_of

EXAMPLE = ROOT / "examples/kubernetes"
CLUSTER = {
    "duration": "1h",
    "cloud": {"zones": ["a", "b", "c"],
              "instance_types": {"t": {"vcpu": 4, "memory_gib": 16, "price": 0.2}}},
    "node_pools": {"main": {"instance_types": ["t"], "multi_az_policy": "BALANCE",
                            "scaling_config": {"min_size": 3, "max_size": 12}}},
}
POOL = """\
resource "alicloud_vswitch" "app" {
  for_each   = toset(["h", "j", "k"])
  vpc_id     = "vpc-1"
  zone_id    = "cn-hangzhou-${each.key}"
  cidr_block = "10.0.0.0/24"
}

resource "alicloud_cs_kubernetes_node_pool" "main" {
  cluster_id     = "c-1"
  node_pool_name = "main"
  instance_types = ["ecs.g7.xlarge"]
  vswitch_ids    = [for each in alicloud_vswitch.app : each.id]
  scaling_config {
    min_size = 1
    max_size = 12
  }
}
"""
SECRET = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {word: hunter2}\n"


def deployment(name="web", replicas=3, cpu="3"):
    """With the default `cpu`, a node of four cores holds one of its pods."""
    return f"""\
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
spec:
  replicas: {replicas}
  template:
    metadata:
      labels: {{app: {name}}}
    spec:
      containers:
        - name: app
          resources:
            requests:
              cpu: {cpu}
              memory: 1Gi
"""


class ManifestTest(TerraformTest):
    def setUp(self):
        super().setUp()
        self.write("cluster.json", CLUSTER)
        self.write("app.yaml", deployment())

    def pods(self, *arguments, **options):
        result = self.result("run", *arguments, "--metric", "pods=pods_running", **options)
        return result["metrics"]["pods"]["final"]

    def refusal(self, *arguments, **options):
        return self.fleetsim(*arguments, status=2, **options).stderr


class Inputs(ManifestTest):
    def test_the_example_passes_without_a_warning(self):
        self.fleetsim("test", EXAMPLE, "--strict")

    def test_manifests_stand_wherever_a_scenario_does(self):
        self.write("k8s/web.yml", deployment())
        self.write("k8s/more/api.yaml", deployment("api", 2))
        self.write("k8s/.hidden/old.yaml", deployment("old"))
        self.write("k8s/cluster.json", CLUSTER)
        self.write("whole.json", {**CLUSTER, "extends": ["app.yaml", "k8s/more"]})
        self.assertEqual(self.pods("cluster.json", "--with", "app.yaml"), 3)
        self.assertEqual(self.pods("app.yaml", "--with", "cluster.json"), 3)
        self.assertEqual(self.pods("cluster.json", "--with", "-", stdin=deployment()), 3)
        self.assertEqual(self.pods("cluster.json", "--with", "k8s"), 5)
        self.assertEqual(self.pods("whole.json"), 5)
        self.assertEqual(self.fleetsim("import", "k8s", "k8s/web.yml").stderr, "")

    def test_what_import_prints_runs_as_the_manifests_do(self):
        self.write("imported.json", self.fleetsim("import", "-", stdin=deployment()).stdout)
        self.assertEqual(self.pods("cluster.json", "--with", "imported.json"), 3)

    def test_a_fragment_or_a_setting_changes_a_workload(self):
        self.write("load.json", {"workloads": {"web": {"load": {"demand": 10, "per_pod": 10}}}})
        inputs = ["cluster.json", "--with", "app.yaml", "--with", "load.json"]
        self.assertEqual(self.pods(*inputs, "--set", "workloads.web.replicas=5"), 5)
        # Ten requests a second for an hour.
        self.assertEqual(self.result("run", *inputs)["metrics"]["requests"]["final"], 36000)
        self.write("app.yaml", deployment("webs"))
        self.assertIn("did you mean `webs`?", self.refusal("run", *inputs))

    def test_any_encoding_gives_the_same_scenario(self):
        expected = self.result("import", "app.yaml")
        text = ("# café\n" + deployment()).replace("\n", "\r\n")
        for encoding in ("utf-8-sig", "utf-16", "cp1252"):
            self.write("saved/app.yaml", text.encode(encoding))
            self.assertEqual(self.result("import", "saved/app.yaml"), expected)
            self.assertEqual(self.result("import", "saved"), expected)

    def test_terraform_holds_the_pools_and_keeps_its_folder_to_itself(self):
        self.write("infra/main.tf", POOL)
        alone = self.result("import", "infra")
        self.write("infra/app.yaml", deployment())
        self.assertEqual(self.result("import", "infra"), alone)
        both = self.result("import", "infra", "infra/app.yaml")
        self.assertEqual([list(both["node_pools"]), list(both["workloads"])], [["main"], ["web"]])
        self.assertEqual(self.pods("infra", "--with", "app.yaml"), 3)

    def test_a_search_for_scenarios_passes_over_manifests(self):
        self.write("suite/cluster.json", {**CLUSTER, "expect": [{"always": "in_service == 3"}]})
        self.write("suite/broken.yaml", "{{ if }}")
        self.write("suite/app.json", {"apiVersion": "v1", "kind": "List", "items": []})
        self.fleetsim("test", "suite")

    def test_no_output_overwrites_a_manifest(self):
        self.write("k8s/app.yaml", deployment())
        self.refusal("run", "cluster.json", "--with", "k8s", "--events", "k8s/app.yaml")
        self.assertEqual(self.read("k8s/app.yaml"), deployment())


class Messages(ManifestTest):
    def test_manifests_alone_ask_for_node_pools(self):
        for command in ("run", "drill"):
            self.assertIn("no node pools", self.refusal(command, "app.yaml"))

    def test_later_messages_point_into_the_manifest(self):
        for cpu, status, words in (("64", 0, "pods-fit-nowhere"), ("1e6", 2, "error")):
            text = deployment("api") + deployment(cpu=cpu)
            self.write("app.yaml", text)
            done = self.fleetsim("run", "cluster.json", "--with", "app.yaml", status=status)
            line = line_of(text, f"cpu: {cpu}" if status else "name: web")
            self.assertRegex(done.stderr, rf"app.yaml:{line}:\d+: .*{words}")

    def test_a_secret_is_counted_and_never_printed(self):
        self.write("app.yaml", deployment() + SECRET)
        done = self.fleetsim("import", "app.yaml", "--strict")
        self.assertRegex(done.stderr, r"^note: .*: Secret\n$")
        self.assertNotIn("hunter2", done.stdout)
        for name, text in (("a.yaml", SECRET[:-2]), ("a.yaml", "word: hunter2"),
                           ("a.txt", SECRET[:-2]),
                           ("a.json", '{"apiVersion": "v1", "kind": "Secret", "a": "hunter2')):
            self.write(name, text)
            self.assertNotIn("hunter2", self.refusal("run", "cluster.json", "--with", name))

    def test_what_must_be_rendered_names_its_command(self):
        self.write("shop/Chart.yaml", "apiVersion: v2\nname: shop\n")
        self.write("shop/templates/web.yaml", deployment(replicas="{{ .Values.replicas }}"))
        for path in ("shop", "shop/templates", "shop/templates/web.yaml"):
            self.assertIn("helm template RELEASE 'shop' >", self.refusal("import", path))
        self.write("base/web.yaml", deployment())
        self.write("base/kustomization.yaml", "resources: [web.yaml]\n")
        self.assertIn("kustomize build 'base'", self.fleetsim("import", "base").stderr)
        self.write("base/kustomization.yaml", "replicas: [{name: web, count: 9}]\n")
        self.assertIn("kustomize build 'base'", self.refusal("import", "base"))
        self.assertIn("-o yaml", self.refusal("import", "-", stdin="NAME   READY   AGE\n"))

    def test_base_needs_terraform(self):
        self.write("k8s/app.yaml", deployment())
        self.assertIn("--base needs",
                      self.refusal("drill", "cluster.json", "--with", "k8s", "--base", "main"))


class Sides(ManifestTest):
    def nodes(self, *arguments):
        """Each side's cost without a fault, in nodes, where the later side has six."""
        self.done = self.fleetsim("drill", *arguments, NO_FIXES, "--format", "json")
        cost = json.loads(self.done.stdout)["cost"]
        return round(6 * cost["before"] / cost["after"])

    def setUp(self):
        super().setUp()
        self.write("old.yaml", deployment(replicas=4))
        self.write("new.yaml", deployment(replicas=4) + deployment("api", 2))
        # Only the later side has this workload.
        self.write("load.json", {"workloads": {"api": {"load": {"demand": 1, "per_pod": 10}}}})
        self.write("infra/main.tf", POOL)
        self.write("earlier/main.tf", POOL.replace("12", "10"))

    def test_each_side_has_the_manifests_that_it_extends(self):
        for old, new in (["cluster.json"] * 2, ["infra"] * 2, ["earlier", "infra"]):
            self.write("old.json", {"extends": [old, "old.yaml"]})
            self.write("new.json", {"extends": [new, "new.yaml"]})
            self.assertEqual(
                self.nodes("new.json", "--before", "old.json", "--with", "load.json"), 4)

    def test_two_manifests_share_one_cluster(self):
        for cluster in ("cluster.json", "infra"):
            self.assertEqual(self.nodes("new.yaml", "--before", "old.yaml", "--with", cluster,
                                        "--with", "load.json"), 4)

    def test_a_side_may_extend_manifests_that_hold_no_workload(self):
        self.write("platform.yaml", SECRET)
        self.write("platform.json", {**CLUSTER, "extends": "platform.yaml"})
        self.assertEqual(
            self.nodes("platform.json", "--before", "cluster.json", "--with", "new.yaml"), 6)

    def test_both_sides_of_a_terraform_change_get_the_manifests(self):
        self.assertEqual(self.nodes("infra", "--before", "earlier", "--with", "new.yaml"), 6)
        self.git("init")
        self.git("add", "infra")
        self.git("commit", "-m", "Add the pool")
        self.assertEqual(self.nodes("infra", "--base", "HEAD", "--with", "new.yaml"), 6)
        self.assertIn("the manifests are not read at HEAD", self.done.stderr)

    def test_both_sides_of_a_plan_get_the_manifests(self):
        def pool(max_size):
            return {"id": "c-1:np-1", "node_pool_name": "main", "instance_types": ["ecs.g7.xlarge"],
                    "vswitch_ids": ["vsw-1", "vsw-2", "vsw-3"],
                    "scaling_config": [{"min_size": 1, "max_size": max_size}]}

        self.write("plan.json", plan(*vswitches(),
                                     change("cs_kubernetes_node_pool", "main", pool(5), pool(12))))
        self.assertEqual(self.nodes("plan.json", "--with", "new.yaml"), 5)


if __name__ == "__main__":
    unittest.main()
