"""Imports self-made output of `aws ... describe-*` (AWS-TF-11)."""

import unittest

from aws_infrastructure import (
    LAUNCHING, SUBNETS, TARGET_ARN, ZONES, live_group, live_groups, live_instance, live_versions,
    policy_arn)
from infrastructure import InfrastructureTest, final

VERSIONS = live_versions("ami-1")


class ResponseTest(InfrastructureTest):
    def web(self, *contents):
        return self.imported(*contents)["groups"]["web"]


class Groups(ResponseTest):
    def test_a_group_at_the_apis_defaults_draws_no_warning(self):
        groups = live_groups(AutoScalingGroupARN="arn", CreatedTime="2026-01-01T00:00:00Z",
                             SuspendedProcesses=[{"ProcessName": "AZRebalance"}],
                             NewInstancesProtectedFromScaleIn=True, DefaultInstanceWarmup=0,
                             AvailabilityZoneIds=["use1-az1"], InstanceLifecyclePolicy={
                                 "RetentionTriggers": {"TerminateHookAbandon": "terminate"}})
        self.assertEqual(self.said(groups, VERSIONS), "")
        self.assertEqual(self.web(groups, VERSIONS), {
            "min_size": 0, "max_size": 20, "desired_capacity": 3, "zones": ZONES,
            "protect_from_scale_in": True, "default_instance_warmup": 0,
            "suspended_processes": ["AZRebalance"],
            "launch_template": {"id": "lt-1", "version": "$Default"}})

    def test_a_group_alone_takes_its_zones_and_type_from_itself(self):
        groups = live_groups(VPCZoneIdentifier=",".join(SUBNETS),
                             Instances=[live_instance(1, InstanceType="c5.large")])
        scenario = self.imported(groups)
        self.assertEqual([each["zone"] for each in scenario["cloud"]["subnets"].values()], ZONES)
        self.assertEqual(scenario["launch_templates"]["lt-1"]["versions"]["1"],
                         {"instance_type": "c5.large"})
        self.assertEqual(final(self.over("run", groups), "in_service"), 3)

    def test_an_omitted_percentage_keeps_the_apis_default(self):
        policy = {"InstancesDistribution": {"OnDemandBaseCapacity": 1}, "LaunchTemplate": {
            "LaunchTemplateSpecification": {"LaunchTemplateName": "app"}}}
        web = self.web(live_groups(LaunchTemplate=None, MixedInstancesPolicy=policy), VERSIONS)
        self.assertEqual(web["mixed_instances_policy"], {
            "launch_template": {"launch_template_specification": {"id": "lt-1"}},
            "instances_distribution": {"on_demand_base_capacity": 1}})

    def test_a_launch_configuration(self):
        configurations = {"LaunchConfigurations": [{
            "LaunchConfigurationName": "v1", "ImageId": "ami-1", "InstanceType": "c5.large",
            "SpotPrice": "0.05", "InstanceMonitoring": {"Enabled": False}, "UserData": "aHVu"}]}
        groups = live_groups(LaunchTemplate=None, LaunchConfigurationName="v1")
        self.assertEqual(self.imported(groups, configurations)["launch_configurations"], {"v1": {
            "instance_type": "c5.large", "image_id": "ami-1", "spot_price": 0.05,
            "enable_monitoring": False}})

    def test_a_next_token_marks_a_partial_list_until_its_last_page_is_given(self):
        first = {**live_groups(), "NextToken": "more"}
        last = {"AutoScalingGroups": [live_group(AutoScalingGroupName="api")]}
        self.assertIn("truncated-page", self.said(first, VERSIONS))
        self.assertEqual(self.said(first, last, VERSIONS), "")

    def test_a_list_that_a_query_has_reshaped_is_refused(self):
        names = self.files({"AutoScalingGroups": ["web"]})
        self.assertIn("list of objects", self.fleetsim("import", *names, status=2).stderr)


