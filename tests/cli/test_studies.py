"""Many runs, `compare`, `optimize` and `--vary-assumptions`, on cases with known answers."""

import math
import shlex
import unittest

from harness import ROOT, CommandTest, small_scenario

RANDOM_BOOT = {"distribution": "exponential", "mean": "5m"}


def cold_start(**fields):
    """One instance, whose boot takes an exponential time."""
    scenario = small_scenario({"desired_capacity": 1, "instances": []}, **fields)
    scenario["cloud"]["boot_time"] = RANDOM_BOOT
    return scenario


def two_fail(**fields):
    """Two instances fail at once now and then."""
    timeline = [
        {
            "every": {"distribution": "exponential", "mean": "30m"},
            "do": "fail_instances",
            "count": 2,
        }
    ]
    return small_scenario(timeline=timeline, **fields)


class ManyRuns(CommandTest):
    def test_intervals_cover_the_truth_19_times_in_20(self):
        # The wait is uniform from 0 to 10 minutes, so its mean is 300 s, and it is under 3
        # minutes with probability 0.3.
        scenario = cold_start(expect=[{"at": "3m", "that": "in_service == 1", "probability": 0}])
        scenario["cloud"]["boot_time"] = {"distribution": "uniform", "min": "0s", "max": "10m"}
        self.write("s.json", scenario)
        studies, means, shares = 400, 0, 0
        for seed in range(studies):
            result = self.result(
                "run", "s.json", "--runs", 50, "--seed", seed, "--metric", "seconds(pending > 0)"
            )
            low, high = result["spread"]["seconds(pending > 0)"]["final"]["ci95"]
            means += low <= 300 <= high
            low, high = result["expectations"][0]["ci95"]
            shares += low <= 0.3 <= high
        print(f"coverage of {studies}: {means} for the mean, {shares} for the share")
        for covered in (means, shares):
            self.assertAlmostEqual(
                covered / studies, 0.95, delta=3 * math.sqrt(0.95 * 0.05 / studies)
            )

    def test_probability_and_percentiles(self):
        self.write(
            "s.json",
            cold_start(expect=[{"at": "5m", "that": "in_service == 1", "probability": 0.55}]),
        )
        result = self.result("run", "s.json", "--runs", 4000, "--metric", "seconds(pending > 0)")
        self.assertAlmostEqual(
            result["expectations"][0]["pass_rate"], 1 - math.exp(-1), delta=0.025
        )
        spread = result["spread"]["seconds(pending > 0)"]["final"]
        self.assertAlmostEqual(spread["p50"], 300 * math.log(2), delta=15)
        self.assertAlmostEqual(spread["p95"], 300 * math.log(20), delta=65)
        self.fleetsim(
            "run", "s.json", "--runs", 4000, "--set", "expect[0].probability=0.7", status=1
        )

    def test_an_expectation_is_shown_with_its_name_if_it_has_one(self):
        self.write("s.json", small_scenario(expect=[{"always": "total > 0"},
                                                    {"name": "whole", "always": "total == 6"}]))
        self.assertRegex(self.fleetsim("test", "s.json", "--runs", 2).stdout,
                         r"PASS  always total > 0  .*\nPASS  whole: always total == 6  ")

    def test_the_worst_run_replays(self):
        self.write("s.json", cold_start())
        worst = self.result("run", "s.json", "--runs", 8, "--events", "all")["worst_run"]
        waits = [
            self.result("run", "s.json", "--run", run)["metrics"]["shortfall"]["mean"]
            for run in range(1, 9)
        ]
        self.assertEqual(worst["run"], 1 + waits.index(max(waits)))
        self.fleetsim(*shlex.split(worst["replay"])[1:], "--events", "one")
        self.assertEqual(self.read("one"), self.read("all"))

    def test_each_zone_shows_the_worst(self):
        self.write(
            "s.json",
            small_scenario(
                {
                    "instances": [
                        {"zone": "a", "count": 1},
                        {"zone": "b", "count": 4},
                        {"zone": "c", "count": 1},
                    ]
                },
                timeline=[{"at": "1h", "do": "zone_outage", "zone": "each"}],
                expect=[{"always": "in_service >= 5"}],
            ),
        )
        result = self.result("run", "s.json", status=1)
        self.assertEqual([zone["passed"] for zone in result["zones"]], [True, False, True])
        self.assertEqual(
            (result["worst_run"]["zone"], result["metrics"]["in_service"]["min"]), ("b", 2)
        )
        self.fleetsim("run", "s.json", "--zone", "c")


