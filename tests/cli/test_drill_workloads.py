"""The drill's answers in pods. Nodes boot in 100 s, and pods start in 30 s."""

import unittest

from drills import finding, finding_ids
from infrastructure import InfrastructureTest

ZONE = "topology.kubernetes.io/zone"
HARD_SPREAD = [{"topology_key": ZONE}]
SOFT_SPREAD = [{"topology_key": ZONE, "when_unsatisfiable": "ScheduleAnyway"}]
REPORT_ONLY = ["--fail-on", "never"]
GATE = ["--fail-on", "worse"]
MANIFEST = """apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: %d
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, resources: {requests: {cpu: 100m, memory: 64Mi}}}]
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: %s,
         labelSelector: {matchLabels: {app: web}}}
"""


def pool(**fields):
    return {"instance_types": ["ecs.g7.xlarge"], "desired_size": 3, "multi_az_policy": "BALANCE",
            **fields}


def pods(replicas, **fields):
    return {"replicas": replicas, "cpu": "100m", "startup_time": "30s", **fields}


def cluster(pools=None, **workloads):
    return {"duration": "2h", "cloud": {"zones": ["a", "b", "c"], "boot_time": 100},
            "node_pools": pools or {"main": pool()}, "workloads": workloads}


def drill_of(result, workload, drill):
    own = next(each for each in result["workloads"] if each["name"] == workload)
    return next(each for each in own["drills"] if each["drill"] == drill)


def figures(result, workload, drill):
    side = drill_of(result, workload, drill)["after"]
    return side["fewest_running"], side["wanted"], side["recovery_s"]


def workload_findings(result):
    return [name for name in finding_ids(result) if name.startswith("workload/")]