class Instances(ResponseTest):
    def test_states_and_versions(self):
        fields = [{}, {"version": "1"}, {"HealthStatus": "UNHEALTHY"},
                  {"ProtectedFromScaleIn": True}, {"LifecycleState": "Standby"},
                  {"LifecycleState": "Pending:Wait"}, {"LifecycleState": "Terminating:Wait"}]
        instances = {"AutoScalingInstances": [
            live_instance(number, **{"version": "2", **each}, AutoScalingGroupName="web")
            for number, each in enumerate(fields)]}
        files = (live_groups(Instances=[live_instance(0, version="2")]), instances,
                 live_versions("ami-1", "ami-2"))
        self.assertEqual([(each.get("state"), each.get("configuration"), each["count"])
                          for each in self.web(*files)["instances"]],
                         [(None, None, 1), (None, "lt-1:1", 1), ("Unhealthy", None, 1),
                          ("Protected", None, 1), ("Standby", None, 1), ("Pending", None, 1)])
        self.over("run", *files)

    def test_an_unprotected_instance_of_a_protecting_group_stays_so(self):
        groups = live_groups(NewInstancesProtectedFromScaleIn=True, Instances=[live_instance(1)])
        self.assertEqual(self.web(groups, VERSIONS)["instances"][0]["state"], "InService")

    def test_an_instance_keeps_the_weight_of_a_type_that_has_left_the_overrides(self):
        policy = {"LaunchTemplate": {
            "LaunchTemplateSpecification": {"LaunchTemplateId": "lt-1", "Version": "2"},
            "Overrides": [{"InstanceType": "m6i.large", "WeightedCapacity": "2"}]}}
        groups = live_groups(
            LaunchTemplate=None, MixedInstancesPolicy=policy, DesiredCapacity=12, Instances=[
                live_instance(1, ZONES[0], "2", InstanceType="c5.4xlarge", WeightedCapacity="8"),
                live_instance(2, ZONES[1], "2", WeightedCapacity="2"),
                live_instance(3, ZONES[2], "1", WeightedCapacity="2")])
        # 8, 2 and 2 make the 12, so nothing is launched.
        files = (groups, live_versions("ami-1", "ami-2"))
        self.assertEqual([each.get("weighted_capacity") for each in self.web(*files)["instances"]],
                         [8, None, 2])
        self.over("run", *files, {"expect": [{"always": "in_service == 3"}]})

    def test_the_output_for_a_group_without_a_warm_pool_adds_nothing(self):
        self.assertEqual(self.imported(live_groups(), VERSIONS, {"Instances": []}),
                         self.imported(live_groups(), VERSIONS))
        self.over("run", live_groups(), {"Instances": []})
        self.fleetsim("import", *self.files(live_groups(), {"Instances": [live_instance(1)]}),
                      status=2)

    def test_a_warm_pool_that_is_being_deleted_is_left_out(self):
        pool = {"WarmPoolConfiguration": {"MinSize": 1, "Status": "PendingDelete"}}
        self.assertNotIn("warm_pool", self.web(live_groups(**pool), VERSIONS))
        self.assertNotIn("warm_pool", self.web(live_groups(), VERSIONS, {**pool, "Instances": []}))

    def test_a_warm_pool_belongs_to_the_only_group_that_could_have_it(self):
        pool = {"WarmPoolConfiguration": {"MinSize": 1, "PoolState": "Hibernated"},
                "Instances": [live_instance(9, LifecycleState="Warmed:Hibernated")]}
        web = live_group(Instances=[live_instance(1)])
        imported = self.web({"AutoScalingGroups": [web]}, VERSIONS, pool)
        self.assertEqual(imported["warm_pool"], {"min_size": 1, "pool_state": "Hibernated"})
        self.assertEqual([each.get("state") for each in imported["instances"]], [None, "Stopped"])
        two = {"AutoScalingGroups": [web, live_group(AutoScalingGroupName="api")]}
        self.assertIn("WarmPoolConfiguration: left out", self.said(two, VERSIONS, pool))
        self.assertIn("warm_pool", self.web(two, VERSIONS, {**pool, "AutoScalingGroupName": "web"}))


