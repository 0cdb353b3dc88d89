"""A run that a program has stepped, as the commands see it afterwards."""

import json
import unittest

from harness import ROOT, CommandTest


class SteppedRun(CommandTest):
    def test_its_actions_replay_it(self):
        scenario = ROOT / "scenarios/zone-outage.json"
        stepped = self.fleetsim(scenario, program="fleetsim-operator")
        # Zone b fails at 30m, the operator acts at 40m, and a boot takes 90 s. Until then 8
        # instances serve 800 of 1,000 requests a second.
        dropped = 200 * (600 + 90)
        self.assertEqual(stepped.stderr, f"Dropped requests: {dropped}\n")
        actions = json.loads(stepped.stdout)
        self.assertEqual(actions, {
            "timeline": [{"at": 2400, "do": "set", "balance_mode": "BalancedBestEffort"}]})
        result = self.result("run", scenario, "--with", self.write("actions.json", actions))
        self.assertAlmostEqual(result["metrics"]["unserved"]["final"], dropped)


if __name__ == "__main__":
    unittest.main()