class Figures(InfrastructureTest):
    def test_a_spread_workload_with_a_budget_stays_up(self):
        result = self.over("drill", cluster(
            web=pods(6, topology_spread=SOFT_SPREAD, max_unavailable=1)))
        # A zone holds 2 of the 6, and the other nodes have room for them at once.
        self.assertEqual(figures(result, "web", "zone-loss"), (4, 6, 30))
        self.assertEqual(len(drill_of(result, "web", "zone-loss")["other_zones"]), 2)
        self.assertEqual(figures(result, "web", "upgrade")[:2], (5, 6))
        self.assertEqual(drill_of(result, "web", "spot-reclaim")["after"]["spared"], "no spot")
        self.assertEqual(workload_findings(result), [])

    def test_expectations_are_judged_as_they_are_written(self):
        # A pod that starts at once is replaced in the instant in which it is lost.
        scenario = {**cluster(web={"replicas": 6, "cpu": "100m"}),
                    "expect": [{"always": "pods_running{workload=web} >= 6"}]}
        only_web = ["--group", "workload/web"]
        self.over("drill", scenario, flags=only_web)
        scenario["expect"] = [{"always": "pods_running{workload=web} >= 7"}]
        result = self.over("drill", scenario, flags=only_web, status=1)
        self.assertEqual(len(result["failed_without_fault"]), 1)

    def test_a_pool_is_struck_when_its_pods_request_most(self):
        web = pods(3, load={"per_pod": 100, "demand": [[0, 10], ["5h", 290]]})
        batch = pods([[0, 1], ["2h", 9], ["3h", 1]])
        result = self.over("drill", {**cluster(web=web, batch=batch), "duration": "6h"})
        self.assertEqual(result["drills"][1]["after"]["struck_at_s"], 2 * 3600 + 600)

    def test_a_fix_keeps_the_zones_balanced_and_the_drains_possible_off_peak(self):
        spot = {"main": pool(spot_strategy="SpotAsPriceGo")}
        web = pods(9, min_available=1, hpa={"min_replicas": 2, "max_replicas": 9})
        scenario = {**cluster(spot, web=web),
                    "expect": [{"always": "pods_running{workload=web} >= 4"}]}
        result = self.over("drill", scenario, flags=REPORT_ONLY)
        reclaim = finding(result, "workload/web:spot-reclaim")["fix"]["settings"]
        self.assertEqual(reclaim, ["node_pools.main.spot_strategy=NoSpot"])
        self.assertEqual(sorted(finding(result, "workload/web:upgrade")["fix"]["settings"]),
                         ["workloads.web.max_unavailable=1", "workloads.web.min_available=null"])

    def test_a_fault_strikes_every_pool_at_once(self):
        spot = pool(spot_strategy="SpotAsPriceGo")
        result = self.over("drill", cluster({"one": spot, "two": spot},
                                            web=pods(12, topology_spread=SOFT_SPREAD)))
        self.assertEqual(figures(result, "web", "zone-loss")[:2], (8, 12))
        self.assertEqual(figures(result, "web", "spot-reclaim")[:2], (0, 12))
        self.assertEqual(finding_ids(result).count("workload/web:spot-reclaim"), 1)

    def test_requests_are_lost_while_too_few_pods_run(self):
        load = {"demand": 500, "per_pod": 100}
        result = self.over("drill", cluster(web=pods(6, topology_spread=SOFT_SPREAD, load=load)))
        # Four pods serve 400 of the 500 a second, for 30 s.
        self.assertAlmostEqual(drill_of(result, "web", "zone-loss")["after"]["requests_lost"], 3000)

    def test_faults_wait_for_the_hpa_and_its_scaling_is_no_damage(self):
        slowly = {"scale_up": {"policies": [{"type": "Pods", "value": 1, "period_seconds": 120}]}}
        hpa = {"min_replicas": 3, "max_replicas": 12, "target_cpu_utilization": 50,
               "behavior": slowly}
        result = self.over("drill", cluster(web=pods(
            3, hpa=hpa, topology_spread=SOFT_SPREAD, load={"demand": 700, "per_pod": 100})))
        # The load would take 14 pods. Nine more, at one in 2 minutes, take over 16 minutes.
        self.assertGreater(drill_of(result, "web", "zone-loss")["after"]["struck_at_s"], 16 * 60)
        self.assertEqual(figures(result, "web", "zone-loss"), (8, 12, 30))

    def test_each_workload_is_struck_at_its_own_peak(self):
        def peaks_at(hour):
            demand = [["0s", 100], [f"{hour}h", 200], [f"{hour + 1}h", 100]]
            return pods(3, load={"demand": demand, "per_pod": 100})
        result = self.over("drill", {**cluster(early=peaks_at(3), late=peaks_at(6)),
                                     "duration": "8h"})
        for name, hour in (("early", 3), ("late", 6)):
            self.assertEqual(drill_of(result, name, "zone-loss")["after"]["struck_at_s"],
                             hour * 3600 + 600)

    def test_pods_that_start_at_once_are_still_seen_to_go(self):
        result = self.over("drill", cluster(web=pods(3, startup_time="0s")))
        self.assertEqual(figures(result, "web", "zone-loss"), (2, 3, 1))

    def test_a_buffer_makes_no_finding(self):
        result = self.over("drill", cluster(spare=pods(1, priority=-1)))
        self.assertEqual(figures(result, "spare", "zone-loss")[:2], (0, 1))
        self.assertEqual(workload_findings(result), [])

    def test_a_workload_without_replicas_loses_nothing(self):
        result = self.over("drill", cluster(idle=pods(0)), flags=["--runs", 3])
        self.assertEqual(figures(result, "idle", "upgrade"), (0, 0, 0))
        self.assertEqual(workload_findings(result), [])

    def test_one_workload_can_be_picked(self):
        scenario = cluster(web=pods(3), api=pods(3))
        result = self.over("drill", scenario, flags=["--group", "workload/api"])
        self.assertEqual([each["name"] for each in result["workloads"]], ["api"])
        self.assertEqual((result["drills"], result["passed"]), ([], True))
        self.assertNotIn("workloads", self.over("drill", scenario, flags=["--group", "main"]))