class Members(ResponseTest):
    def test_a_tracking_policys_own_alarms_are_skipped(self):
        policies = {"ScalingPolicies": [{
            "AutoScalingGroupName": "web", "PolicyName": "cpu", "Enabled": True,
            "PolicyType": "TargetTrackingScaling", "TargetTrackingConfiguration": {
                "TargetValue": 40.0, "PredefinedMetricSpecification": {
                    "PredefinedMetricType": "ASGAverageCPUUtilization"}}}]}
        alarms = {"MetricAlarms": [{"AlarmName": "TargetTracking-web-AlarmHigh-1",
                                    "AlarmActions": [policy_arn("cpu")]}]}
        files = (live_groups(), VERSIONS, policies, alarms)
        self.assertEqual(self.said(*files), "")
        self.assertEqual(list(self.web(*files)["policies"]), ["cpu"])
        self.assertNotIn("alarms", self.web(*files))

    def test_a_predictive_policy(self):
        policies = {"ScalingPolicies": [{
            "AutoScalingGroupName": "web", "PolicyName": "ahead", "PolicyType": "PredictiveScaling",
            "PredictiveScalingConfiguration": {"Mode": "ForecastAndScale", "MetricSpecifications": [
                {"TargetValue": 40.0, "PredefinedMetricPairSpecification": {
                    "PredefinedMetricType": "ASGCPUUtilization"}}]}}]}
        block = self.web(live_groups(), VERSIONS, policies)["policies"]["ahead"]
        self.assertEqual(block["predictive_scaling_configuration"]["mode"], "ForecastAndScale")
        self.over("run", live_groups(), VERSIONS, policies)

    def test_a_scheduled_action_sets_the_calendar_and_keeps_the_sizes_that_it_omits(self):
        actions = {"ScheduledUpdateGroupActions": [{
            "AutoScalingGroupName": "web", "ScheduledActionName": "sale", "DesiredCapacity": 8,
            "StartTime": "2027-03-01T09:00:00+00:00", "Time": "2027-03-01T09:00:00+00:00"}]}
        self.assertEqual(self.said(live_groups(), VERSIONS, actions), "")
        self.assertEqual(final(self.over("run", live_groups(), VERSIONS, actions), "in_service"), 8)

    def test_a_target_group_with_its_attributes(self):
        targets = {"TargetGroups": [{
            "TargetGroupArn": TARGET_ARN, "TargetGroupName": "front", "Protocol": "HTTP",
            "HealthCheckIntervalSeconds": 10, "UnhealthyThresholdCount": 4}]}
        attributes = {"Attributes": [{"Key": key, "Value": value} for key, value in {
            "deregistration_delay.timeout_seconds": "20", "slow_start.duration_seconds": "60",
            "load_balancing.cross_zone.enabled": "false", "stickiness.enabled": "false",
            "target_group_health.dns_failover.minimum_healthy_targets.count": "2"}.items()]}
        files = (live_groups(TargetGroupARNs=[TARGET_ARN]), VERSIONS, targets, attributes)
        self.assertEqual(self.said(*files), "")
        self.assertEqual(self.web(*files)["target_groups"], {"front": {
            "deregistration_delay": 20, "slow_start": 60,
            "load_balancing_cross_zone_enabled": False,
            "health_check": {"interval": 10, "unhealthy_threshold": 4},
            "target_group_health": {"dns_failover": {"minimum_healthy_targets_count": 2}}}})
        self.assertIn("Attributes: left out", self.said(live_groups(), VERSIONS, attributes))

    def test_only_an_open_refresh_is_started_anew(self):
        def files(status):
            refreshes = {"InstanceRefreshes": [{
                "InstanceRefreshId": "r-1", "AutoScalingGroupName": "web", "Status": status,
                "Preferences": {"MinHealthyPercentage": 50, "AutoRollback": True},
                "DesiredConfiguration": {
                    "LaunchTemplate": {"LaunchTemplateId": "lt-1", "Version": "2"}}}]}
            return (live_groups(LaunchTemplate={"LaunchTemplateId": "lt-1", "Version": "1"}),
                    live_versions("ami-1", "ami-2"), refreshes)
        self.assertNotIn("timeline", self.imported(*files("Successful")))
        self.over("run", *files("InProgress"),
                  {"expect": [{"finally": "in_service{image=ami-2} == 3"}]})

    def test_a_refresh_of_root_volumes_is_not_modelled(self):
        refreshes = {"InstanceRefreshes": [{
            "InstanceRefreshId": "r-1", "AutoScalingGroupName": "web", "Status": "InProgress",
            "Strategy": "ReplaceRootVolume"}]}
        self.assertRegex(self.said(live_groups(), VERSIONS, refreshes),
                         "not-modelled.*ReplaceRootVolume|ReplaceRootVolume.*not-modelled")


