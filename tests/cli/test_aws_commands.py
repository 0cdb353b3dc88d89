"""Every command but `drill` and `import` on AWS scenarios."""

import json
import unittest

from aws_groups import (ALIBABA_WORDS, BEHIND_BALANCER, LOAD, aws_scenario, mixed,
                        watched_refresh)
from harness import CommandTest

BASE = "groups.web.mixed_instances_policy.instances_distribution.on_demand_base_capacity"
OUTAGE = {"at": "10m", "do": "zone_outage", "zone": "a", "for": "30m"}
RECLAIM = {"at": "10m", "do": "spot_reclaim", "percent": 100, "stock_out_for": "30m"}
WARM_POOL = {"warm_pool": {"min_size": 2, "max_group_prepared_capacity": 8}}
GROW = {"at": "30m", "do": "set", "desired_capacity": 8}
TRACKING = {"policy_type": "TargetTrackingScaling", "target_tracking_configuration": {
    "target_value": 50, "predefined_metric_specification": {
        "predefined_metric_type": "ASGAverageCPUUtilization"}}}


def refresh(**preferences):
    return {"at": "10m", "do": "start_refresh", "image_id": "new", "preferences": preferences}


def bad_apply():
    return aws_scenario(watched_refresh(), cloud={"images": {"new": {"error_rate": 0.2}}},
                        timeline=[{"at": "10m", "do": "set", "launch_template": {"version": "2"}}])


class AwsCommandTest(CommandTest):
    def output(self, command, scenario, *arguments, **options):
        done = self.fleetsim(command, self.write("s.json", scenario), *arguments, **options)
        self.assertNotRegex(done.stdout + done.stderr, ALIBABA_WORDS)
        return done.stdout