class Compare(CommandTest):
    def test_no_effect_is_exactly_zero(self):
        self.write("s.json", two_fail())
        variants = self.result(
            "compare", "s.json", "--runs", 30, "--vary", "groups.web.max_size=50,100"
        )["variants"]
        self.assertEqual(
            [variant["settings"] for variant in variants],
            [{"groups.web.max_size": 50}, {"groups.web.max_size": 100}],
        )
        self.assertGreater(
            variants[0]["spread"]["cost"]["final"]["p95"],
            variants[0]["spread"]["cost"]["final"]["p5"],
        )
        self.assertNotIn("difference", variants[0])
        for stats in variants[1]["difference"].values():
            self.assertEqual(list(stats.values()), [{"mean": 0, "ci95": [0, 0]}] * 4)

    def test_pairing_cancels_the_noise(self):
        self.write("s.json", two_fail())
        variants = self.result(
            "compare", "s.json", "--runs", 30, "--vary", "groups.web.desired_capacity=30,31"
        )["variants"]
        # One more instance for two hours; billing's minimum charge adds a little noise.
        for bound in variants[1]["difference"]["cost"]["final"]["ci95"]:
            self.assertAlmostEqual(bound, 0.2, delta=0.003)

    def test_no_clear_difference(self):
        # A group of another name has other random numbers, and nothing else differs.
        scenario = cold_start()
        self.write("a.json", scenario)
        self.write("b.json", {**scenario, "groups": {"api": scenario["groups"]["web"]}})
        self.assertRegex(
            self.fleetsim("compare", "a.json", "b.json", "--runs", 50).stdout,
            "Mean shortfall +no clear difference",
        )

    def test_an_invalid_point_is_skipped_but_a_wrong_path_is_an_error(self):
        self.write("s.json", small_scenario())
        done = self.fleetsim("compare", "s.json", "--vary", "groups.web.desired_capacity=99..101")
        self.assertIn("skipped desired_capacity=101", done.stderr)
        self.assertIn(
            "did you mean",
            self.fleetsim(
                "compare", "s.json", "--vary", "groups.web.max_sise=1,2", status=2
            ).stderr,
        )

    def test_hindsight_bound_and_cases(self):
        for name, demand in [("calm", 250), ("busy", 650)]:
            self.write(
                f"cases/{name}.json",
                small_scenario(
                    {"load": {"demand": demand, "per_instance": 100}},
                    expect=[{"finally": "unserved == 0"}],
                ),
            )
        self.write("six.json", {"groups": {"web": {"desired_capacity": 6}}})
        self.write("seven.json", {"groups": {"web": {"desired_capacity": 7}}})
        study = ["compare", "six.json", "seven.json", "--across", "cases"]
        variants = self.result(*study)["variants"]
        self.assertEqual(
            [(each["case"], each["passed"], "difference" in each) for each in variants],
            [
                ("cases/busy.json", False, False),
                ("cases/busy.json", True, True),
                ("cases/calm.json", True, False),
                ("cases/calm.json", True, True),
            ],
        )
        self.assertAlmostEqual(variants[2]["hindsight_cost"], 3 * 2 * 0.03)
        self.assertRegex(self.fleetsim(*study).stdout, r"six +1 of 2 .* busy \(7.69% dropped\)")
        self.fleetsim("test", "six.json", "--across", "cases", status=1)
        self.fleetsim("test", "seven.json", "--across", "cases")
        best = self.result(
            "optimize",
            "six.json",
            "--across",
            "cases",
            "--vary",
            "groups.web.desired_capacity=1..9",
        )["best"]
        self.assertEqual(best["settings"], {"groups.web.desired_capacity": 7})


class Optimize(CommandTest):
    def test_finds_the_best_of_the_grid_with_fewer_runs(self):
        self.write(
            "s.json", two_fail(runs=200, expect=[{"always": "in_service >= 6", "probability": 0.9}])
        )
        grid = ["s.json", "--vary", "groups.web.desired_capacity=4..20"]
        passing = [each for each in self.result("compare", *grid)["variants"] if each["passed"]]
        cheapest = min(passing, key=lambda each: each["metrics"]["cost"]["final"])
        optimum = self.result("optimize", *grid)
        print(f"optimize: {optimum['simulations']} runs of {optimum['exhaustive_simulations']}")
        self.assertEqual(optimum["best"]["settings"], cheapest["settings"])
        self.assertEqual(
            (optimum["best"]["first_run"], optimum["exhaustive_simulations"]), (201, 17 * 200)
        )
        self.assertLess(optimum["simulations"], 17 * 200 / 2)

    def test_front_other_aim_and_nearest_miss(self):
        self.write(
            "s.json",
            small_scenario(
                {"load": {"demand": 450, "per_instance": 100}},
                expect=[{"always": "utilization <= 80"}],
            ),
        )
        grid = ["optimize", "s.json", "--vary", "groups.web.desired_capacity=3..8"]

        def size(variant):
            return variant["settings"]["groups.web.desired_capacity"]

        optimum = self.result(*grid)
        self.assertEqual(size(optimum["best"]), 6)
        self.assertEqual([size(point) for point in optimum["front"]], [3, 4, 5])
        self.assertEqual(size(self.result(*grid, "--minimize", "utilization")["best"]), 8)
        missed = self.result(*grid, "--set", "expect[0].always=utilization <= 10", status=1)
        self.assertEqual((missed["best"], size(missed["nearest_miss"])), (None, 8))