def activity(minute, seconds, status="Successful", cause="", **fields):
    def time(total):
        return f"2026-05-01T{total // 3600:02}:{total // 60 % 60:02}:{total % 60:02}.000000+00:00"
    return {"ActivityId": f"a-{minute}", "AutoScalingGroupName": "web", "StatusCode": status,
            "Description": "Launching a new EC2 instance: i-1", "Cause": cause,
            "StartTime": time(minute * 60), "EndTime": time(minute * 60 + seconds), **fields}


class Calibration(ResponseTest):
    def cloud(self, *activities, more=(), **fields):
        return self.imported(live_groups(**fields), VERSIONS, {"Activities": list(activities)},
                             *more)["cloud"]

    def test_only_launches_are_timed(self):
        others = [activity(number, 500, Description=text) for number, text in enumerate(
            ("Terminating EC2 instance: i-1", "Launching a new EC2 instance from warm pool: i-1",
             "Launching a new EC2 instance into warm pool: i-1"), start=2)]
        self.assertEqual(self.cloud(activity(1, 40), activity(9, 300, "InProgress"), *others)
                         ["boot_time"], "40s")

    def test_the_warm_up_is_no_part_of_the_boot(self):
        cloud = self.cloud(activity(1, 160), DefaultInstanceWarmup=120)
        self.assertEqual(cloud["boot_time"], "40s")
        policies = {"ScalingPolicies": [{
            "AutoScalingGroupName": "web", "PolicyName": "out", "PolicyType": "StepScaling",
            "AdjustmentType": "ChangeInCapacity", "EstimatedInstanceWarmup": 200,
            "StepAdjustments": [{"MetricIntervalLowerBound": 0, "ScalingAdjustment": 1}]}]}
        cause = "a monitor alarm hot in state ALARM triggered policy out changing the desired"
        self.assertEqual(self.cloud(activity(1, 240, cause=cause), activity(9, 40), more=[policies])
                         ["boot_time"], "40s")

    def test_the_warm_up_is_taken_off_all_alike_launches_or_none(self):
        def boots(*activities):
            return self.cloud(*activities, DefaultInstanceWarmup=120)["boot_time"]["samples"]
        self.assertEqual(boots(activity(1, 115), activity(5, 125), activity(9, 152)),
                         ["1m55s", "2m5s", "2m32s"])
        # Neither a failure nor a launch with another cause has a say.
        self.assertEqual(boots(activity(1, 150), activity(5, 160), activity(9, 1, "Failed"),
                               activity(12, 50, cause="an instance refresh")),
                         ["30s", "40s", "50s"])

    def test_a_hooks_wait_counts_once(self):
        hooks = {"LifecycleHooks": [{"LifecycleHookName": "setup", "AutoScalingGroupName": "web",
                                     "LifecycleTransition": LAUNCHING}]}
        expect = {"groups": {"web": {"instances": []}},
                  "expect": [{"that": "in_service == 0", "at": "199s"},
                             {"that": "in_service == 3", "at": "230s"}]}
        self.over("run", live_groups(), VERSIONS, hooks, {"Activities": [activity(1, 200)]}, expect)

    def test_the_retries_of_a_failure_count_once(self):
        failures = [activity(minute, 1, "Failed", StatusMessage=(
            f"We currently do not have sufficient capacity in the zone {zone}."))
            for minute, zone in zip((10, 11, 12), ZONES)]
        launches = [activity(minute, 40) for minute in (1, 2, 20)]
        self.assertEqual(self.cloud(*launches, *failures)["images"]["ami-1"]["failure_rate"], 0.25)

    def test_neither_a_success_nor_another_failure_ends_the_retries(self):
        def rate(*messages):
            failures = [activity(2 * number, 1, "Failed", StatusMessage=message)
                        for number, message in enumerate(messages)]
            launches = [activity(2 * number + 1, 40) for number in range(6)]
            return self.cloud(*failures, *launches)["images"]["ami-1"]["failure_rate"]
        self.assertEqual(rate(*["No capacity"] * 6), round(1 / 7, 4))
        self.assertEqual(rate(*["No capacity", "No addresses"] * 3), 2 / 8)


if __name__ == "__main__":
    unittest.main()