class Fixes(InfrastructureTest):
    def fixed(self, scenario, name):
        """The settings of the finding's fix, once they are seen to remove it."""
        fix = finding(self.over("drill", scenario), name)["fix"]
        flags = [word for setting in fix["settings"] for word in ("--set", setting)]
        self.assertNotIn(name, finding_ids(self.over("drill", scenario, flags=flags)))
        return fix["settings"]

    def test_a_required_spread_keeps_pods_pending_until_the_zone_is_back(self):
        scenario = cluster(web=pods(6, topology_spread=HARD_SPREAD, max_unavailable=1))
        side = drill_of(self.over("drill", scenario), "web", "zone-loss")["after"]
        self.assertEqual((side["constraint"], side["lasts_as_long_as_fault"]),
                         ("topology_spread", True))
        self.assertEqual(self.fixed(scenario, "workload/web:zone-loss"),
                         ["workloads.web.topology_spread.0.when_unsatisfiable=ScheduleAnyway"])

    def test_a_pool_in_one_zone_is_the_cause_for_every_workload(self):
        scenario = cluster({"main": pool(multi_az_policy="PRIORITY")}, web=pods(6), api=pods(6))
        self.assertEqual(self.fixed(scenario, "workload/api:zone-loss"),
                         ["node_pools.main.multi_az_policy=BALANCE"])
        text = " ".join(self.fleetsim("drill", *self.files(scenario)).stdout.split())
        self.assertIn("1 other workload has this finding too, and the same fix works", text)

    def test_a_budget_is_added_or_loosened(self):
        # The second batch drains two of the three nodes at once.
        self.assertEqual(self.fixed(cluster(web=pods(3)), "workload/web:upgrade"),
                         ["workloads.web.max_unavailable=1"])
        both = cluster(web=pods(3, min_available=3), api=pods(3, max_unavailable=0))
        self.assertCountEqual(self.fixed(both, "workload/api:upgrade"),
                              ["workloads.web.min_available=2", "workloads.api.max_unavailable=1"])

    def test_required_anti_affinity_becomes_a_preference(self):
        apart = [{"topology_key": ZONE}]
        scenario = cluster(web=pods(3, max_unavailable=1, pod_anti_affinity=apart))
        self.assertEqual(self.fixed(scenario, "workload/web:zone-loss"),
                         ["workloads.web.pod_anti_affinity.0.weight=100"])

    def test_a_grace_period_that_outlasts_the_drain_is_shortened(self):
        # A drain fails after 30 minutes.
        scenario = cluster(web=pods(3, max_unavailable=1, termination_grace_period_seconds=3600))
        self.assertEqual(self.fixed(scenario, "workload/web:upgrade"),
                         ["workloads.web.termination_grace_period_seconds=600"])

    def test_an_hpa_at_its_maximum_gets_a_higher_one(self):
        # Three pods serve 300 of 500 requests a second, and six would serve all.
        scenario = cluster(web=pods(3, hpa={"min_replicas": 3, "max_replicas": 3},
                                    load={"demand": 500, "per_pod": 100}))
        self.assertIn("drops 40% of its requests",
                      finding(self.over("drill", scenario), "workload/web:no-fault")["message"])
        self.assertEqual(self.fixed(scenario, "workload/web:no-fault"),
                         ["workloads.web.hpa.max_replicas=6"])

    def test_a_single_replica_is_one_finding(self):
        scenario = cluster(solo=pods(1))
        self.assertEqual(workload_findings(self.over("drill", scenario)),
                         ["workload/solo:single-replica"])
        self.assertIn("workloads.solo.replicas=2",
                      self.fixed(scenario, "workload/solo:single-replica"))

    def test_nothing_brings_back_a_volume(self):
        result = self.over("drill", cluster(db=pods(
            3, kind="StatefulSet", zonal_volume=True, topology_spread=SOFT_SPREAD)))
        lost = finding(result, "workload/db:zone-loss")
        self.assertIsNone(lost["fix"])
        self.assertIn("no setting can bring back a pod whose volume", lost["remedy"])

    def test_a_fix_names_the_field_and_the_line(self):
        self.write("app.yaml", MANIFEST % (6, "DoNotSchedule"))
        result = self.over("drill", cluster(), flags=["--with", "app.yaml"])
        [edit] = finding(result, "workload/web:zone-loss")["fix"]["edits"]
        self.assertEqual(
            (edit["kind"], edit["field"], edit["value"], edit["place"]),
            ("Deployment", "spec.template.spec.topologySpreadConstraints[0].whenUnsatisfiable",
             "ScheduleAnyway", {"file": "app.yaml", "line": 12}))