class NodePools(CommandTest):
    """A node has 3720m for pods, so it takes 3 of the 10, and costs 0.40 over the two hours."""

    SIZE = "node_pools.main.desired_size"

    def setUp(self):
        super().setUp()
        self.write("s.json", {
            "extends": str(ROOT / "scenarios/base/cluster.json"), "duration": "2h",
            "node_pools": {"main": {"instance_types": ["ecs.g7.xlarge"], "desired_size": 1}},
            "workloads": {"web": {"replicas": 10, "cpu": "1", "memory": "1Gi"}},
            "expect": [{"always": "pods_pending == 0"}]})

    def test_compare_weighs_cost_against_pending_pods(self):
        study = ["compare", "s.json", "--vary", self.SIZE + "=2,4"]
        few, enough = self.result(*study)["variants"]
        self.assertEqual((few["passed"], enough["passed"]), (False, True))
        self.assertEqual(enough["difference"]["pods_pending"]["mean"]["mean"], -4)
        self.assertAlmostEqual(enough["difference"]["cost"]["final"]["mean"], 0.8)
        self.assertRegex(self.fleetsim(*study).stdout, r"Mean pods pending +-4 \(-100%\)")

    def test_optimize_finds_the_fewest_nodes_that_hold_the_pods(self):
        optimum = self.result("optimize", "s.json", "--vary", self.SIZE + "=1..6")
        self.assertEqual((optimum["best"]["settings"], optimum["risk_metric"]),
                         ({self.SIZE: 4}, "hours(pods_pending)"))
        self.assertEqual([point["risk"]["mean"] for point in optimum["front"]], [14, 8, 2, 0])
        self.assertAlmostEqual(optimum["best"]["cost"]["mean"], 1.6)


class Assumptions(CommandTest):
    def test_says_which_verdicts_rest_on_a_guess(self):
        scenario = small_scenario(
            {"instances": []},
            expect=[
                {"at": "2m", "that": "in_service == 6"},
                {"at": "1h", "that": "in_service == 6"},
            ],
        )
        del scenario["cloud"]["boot_time"]
        result, = self.result("test", self.write("s.json", scenario), "--vary-assumptions",
                              "--html", "r.html")["results"]
        self.assertIn("fails if boot_time is 3m, not 1m30s", self.read("r.html"))
        self.assertEqual(
            result["sensitivity"]["turns"],
            [{"assumption": "boot_time", "value": "3m", "expectation": "at 2m in_service == 6"}],
        )
        tried = result["sensitivity"]["tried"]
        self.assertIn({"assumption": "boot_time", "value": "45s"}, tried)
        self.assertNotIn("batch_mode", [each["assumption"] for each in tried])


class OwnPolicy(CommandTest):
    EXAMPLE = ROOT / "examples/custom-policy"

    def test_the_example_sizes_by_demand(self):
        result = self.result(
            "run",
            self.EXAMPLE / "lookahead.json",
            "--set",
            "groups.web.load.demand=2000",
            program="fleetsim-lookahead",
        )
        self.assertEqual(result["metrics"]["in_service"]["final"], math.ceil(2000 / 70))

    def test_the_example_drops_less_than_target_tracking(self):
        variants = self.result(
            "compare",
            self.EXAMPLE / "tracking.json",
            self.EXAMPLE / "lookahead.json",
            "--runs",
            20,
            program="fleetsim-lookahead",
        )["variants"]
        self.assertLess(variants[1]["difference"]["unserved"]["final"]["ci95"][1], 0)

    def test_unknown_policy_and_bad_parameters_are_input_errors(self):
        self.assertIn(
            "lookahead", self.fleetsim("run", self.EXAMPLE / "lookahead.json", status=2).stderr
        )
        done = self.fleetsim(
            "run",
            self.EXAMPLE / "lookahead.json",
            "--set",
            "groups.web.custom_policy.parameters.lead_s=0",
            program="fleetsim-lookahead",
            status=2,
        )
        self.assertIn("lead_s must be given", done.stderr)


if __name__ == "__main__":
    unittest.main()