class Explain(AwsCommandTest):
    def assert_says(self, scenario, arguments, text, *settings):
        """Some step has the text, and its question cites the settings."""
        output = self.output("explain", scenario, *arguments, "--format", "json")
        for answer in json.loads(output)["answers"]:
            steps = answer["reasons"] + answer["steps"]
            cited = {setting for step in steps for setting in step["settings"]}
            if any(text in step["text"] for step in steps) and cited >= set(settings):
                return
        self.fail(f"no answer has {text!r} with {settings}: {output}")

    def assert_at(self, scenario, time, text, *settings):
        self.assert_says(scenario, ["--at", time], text, *settings)

    def test_a_dead_instance_waits_for_the_next_check(self):
        self.assert_at(aws_scenario(timeline=[OUTAGE]), "10m10s",
                       "2 instances are serving nothing, and not yet removed",
                       "assumptions.health_check_interval=2m")

    def test_balanced_only_launches_nowhere_else(self):
        strict = {"capacity_distribution_strategy": "balanced-only"}
        self.assert_at(aws_scenario({"availability_zone_distribution": strict}, timeline=[OUTAGE]),
                       "20m", "launches nowhere else",
                       "capacity_distribution_strategy=balanced-only")

    def test_spot_has_no_fallback(self):
        self.assert_at(aws_scenario(mixed(base=2), timeline=[RECLAIM]), "20m", "out of stock",
                       "on_demand_base_capacity=2", "on_demand_percentage_above_base_capacity=0")

    def test_the_ec2_check_misses_a_broken_image_and_the_elb_check_waits_out_its_grace(self):
        fields = {"cloud": {"images": {"new": {"broken_rate": 1}}}, "timeline": [refresh()]}
        self.assert_at(aws_scenario(**fields), "1h", "the health check cannot see",
                       "health_check_type=EC2")
        self.assert_at(
            aws_scenario({**BEHIND_BALANCER, "health_check_grace_period": 600}, **fields), "15m",
            "within the health check's grace period", "health_check_grace_period=600")

    def test_an_application_that_is_starting(self):
        self.assert_at(aws_scenario(cloud={"ready_time": "5m"}, timeline=[GROW]), "33m",
                       "2 instances are InService, but the application has yet to start",
                       "cloud.ready_time=5m")

    def test_a_warm_start_is_no_boot(self):
        scenario = aws_scenario(WARM_POOL, timeline=[GROW])
        self.assert_at(scenario, "20m", "2 instances are in the warm pool", "warm_pool.min_size=2")
        self.assert_at(scenario, "30m10s", "2 instances are starting from the warm pool",
                       "assumptions.warm_start_time=30s")
        self.assert_says(scenario, ["--instance", "web-7"], "is started from the warm pool",
                         "desired_capacity=8", "assumptions.warm_start_time=30s")

    def test_standby_is_outside_the_desired_capacity(self):
        scenario = aws_scenario(timeline=[{"at": "10m", "do": "enter_standby", "count": 1}])
        self.assert_at(scenario, "20m", "1 instance is on standby, outside the desired capacity",
                       "desired_capacity=5")

    def test_each_wait_of_a_refresh(self):
        # Two batches of three, each with 90 s of boot and 60 s of warm-up, and a pause in between.
        scenario = aws_scenario(timeline=[refresh(
            min_healthy_percentage=50, instance_warmup=60, checkpoint_percentages=[50, 100],
            checkpoint_delay=600, bake_time=300)])
        self.assert_at(scenario, "12m", "3 instances are in service, but not ready",
                       "instance_warmup=60")
        self.assert_at(scenario, "15m", "pauses at its 50% checkpoint until 22m30s",
                       "checkpoint_percentages=50,100", "checkpoint_delay=600")
        self.assert_at(scenario, "26m", "bakes until 30m", "bake_time=300")

    def test_protected_instances_hold_a_refresh_and_then_fail_it(self):
        scenario = aws_scenario({"protected_instances": ["web-1"]}, timeline=[refresh()])
        self.assert_at(scenario, "1h", "are protected or on standby",
                       "scale_in_protected_instances=Wait")
        self.assert_at(scenario, "2h", "had been protected or on standby for an hour")

    def test_an_alarm_fails_the_refresh_that_an_apply_starts(self):
        self.assert_at(bad_apply(), "1h", "the alarm errors went off; a rollback redeploys",
                       "alarms.errors.threshold=50", "auto_rollback=true")

    def test_a_rebalance_waits_for_a_refresh(self):
        slow = {**refresh(checkpoint_percentages=[10, 100]), "at": "30m"}
        self.assert_at(aws_scenario(timeline=[OUTAGE, slow]), "50m",
                       "no rebalance starts until the refresh has ended")

    def test_a_policy_sees_a_spike_late_without_detailed_monitoring(self):
        scenario = aws_scenario(
            {"load": {**LOAD, "demand": [["0s", 300], ["30m", 900]]},
             "policies": {"cpu": TRACKING}})
        self.assert_at(scenario, "31m", "no policy has asked for more yet",
                       "monitoring.enabled=false", "policies.cpu.target_value=50")

    def test_a_failed_expectation_is_traced_to_its_fault(self):
        scenario = aws_scenario(timeline=[OUTAGE],
                                expect=[{"name": "five", "always": "in_service >= 5"}])
        self.assert_says(scenario, ["--expect", "five"], "zone a goes down", "timeline[0]")

    def test_many_small_failures_outweigh_one_large_one(self):
        # A dead instance is sent requests for 45 s. The outage takes 2 instances, once. The 6 that
        # are launched later, one at a time, each crash on their own, and so do their replacements.
        scenario = aws_scenario(
            {**BEHIND_BALANCER, "load": LOAD}, duration="6h",
            cloud={"images": {"new": {"crash_after": "1h"}}},
            timeline=[OUTAGE, {**refresh(instance_warmup=300), "at": "1h"}],
            expect=[{"name": "slo", "finally": "availability >= 0.9999"}])
        output = self.output("explain", scenario, "--expect", "slo")
        self.assertIn("cloud.images.new.crash_after=1h", output)
        self.assertNotIn("goes down", output)

    def test_a_dead_instance_is_sent_requests_until_its_target_group_notices(self):
        group = {"load": LOAD, "target_groups": {"web": {"health_check": {"interval": 10}}}}
        self.assert_at(aws_scenario(group, timeline=[OUTAGE]), "10m5s", "still sends",
                       "health_check.interval=10", "health_check.unhealthy_threshold=2")
        group["load"] = {**LOAD, "balancer": {"eject_after": "1m"}}
        self.assert_at(aws_scenario(group, timeline=[OUTAGE]), "10m5s", "still sends",
                       "load.balancer.eject_after=1m")

    def test_tracking_cannot_ask_for_more_than_a_short_group_wants(self):
        # The base of 2 is left, and reads 100% against a target of 50%.
        group = {**mixed(base=2), "load": LOAD, "policies": {"cpu": TRACKING}}
        self.assert_at(aws_scenario(group, timeline=[RECLAIM]), "35m",
                       "it can ask for 4, which is no more than the 6 wanted already",
                       "policies.cpu.target_value=50")

    def test_a_batch_that_cannot_launch_accounts_for_its_part_of_a_shortfall(self):
        sold_out = {"at": "5m", "do": "stock_out", "for": "1h"}
        self.assert_at(aws_scenario(timeline=[sold_out, refresh(min_healthy_percentage=50)]), "20m",
                       "a capacity of 3 is set aside for replacements")


