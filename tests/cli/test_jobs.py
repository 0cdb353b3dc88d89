"""Jobs, as every command shows them, and the files that list them."""

import json
import unittest

from drills import row
from harness import CommandTest, small_scenario

# On ten instances, a tenth of these start every 10 minutes.
BATCH = {"batches": [{"at": "0s", "count": 100}], "duration": "10m"}


def workers(jobs, instances=10, **fields):
    return small_scenario({"desired_capacity": instances, "jobs": jobs}, **fields)


class Reports(CommandTest):
    def test_the_summary_leads_with_the_jobs(self):
        self.write("s.json", workers(BATCH))
        summary = self.fleetsim("run", "s.json", "--html", "r.html").stdout.split("\n\n")[1]
        # Ten instances at 0.10 for two hours.
        self.assertRegex(summary, r"^Jobs done +100 of 100; the bill comes to 0.02 a job\n"
                                  r"Mean wait +45m to first start; up to 90 waiting")
        self.assertIn('"Age of the oldest waiting job"', self.read("r.html"))

    def test_the_mean_wait_counts_jobs_that_are_back_in_the_queue(self):
        # Of four jobs on two instances, two wait 20m. They are interrupted, and never start again.
        jobs = {"batches": [{"at": "0s", "count": 4}], "duration": "20m"}
        faults = [{"at": "30m", "do": "stock_out"},
                  {"at": "30m", "do": "fail_instances", "count": 2}]
        report = self.fleetsim("run", self.write("s.json", workers(jobs, 2, timeline=faults)))
        self.assertRegex(report.stdout, "Mean wait +10m to first start")

    def test_the_log_has_the_work_that_a_dead_instance_loses(self):
        failure = {"at": "14m", "do": "fail_instances", "count": 1}
        self.write("s.json", workers(BATCH, timeline=[failure]))
        log = self.fleetsim("run", "s.json", "--events", "-").stdout
        events = map(json.loads, log.splitlines())
        self.assertEqual([(event["t"], event["count"], event["lost_work_s"])
                          for event in events if event["event"] == "jobs_interrupted"],
                         [(840, 1, 240)])

    def test_optimize_finds_the_fleet_that_is_done_in_time(self):
        self.write("s.json", workers(BATCH, expect=[{"at": "50m", "that": "jobs_done == 100"}]))
        result = self.result("optimize", "s.json", "--vary", "groups.web.desired_capacity=10..30")
        self.assertEqual(result["best"]["settings"], {"groups.web.desired_capacity": 20})

    def test_explain_says_why_they_wait(self):
        self.write("s.json", workers(BATCH))
        report = self.fleetsim("explain", "s.json", "--at", "25m").stdout
        self.assertIn("70 jobs are waiting, and the oldest came 25m ago", report)
        self.assertIn("10 slots, with 10 in use", report)

    def test_a_drill_counts_the_jobs_that_a_zone_takes_with_it(self):
        self.write("s.json", workers({**BATCH, "duration": "7m"}, 9))
        result = self.result("drill", "s.json")
        self.assertEqual(row(result, "zone-loss", "a")["after"]["jobs_restarted"], 3)

    def test_a_drill_strikes_while_the_jobs_run(self):
        for jobs in ({"batches": [{"at": "1m", "count": 3}, {"at": "1h", "count": 9}]},
                     {"arrivals": [["0s", 0], ["1h", 0.1]]}):
            self.write("s.json", workers({**jobs, "duration": "3h"}, 9))
            side = row(self.result("drill", "s.json"), "zone-loss", "a")["after"]
            self.assertEqual((side["struck_at_s"], side["jobs_restarted"]), (70 * 60, 3))


class Traces(CommandTest):
    def totals(self, content, trace="jobs.csv", **jobs):
        self.write("jobs.csv", content)
        self.write("s.json", workers({"trace": trace, **jobs}, 1))
        metrics = self.result("run", "s.json", "--strict")["metrics"]
        return metrics["jobs_done"]["final"], metrics["job_wait_seconds"]["final"]

    def test_each_way_of_saving_gives_the_same_jobs(self):
        # One instance: the second job waits from 1m to 10m, and the third from 2m to 15m.
        for content in (
            "time,duration\n0,600\n60,300\n120,60\n",
            "time,duration\n2m,1m\n0s,10m\n1m,5m\n",
            "\ufeffCreated At;Runtime (min)\r\n2026-03-02 09:00:00;10\r\n\r\n"
            "2026-03-02 09:01:00;5\r\n2026-03-02 09:02:00;1\r\n",
            "timestamp\tqueue_duration\tduration_ms\n1772442000\t3\t600000\n"
            "1772442060\t4\t300000\n1772442120\t5\t60000\n",
            json.dumps([{"time": at, "duration": length}
                        for at, length in ((0, 600), (60, 300), (120, 60))]),
        ):
            with self.subTest(content):
                self.assertEqual(self.totals(content), (3, 9 * 60 + 13 * 60))

    def test_the_scenario_gives_the_durations_that_the_file_lacks(self):
        self.assertEqual(self.totals("time,duration\n0,\n60,5\n", duration="10m"), (2, 540))

    def test_a_column_under_another_name_is_pointed_out_and_may_hold_ends(self):
        table = ("started_at,finished_at\n2026-03-02 09:00,2026-03-02 09:10\n"
                 "2026-03-02 09:01,2026-03-02 09:06\n")
        trace = {"file": "jobs.csv", "time_column": "started_at"}
        self.assertEqual(self.totals(table, {**trace, "duration_column": "finished_at"}), (2, 540))
        self.write("s.json", workers({"trace": trace, "duration": "1m"}))
        self.assertIn("not even `finished_at`", self.fleetsim("run", "s.json").stderr)

    def test_an_end_may_be_a_unix_time_but_not_a_bare_time_of_day(self):
        trace = {"file": "jobs.csv", "time_column": "time", "duration_column": "end"}
        table = "time,end\n1772442000,1772442600\n1772442060,1772442360\n"
        self.assertEqual(self.totals(table, trace), (2, 540))
        self.write("jobs.csv", "time,end\n09:00:00,09:10:00\n")
        self.assertIn("could be a duration", self.fleetsim("run", "s.json", status=2).stderr)

    def test_a_duration_with_one_colon_needs_its_unit(self):
        table = "time,duration\n0,12:30\n0,1:00:00\n"
        self.assertEqual(self.totals(table, {"file": "jobs.csv", "duration_unit": "m"}), (2, 750))
        self.write("s.json", workers({"trace": "jobs.csv"}))
        self.assertIn("could be hours and minutes", self.fleetsim("run", "s.json", status=2).stderr)

    def test_a_bad_duration_is_refused_with_its_place(self):
        self.write("jobs.csv", "time,duration\n0,600\n60,-5\n")
        self.write("s.json", workers({"trace": "jobs.csv"}))
        self.assertRegex(self.fleetsim("run", "s.json", status=2).stderr, r"jobs.csv:3:4: error")


if __name__ == "__main__":
    unittest.main()
