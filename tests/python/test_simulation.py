"""A run that is stepped, read and acted on."""

import datetime
import unittest

import fleetsim
from support import ROOT, PackageTest, loaded


class Stepping(PackageTest):
    def test_stopping_and_reading_change_nothing(self):
        file = ROOT / "scenarios/spot-mix.json"
        simulation = fleetsim.Simulation(file, seed=5)
        for time in ("30m", 4000, datetime.timedelta(hours=2)):
            simulation.run_until(time)
            self.assertGreater(simulation.value("in_service"), 0)
        self.assertEqual(simulation.time_s, 7200)
        self.assertEqual(simulation.finish().metrics, fleetsim.run(file, seed=5, runs=1).metrics)

    def test_a_policy_that_is_due_at_a_stop_is_called_when_the_run_goes_on(self):
        times = []
        simulation = fleetsim.Simulation(loaded(500), set={"duration": "3m"},
                                         policies={"web": lambda seen: times.append(seen.time_s)})
        simulation.run_until("3m")
        self.assertEqual(times, [60, 120])
        simulation.finish()
        self.assertEqual(times, [60, 120, 180])

    def test_an_action_takes_effect_and_can_be_replayed(self):
        simulation = fleetsim.Simulation(loaded(500), seed=1)
        simulation.run_until("30m")
        self.assertTrue(simulation.act({"do": "zone_outage", "zone": "b", "for": "1h"}))
        self.assertEqual(simulation.value("in_service"), 4)
        result = simulation.finish()
        self.assertGreater(result.metrics["unserved"]["final"], 0)
        self.assertIn("zone b", str(result).lower())
        self.assertEqual(result.metrics,
                         fleetsim.run(loaded(500), seed=1, with_=simulation.actions()).metrics)

    def test_a_refusal_has_its_code(self):
        simulation = fleetsim.Simulation(loaded())
        answer = simulation.act({"do": "cancel_refresh"})
        self.assertFalse(answer)
        self.assertTrue(answer.code and answer.reason)
        self.assertFalse(simulation.finish().passed)

    def test_bad_input_leaves_it_usable(self):
        simulation = fleetsim.Simulation(loaded())
        for call, argument, message in [
                (simulation.value, "in_servce", "in_service"),
                (simulation.act, {"do": "zone_outage", "zone": "z"}, "`z`"),
                (simulation.run_until, "soon", "not a time")]:
            with self.subTest(argument), self.assertRaisesRegex(fleetsim.BadInput, message):
                call(argument)
        self.assertAlmostEqual(simulation.finish().metrics["cost"]["final"], 1.2)

    def test_a_policy_decides_once_for_each_period_though_reading_restarts_the_run(self):
        times = []
        simulation = fleetsim.Simulation(
            loaded(), policies={"web": lambda seen: times.append(seen.time_s) or 9})
        simulation.run_until("3m30s")
        self.assertEqual(simulation.value("max(desired{group=web})"), 9)
        self.assertEqual(times, [60, 120, 180])


if __name__ == "__main__":
    unittest.main()