class KeyMoments(AwsCommandTest):
    def test_only_terraforms_rollback_is_said_to_redeploy(self):
        scenario = bad_apply()
        output = " ".join(self.output("run", scenario).split())
        for place in (r"RollbackSuccessful after \w+, at 0%", "is RollbackSuccessful, at 0%"):
            self.assertRegex(output, place + ", but the rollback redeploys the new version")
        block = scenario["groups"]["web"].pop("instance_refresh")
        scenario["timeline"] = [refresh(**block["preferences"])]
        output = self.output("run", scenario)
        self.assertIn("RollbackSuccessful", output)
        self.assertNotIn("redeploys", output)

    def test_a_replacement_that_outlasts_the_notice_is_not_ahead_of_the_reclaim(self):
        group = {**mixed(), "capacity_rebalance": True, "default_instance_warmup": 300}
        scenario = aws_scenario(group, timeline=[{"at": "10m", "do": "spot_reclaim", "count": 2}])
        self.assertRegex(self.output("run", scenario),
                         "16m30s +2 instances launched or retired since the warning of a reclaim")

    def test_an_apply_starts_a_refresh_that_an_alarm_fails(self):
        self.assertRegex(self.output("run", bad_apply()),
                         r"(?s)10m +the refresh is under way.*alarm errors fires at a reading of "
                         r"[\d,.]+, which fails the refresh\n[^\n]*RollbackInProgress")

    def test_a_single_checkpoint_ends_the_refresh_and_is_no_pause(self):
        output = self.output("run", aws_scenario(timeline=[refresh(checkpoint_percentages=[50])]))
        self.assertIn("and ending at 50%", output)
        self.assertNotIn("paus", output)

    def test_a_suspended_schedule_is_skipped(self):
        scenario = aws_scenario({"schedules": {"up": {"start_time": "20m", "desired_capacity": 9}},
                                 "suspended_processes": ["ScheduledActions"]})
        self.assertRegex(self.output("run", scenario), "20m +scheduled action up is skipped")

    def test_the_page_charts_the_warm_pool(self):
        for group in (WARM_POOL, {}):
            self.output("run", aws_scenario(group, timeline=[GROW]), "--html", "page.html")
            page = self.read("page.html")
            self.assertEqual("Warm pool, instances" in page, bool(group))
            self.assertNotRegex(page, ALIBABA_WORDS)


class Studies(AwsCommandTest):
    def setUp(self):
        super().setUp()
        self.spot = aws_scenario(mixed(), runs=4, timeline=[RECLAIM],
                                 expect=[{"always": "in_service >= 3"}])

    def test_optimize_finds_the_least_base_that_outlasts_a_reclaim(self):
        self.assertRegex(self.output("optimize", self.spot, "--vary", BASE + "=0..6"),
                         r"Setting +\S+on_demand_base_capacity=3\n")

    def test_compare_judges_each_variant(self):
        self.assertRegex(self.output("compare", self.spot, "--vary", BASE + "=2,3"),
                         r"capacity=2 .*FAIL.*\n.*capacity=3 .*PASS")

    def test_shards_merge_into_what_one_machine_prints(self):
        whole = self.output("run", self.spot, "--format", "json", status=1)
        shards = [self.write(f"{part}.shard", self.output("run", self.spot, "--shard", f"{part}/2"))
                  for part in (1, 2)]
        merged = self.fleetsim("merge", *shards, "--format", "json", status=1)
        self.assertEqual(merged.stdout, whole)

    def test_the_time_between_health_checks_can_decide_a_verdict(self):
        # The check at 10m30s and one boot make it whole at 12m.
        scenario = aws_scenario(timeline=[OUTAGE],
                                expect=[{"at": "12m", "that": "in_service == 6"}])
        self.assertRegex(self.output("test", scenario, "--vary-assumptions"),
                         r"FLIPS .* fails if health_check_interval is 4m, not 2m \(AWS-HLT-2\)")

    def test_a_hunt_finds_that_a_mixed_group_buys_spot(self):
        scenario = aws_scenario(mixed(base=3), expect=[{"always": "in_service >= 4"}])
        self.assertIn("a reclaim hits 3 spot instances",
                      self.output("hunt", scenario, "--kinds", "spot_reclaim", "--faults", 1,
                                  "--zones", 3, status=1))

    def test_a_hunt_that_finds_nothing_says_how_to_search_wider(self):
        scenario = aws_scenario(mixed(), expect=[{"always": "in_service >= 1"}])
        arguments = ("--kinds", "spot_reclaim", "--faults", 1, "--budget", 50)
        self.assertRegex(self.output("hunt", scenario, *arguments), r"--zones\s+3")
        self.output("hunt", scenario, *arguments, "--zones", 3, status=1)

    def test_a_hunted_release_has_the_groups_pace_and_is_saved_with_it(self):
        # At the default pace only one instance is out at a time, and nothing would break.
        group = {"load": LOAD, "instance_refresh": {"preferences": {"min_healthy_percentage": 50}}}
        scenario = aws_scenario(group, expect=[{"always": "in_service >= 4"}])
        self.output("hunt", scenario, "--kinds", "bad_release", "--out", "found.json", status=1)
        self.assertIn("image_id", json.loads(self.read("found.json"))["timeline"][0])
        self.assertIn("got 3", self.fleetsim("test", "found.json", status=1).stdout)


if __name__ == "__main__":
    unittest.main()