class Changes(InfrastructureTest):
    def compared(self, before, after, *flags, status=0):
        self.write("old.json", before)
        return self.result("drill", self.write("new.json", after), "--before", "old.json", *flags,
                           status=status)

    def worse(self, before, after):
        result = self.compared(cluster(**before), cluster(**after), *REPORT_ONLY)
        return [each["id"] for each in result["findings"] if each["worse"] and "workload" in each]

    def test_a_lost_spread_or_budget_is_worse(self):
        guarded = pods(6, topology_spread=SOFT_SPREAD, max_unavailable=1)
        self.assertEqual(self.worse({"web": guarded}, {"web": guarded}), [])
        self.assertEqual(self.worse({"web": guarded}, {"web": pods(6, max_unavailable=1)}),
                         ["workload/web:zone-loss"])
        no_budget = pods(6, topology_spread=SOFT_SPREAD)
        self.assertEqual(self.worse({"web": guarded}, {"web": no_budget}), ["workload/web:upgrade"])

    def test_a_regression_fails_the_gate_unless_it_is_accepted(self):
        sides = cluster(web=pods(3, max_unavailable=1)), cluster(web=pods(1, max_unavailable=1))
        self.compared(*sides, *GATE, status=1)
        self.compared(*sides, *GATE, "--accept", "workload/web:single-replica")

    def test_fewer_replicas_are_worse_at_their_line(self):
        self.write("old.yaml", MANIFEST % (6, "ScheduleAnyway"))
        self.write("new.yaml", MANIFEST % (3, "ScheduleAnyway"))
        result = self.result("drill", "new.yaml", "--before", "old.yaml", "--with",
                             self.write("cluster.json", cluster()), *REPORT_ONLY)
        lower = finding(result, "workload/web:zone-loss")
        self.assertEqual((lower["worse"], lower["place"], lower["fix"]["settings"]),
                         (True, {"file": "new.yaml", "line": 5}, ["workloads.web.replicas=6"]))

    def test_the_schedulers_default_is_no_spread(self):
        spread = MANIFEST % (6, "ScheduleAnyway")
        self.write("old.yaml", spread)
        self.write("new.yaml", spread[:spread.index("      topologySpread")])
        result = self.result("drill", "new.yaml", "--before", "old.yaml", "--with",
                             self.write("cluster.json", cluster()), *GATE, status=1)
        self.assertTrue(finding(result, "workload/web:zone-loss")["worse"])
        self.assertEqual({each["change"] for each in result["drills"]}, {None})

    def test_a_slower_hpa_loses_more_of_a_spike_with_no_fault(self):
        def web(window):
            rules = {"scale_up": {"stabilization_window_seconds": window}}
            return pods(3, hpa={"min_replicas": 3, "max_replicas": 6, "behavior": rules,
                                "target_cpu_utilization": 50},
                        load={"per_pod": 100, "demand": [[0, 150], ["1h", 600]]})
        result = self.compared(cluster(web=web(0)), cluster(web=web(300)), *GATE, status=1)
        calm = drill_of(result, "web", "no-fault")
        # 300 a second are lost until the HPA acts, after 15 s or 300 s, and the pods have started.
        self.assertAlmostEqual(calm["before"]["requests_lost"], 300 * (15 + 30))
        self.assertAlmostEqual(calm["after"]["requests_lost"], 300 * (300 + 30))
        spike = finding(result, "workload/web:no-fault")
        self.assertTrue(spike["worse"])
        self.assertEqual([each["field"] for each in spike["fix"]["edits"]], ["spec.behavior"])

    def test_a_wider_affinity_is_undone_even_beside_another_edit(self):
        def side(markets, cpu):
            pools = {"main": pool(labels={"market": "paid"}),
                     "spot": pool(labels={"market": "spot"}, spot_strategy="SpotAsPriceGo")}
            term = {"match_expressions": [{"key": "market", "operator": "In", "values": markets}]}
            return cluster(pools, web=pods(3, cpu=cpu, node_affinity=[term]))
        result = self.compared(side(["paid"], "100m"), side(["spot"], "110m"), *GATE, status=1)
        settings = finding(result, "workload/web:spot-reclaim")["fix"]["settings"]
        self.assertEqual([each.split("=")[0] for each in settings], ["workloads.web.node_affinity"])

    def test_accepting_a_pools_regression_covers_the_workloads_on_it(self):
        sides = (cluster(web=pods(6)),
                 cluster({"main": pool(multi_az_policy="PRIORITY")}, web=pods(6)))
        self.compared(*sides, *GATE, status=1)
        result = self.compared(*sides, *GATE, "--accept", "main:*")
        self.assertTrue(finding(result, "workload/web:zone-loss")["accepted"])

    def test_a_workload_is_compared_although_a_namesake_renames_it(self):
        before = cluster(web=pods(6, namespace="a", max_unavailable=1))
        after = cluster(**{"a-web": pods(6, namespace="a"), "b-web": pods(6, namespace="b")})
        result = self.compared(before, after, *GATE, status=1)
        self.assertEqual(result["removed_workloads"], [])
        self.assertTrue(finding(result, "workload/a-web:upgrade")["worse"])

    def test_being_preempted_is_no_chance(self):
        # A node holds one of these pods, and the lost zone's spare pod must find another.
        def side(priority):
            fixed = pool(desired_size=6)
            spread = {"cpu": "3", "topology_spread": SOFT_SPREAD}
            return cluster({"main": fixed}, db=pods(3, **spread),
                           spare=pods(3, priority=priority, **spread))
        result = self.compared(side(0), side(1000), *GATE, status=1)
        loss = finding(result, "workload/db:zone-loss")
        self.assertEqual((loss["worse"], loss["fix"]["settings"]),
                         (True, ["workloads.spare.priority=0"]))

    def test_more_replicas_are_no_regression(self):
        self.assertEqual(self.worse({"web": pods(3, min_available=2)},
                                    {"web": pods(6, min_available=2)}), [])

    def test_a_budget_that_keeps_no_pod_or_a_new_one_that_blocks_is_worse(self):
        web = pods(3, max_unavailable=1)
        self.assertEqual(self.worse({"web": web}, {"web": pods(3, max_unavailable=3)}),
                         ["workload/web:upgrade"])
        self.assertEqual(self.worse({"web": web}, {"web": web, "new": pods(1, min_available=1)}),
                         ["workload/new:upgrade"])

    def test_a_lost_hpa_is_one_edit_and_a_new_request_draws_a_note(self):
        load = {"per_pod": 100, "demand": [[0, 100], ["30m", 500]]}
        scaled = pods(3, load=load, hpa={"min_replicas": 3, "max_replicas": 9})
        result = self.compared(cluster(web=scaled), cluster(web=pods(3, load=load)), *GATE,
                               status=1)
        edits = finding(result, "workload/web:no-fault")["fix"]["edits"]
        self.assertEqual([(each["kind"], each["field"]) for each in edits],
                         [("HorizontalPodAutoscaler", "spec")])
        result = self.compared(cluster(web=scaled), cluster(web={**scaled, "cpu": "50m"}),
                               *REPORT_ONLY)
        self.assertIn("from 100m to 50m, but its `per_pod`", result["workload_notes"][0])

    def test_manifests_are_told_by_their_content(self):
        self.write("old.txt", MANIFEST % (6, "ScheduleAnyway"))
        self.write("new.txt", MANIFEST % (7, "ScheduleAnyway"))
        result = self.result("drill", "new.txt", "--before", "old.txt", "--with",
                             self.write("cluster.json", cluster()), *REPORT_ONLY)
        self.assertEqual({each["change"] for each in result["drills"]}, {None})

    def test_workloads_on_one_side_are_no_regression(self):
        result = self.compared(cluster(web=pods(3), old=pods(3)), cluster(new=pods(1), web=pods(3)),
                               *GATE)
        self.assertEqual(result["removed_workloads"], ["old"])
        self.assertIsNone(drill_of(result, "new", "zone-loss")["before"])
        self.assertEqual(self.compared(cluster(old=pods(3)), cluster(), *GATE)["workloads"], [])


class Pages(InfrastructureTest):
    def test_a_large_application_shows_its_worst_first(self):
        fine = {f"app{index}": pods(3, max_unavailable=1, topology_spread=SOFT_SPREAD)
                for index in range(14)}
        files = self.files(cluster(**fine, last=pods(3, topology_spread=HARD_SPREAD)))
        text = self.fleetsim("drill", *files).stdout
        self.assertRegex(text, r"Fewest running.*\nlast ")
        self.assertIn("Not shown: 5 workloads", text)
        comment = self.fleetsim("drill", *files, "--format", "markdown").stdout
        for name in fine:
            self.assertIn(f"| {name} |", comment)

    def test_a_name_stays_text(self):
        files = self.files(cluster(**{"<b>`x`.y": pods(3)}))
        text = self.fleetsim("drill", *files, "--html", "page.html").stdout
        self.assertIn("""--set 'workloads["<b>`x`.y"].max_unavailable=1'""", text)
        self.assertNotIn("<b>`x`", self.read("page.html"))
        self.assertNotIn("<b>", self.fleetsim("drill", *files, "--format", "markdown").stdout)


if __name__ == "__main__":
    unittest.main()
