"""Neither the number of threads nor sharding may change a byte. CI runs this under TSan too."""

import json
import signal
import subprocess
import unittest

from harness import BUILD, CommandTest, small_scenario

STORMY = small_scenario(
    {"load": {"demand": {"shape": "noise", "base": 450, "noise": 0.2}, "per_instance": 100}},
    timeline=[
        {
            "every": {"distribution": "exponential", "mean": "40m"},
            "do": "fail_instances",
            "count": 1,
        },
        {"at": "1h", "do": "zone_outage", "zone": "each", "for": "10m"},
    ],
    expect=[{"always": "in_service >= 4", "probability": 0.5}, {"finally": "cost < 1.21"}],
)
VARY = ["--vary", "groups.web.desired_capacity=6,9"]
STUDIES = [(["run"], 1), (["test"], 1), (["compare", *VARY], 0)]


class Threads(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("s.json", STORMY)

    def shards(self, *study, count=3):
        return [
            self.write(
                f"{number}.out", self.fleetsim(*study, "--shard", f"{number}/{count}").stdout
            )
            for number in range(1, count + 1)
        ]

    def test_any_number_of_threads(self):
        for study, status in [*STUDIES, (["optimize", *VARY], 1)]:
            with self.subTest(study):
                outputs = {
                    self.fleetsim(
                        *study,
                        "s.json",
                        "--runs",
                        20,
                        "--format",
                        "json",
                        "--jobs",
                        jobs,
                        status=status,
                    ).stdout
                    for jobs in (1, 2, 7)
                }
                self.assertEqual(len(outputs), 1)

    def test_merged_equals_unsharded(self):
        for study, status in STUDIES:
            whole = [*study, "s.json", "--runs", 11]
            parts = self.shards(*whole, count=4)[::-1]
            for form in ("text", "json", "markdown"):
                with self.subTest((study, form)):
                    self.assertEqual(
                        self.fleetsim("merge", *parts, "--format", form, status=status).stdout,
                        self.fleetsim(*whole, "--format", form, status=status).stdout,
                    )

    def test_shards_that_do_not_add_up(self):
        study = ["run", "s.json", "--runs", 6]
        one, two, three = self.shards(*study)
        for number, other in enumerate(
            [["--seed", 2], ["--set", "duration=3h"], ["--metric", "1"]]
        ):
            foreign = self.write(
                f"foreign{number}", self.fleetsim(*study, *other, "--shard", "3/3").stdout
            )
            self.assertIn(
                "another study", self.fleetsim("merge", one, two, foreign, status=2).stderr
            )
        for files, said in [
            ([one, three], "missing shard 2 of 3"),
            ([one, two, three, two], "both shard 2/3"),
            ([one, two, "s.json"], "not a shard"),
            ([one, two, self.write("cut", self.read(three)[:-99])], "cut short"),
            (
                [one, two, self.write("edited", self.read(three).replace("false", "true"))],
                "changed",
            ),
        ]:
            with self.subTest(said):
                self.assertIn(said, self.fleetsim("merge", *files, status=2).stderr)

    def test_interrupt_prints_what_is_finished(self):
        self.write("s.json", {**STORMY, "duration": "2d"})
        command = [
            BUILD / "fleetsim",
            "run",
            "s.json",
            "--runs",
            "100000",
            "--format",
            "json",
            "--events",
            "log",
        ]
        for patience in (0.5, 2, 8):
            with subprocess.Popen(
                command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as process:
                with self.assertRaises(subprocess.TimeoutExpired):
                    process.wait(patience)
                process.send_signal(signal.SIGINT)
                out = process.stdout.read()
            if out:
                break
        result = json.loads(out)
        self.assertEqual((process.returncode, result["partial"]), (130, True))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["s.json"])
        whole = self.result("run", "s.json", "--runs", result["runs"], status=1)
        self.assertEqual(result["metrics"], whole["metrics"])


if __name__ == "__main__":
    unittest.main()
