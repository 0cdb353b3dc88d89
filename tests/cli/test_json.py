"""What the JSON of every command has in common."""

import json
import unittest

from harness import ROOT, CommandTest, small_scenario

SPOT = {"configurations": {"v1": {"instance_types": ["t"], "spot_strategy": "SpotAsPriceGo"}}}


class Json(CommandTest):
    def test_every_command_gives_the_version(self):
        self.write("s.json", small_scenario(expect=[{"always": "total >= 0"}]))
        self.write("shard", self.fleetsim("test", "s.json", "--shard", "1/1").stdout)
        vary = ["--vary", "groups.web.max_size=8,9"]
        for command in (["run", "s.json"], ["test", "s.json"], ["check", "s.json"],
                        ["compare", "s.json", *vary], ["optimize", "s.json", *vary],
                        ["hunt", "s.json", "--budget", 5], ["explain", "s.json"],
                        ["drill", "s.json"], ["merge", "shard"],
                        ["import", ROOT / "examples/drill/plan.json"]):
            with self.subTest(command[0]):
                self.assertEqual(self.result(*command)["version"], 1)

    def test_what_was_not_given_is_null(self):
        self.write("s.json", small_scenario(expect=[{"always": "total >= 0"}]))
        result = self.result("run", "s.json")
        self.assertEqual((result["currency"], result["expectations"][0]["name"]), (None, None))
        self.assertIsNone(self.result("drill", "s.json")["currency"])

    def test_the_log_has_a_version_and_gives_each_cause_as_why(self):
        reclaim = {"at": "10m", "do": "spot_reclaim", "count": 1, "stock_out_for": "20m"}
        self.write("s.json", small_scenario(SPOT, timeline=[reclaim]))
        log = self.fleetsim("run", "s.json", "--events", "-").stdout
        lines = [json.loads(line) for line in log.splitlines()]
        self.assertEqual(lines[0]["version"], 1)
        self.assertEqual({line["event"]: line["why"] for line in lines if "why" in line},
                         {"spot_notice": "action", "launch_failed": "stock"})


if __name__ == "__main__":
    unittest.main()
