"""Scaling policies that are written in Python."""

import gc
import math
import traceback
import unittest
import warnings
import weakref

import fleetsim
from support import ROOT, PackageTest, aws_scenario, loaded

EXAMPLE = ROOT / "examples/custom-policy"
TRACKING = {"rules": {"cpu": {"scaling_rule_type": "TargetTrackingScalingRule",
                              "metric_name": "CpuUtilization", "target_value": 20}}}
AWS_TRACKING = {"policies": {"cpu": {
    "policy_type": "TargetTrackingScaling",
    "target_tracking_configuration": {
        "predefined_metric_specification": {"predefined_metric_type": "ASGAverageCPUUtilization"},
        "target_value": 20}}}}


def observations(scenario):
    seen = []
    fleetsim.run(scenario, policies={"web": lambda group: seen.append(group)})
    return seen


class WhatAPolicyDoes(PackageTest):
    def test_the_example_gives_the_figures_of_its_twin_in_cpp(self):
        names = {}
        exec((EXAMPLE / "lookahead.py").read_text(), names)
        files = [EXAMPLE / "tracking.json", EXAMPLE / "lookahead.json"]
        ours = fleetsim.compare(files, runs=20, policies={"lookahead": names["Lookahead"]}).data
        theirs = self.result("compare", *files, "--runs", 20, program="fleetsim-lookahead")
        for mine, other in zip(ours["variants"], theirs["variants"], strict=True):
            for key in ("metrics", "difference", "passed"):
                self.assertEqual(mine.get(key), other.get(key))
        self.assertLess(ours["variants"][1]["difference"]["unserved"]["final"]["mean"], 0)

    def test_varying_a_rule_that_it_replaces_draws_a_warning(self):
        def said(scenario, name, **vary):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                fleetsim.compare(scenario, vary=vary, policies={name: lambda seen: 9})
            return [str(each.message) for each in caught if "does not scale" in str(each.message)]

        replaced, aws = loaded(500, TRACKING), loaded(500, AWS_TRACKING, aws_scenario)
        kept = loaded(500, {**TRACKING, "custom_policy": {"name": "mine"}})
        for scenario in (replaced, aws):
            [message] = said(scenario, "web", target_value=[40, 60])
            self.assertIn("target_value` is set, but `cpu` does not scale web", message)
            self.assertEqual(said(scenario, "web", max_size=[20, 30]), [])
        self.assertEqual(said(kept, "mine", target_value=[40, 60]), [])

    def test_it_replaces_the_rules_of_the_group_that_it_is_named_for(self):
        for scenario in (loaded(group=TRACKING), loaded(group=AWS_TRACKING, make=aws_scenario)):
            # 300 requests a second are 20% of 15 instances.
            self.assertGreaterEqual(fleetsim.run(scenario).metrics["desired"]["final"], 15)
            result = fleetsim.run(scenario, policies={"web": lambda seen: seen.demand // 70 + 3})
            self.assertEqual(result.metrics["desired"]["max"], 7)
            self.assertEqual(result.metrics["in_service"]["final"], 7)

    def test_its_answer_is_clamped_and_none_changes_nothing(self):
        for answer, size in ((10 ** 30, 100), (-3, 0), (8.0, 8), (None, 6)):
            result = fleetsim.run(loaded(), policies={"web": lambda seen: answer})
            self.assertEqual(result.metrics["desired"]["final"], size)

    def test_runs_share_no_state_at_any_thread_count(self):
        class Once:
            def __init__(self):
                self.calls = 0

            def decide(self, seen):
                self.calls += 1
                return seen.desired + 1 if self.calls == 1 else None

        for policy, jobs in ((Once, 1), (Once(), 1), (Once, 4)):
            rows = fleetsim.run(loaded(), runs=8, jobs=jobs, policies={"web": policy}).rows()
            self.assertEqual([row["desired.final"] for row in rows], [7] * 8)

    def test_rivals_are_paired_on_the_same_seeds(self):
        noisy = loaded({"value": 550, "noise": 0.2})
        same, more = (lambda seen: 6), (lambda seen: 7)
        comparison = fleetsim.compare(
            noisy, runs=10, policies={"web": {"own": None, "same": same, "more": more}})
        own, same, more = comparison.data["variants"]
        self.assertEqual([each["name"] for each in (own, same, more)], ["own", "same", "more"])
        self.assertGreater(len({row["unserved"] for row in comparison.variants[0].rows()}), 5)
        self.assertEqual(same["difference"]["unserved"]["final"]["ci95"], [0, 0])
        self.assertLess(more["difference"]["unserved"]["final"]["ci95"][1], 0)

    def test_a_label_is_only_a_name(self):
        self.write("own/other.json", loaded(group={"desired_capacity": 1}))
        rivals = {"own": None, -2: lambda seen, size: size}
        comparison = fleetsim.compare(loaded(), runs=1, policies={"web": rivals},
                                      set={"groups.web.custom_policy.parameters.size": 9})
        self.assertEqual([(row["name"], row["desired.final"]) for row in comparison.rows()],
                         [("own", 6), ("-2", 9)])
        self.assertRegex(str(comparison), r"(?m)^-2 ")

    def test_a_group_that_names_it_keeps_its_rules(self):
        scenario = loaded(group={**TRACKING, "custom_policy": {"name": "web"}})
        result = fleetsim.run(scenario, policies={"web": lambda seen: None})
        self.assertGreaterEqual(result.metrics["desired"]["final"], 15)

    def test_a_result_that_its_policy_refers_to_is_freed(self):
        def experiment():
            def policy(seen):
                return len(kept) + 5

            kept = []
            kept.append(fleetsim.run(loaded(), policies={"web": policy}))
            return weakref.ref(kept[0])

        result = experiment()
        gc.collect()
        self.assertIsNone(result())

    def test_optimize_tunes_its_parameters(self):
        scenario = loaded(900, expect=[{"at": "1h", "that": "in_service >= 11"}])
        optimum = fleetsim.optimize(
            scenario, vary={"groups.web.custom_policy.parameters.spare": "0..5"},
            policies={"web": lambda seen, spare: math.ceil(seen.demand / 100) + spare})
        self.assertEqual(list(optimum.best["settings"].values()), [2])

    def test_drill_takes_it(self):
        drill = fleetsim.drill(loaded(), policies={"web": lambda seen: 12})
        self.assertNotEqual(drill.data["drills"], fleetsim.drill(loaded()).data["drills"])


class WhatAPolicySees(PackageTest):
    def test_sizes_and_demand_with_its_history(self):
        seen = observations(loaded([["0s", 300], ["2m", 450]]))
        self.assertEqual([each.time_s for each in seen[:3]], [60, 120, 180])
        third = seen[2]
        self.assertEqual((third.in_service, third.pending, third.desired, third.min_size,
                          third.max_size, third.demand, third.cpu), (6, 0, 6, 0, 100, 450, 75))
        self.assertEqual(seen[-1].demand_history[:4], [300, 300, 450, 450])
        self.assertEqual(len(seen[-1].demand_history), len(seen))

    def test_an_instance_is_pending_until_its_application_is_ready(self):
        seen = []
        fleetsim.run(loaded(make=aws_scenario, cloud={"ready_time": "3m"}),
                     policies={"web": lambda group: seen.append(group) or 10})
        # Asked for at 1m, they boot for 90 s, and then start for 3m.
        self.assertEqual([(each.in_service, each.pending) for each in seen[1:6]],
                         [(6, 4)] * 4 + [(10, 0)])

    def test_errors_latency_and_backlog(self):
        self.assertAlmostEqual(observations(loaded(800))[5].error_rate, 200 / 800)
        queued = {"load": {"demand": 30, "service_time": "100ms", "per_instance": 10}}
        seen = observations(loaded(group=queued))[30]
        # Each instance is an M/M/1 queue, whose time in system is exponential at a rate of 10 - 5.
        self.assertAlmostEqual(seen.latency_p99_s, math.log(100) / 5, delta=0.02)
        self.assertGreater(seen.backlog, 0)

    def test_spot_notices(self):
        spot = {"configurations": {"v1": {"instance_types": ["t"], "image_id": "app",
                                          "spot_strategy": "SpotAsPriceGo", "spot_duration": 0}}}
        seen = observations(loaded(group=spot, timeline=[
            {"at": "30m30s", "do": "spot_reclaim", "zone": "b", "percent": 100}]))
        # Two instances are in that zone, and the notice is five minutes.
        self.assertEqual([each.spot_notices for each in seen[29:36]], [0, 2, 2, 2, 2, 2, 0])


class WhenAPolicyIsWrong(PackageTest):
    def test_an_exception_comes_back_with_its_traceback(self):
        def broken(seen):
            return {}["size"]

        for jobs in (1, 4):
            try:
                fleetsim.run(loaded(), runs=8, jobs=jobs, policies={"web": broken})
                self.fail("nothing was raised")
            except KeyError as error:
                self.assertEqual(traceback.extract_tb(error.__traceback__)[-1].name, "broken")

    def test_an_answer_must_be_a_whole_number(self):
        for answer in (6.5, "6", True, math.nan, [6]):
            with self.subTest(answer), self.assertRaisesRegex(TypeError, "whole number"):
                fleetsim.run(loaded(), policies={"web": lambda seen: answer})

    def test_a_policy_that_nothing_uses_is_refused(self):
        with self.assertRaisesRegex(fleetsim.BadInput, "nothing uses the policy `wbe`"):
            fleetsim.run(loaded(), policies={"wbe": lambda seen: 6})
        with self.assertRaisesRegex(fleetsim.BadInput, "no group `wbe`"):
            fleetsim.compare(loaded(), policies={"wbe": {"own": None, "six": lambda seen: 6}})
        other = loaded(name="other")
        other["groups"] = {"api": other["groups"]["web"]}
        with self.assertRaisesRegex(fleetsim.BadInput, "<other> does not"):
            fleetsim.compare([loaded(), other], policies={"web": lambda seen: 6})

    def test_a_replay_that_differs_is_reported(self):
        sizes = iter(range(2000))
        result = fleetsim.run(loaded(), runs=2, policies={"web": lambda seen: next(sizes) // 20})
        for replay in (result.html, result.series):
            with self.assertWarnsRegex(fleetsim.InputWarning, "decided otherwise"):
                replay()


if __name__ == "__main__":
    unittest.main()
