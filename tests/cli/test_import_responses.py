"""What the API's responses say of a running fleet, and what they leave out."""

import unittest

from infrastructure import (InfrastructureTest, existing, final, instance, kept, state_of, update)

SPOT = {"SpotStrategy": "SpotAsPriceGo"}


def groups(**fields):
    return {"ScalingGroups": {"ScalingGroup": [{
        "ScalingGroupId": "asg-1", "ScalingGroupName": "web", "MinSize": 2, "MaxSize": 50,
        "LifecycleState": "Active", "ActiveScalingConfigurationId": "asc-1",
        "VSwitchIds": {"VSwitchId": ["vsw-1"]}, **fields}]}}


def configurations(**fields):
    return {"ScalingConfigurations": [{"ScalingConfigurationId": "asc-1", "ScalingGroupId": "asg-1",
                                       "InstanceTypes": ["ecs.g7.large"], **fields}]}


def subnets(**fields):
    return {"VSwitches": {"VSwitch": [{"VSwitchId": "vsw-1", "ZoneId": "a", **fields}]}}


def fleet(count, **fields):
    return {"ScalingInstances": [instance(number, "a", **fields) for number in range(count)]}


def rule(number=1, **fields):
    return {"ScalingRuleId": f"asr-{number}", "ScalingGroupId": "asg-1",
            "AdjustmentType": "TotalCapacity", "AdjustmentValue": 9, **fields}


class ResponseTest(InfrastructureTest):
    def run_of(self, *others, web=None, source=None, flags=()):
        return self.over("run", groups(**web or {}), configurations(**source or {}), subnets(),
                         *others, flags=flags)


class ShortLists(ResponseTest):
    def cut(self, *others, **web):
        return self.warnings(self.run_of(*others, web=web), "truncated-page")

    def test_instances_are_checked_against_their_groups_totals(self):
        short, = self.cut(fleet(10), TotalCapacity=30)
        self.assertIn("only 10 of its 30 instances", short)
        self.assertIn("--pager NextToken=", short)
        self.assertIn("only 7 of its 8", self.cut(fleet(7), TotalInstanceCount=8)[0])
        self.assertEqual(self.cut(fleet(10), TotalCapacity=10), [])
        self.assertEqual(self.cut(fleet(10, WeightedCapacity=3), TotalCapacity=30), [])

    def test_beside_a_state_they_are_checked_too(self):
        state = state_of(existing({"desired_capacity": 15}))
        self.assertIn("only 10 of its 15", self.said(state, fleet(10)))
        self.assertIn("only 9 of its 12", self.said(state, fleet(9), groups(TotalCapacity=12)))

    def test_a_list_of_exactly_one_page_without_a_total_is_in_doubt(self):
        for length, total, doubts in ((10, {}, 1), (9, {}, 0), (10, {"TotalCount": 10}, 0)):
            rules = {"ScalingRules": [rule(number) for number in range(length)], **total}
            self.assertEqual(len(self.cut(rules)), doubts)

    def test_what_another_list_names_must_be_there(self):
        linked = rule(Alarms={"Alarm": [{"AlarmTaskId": "alarm-7"}]})
        self.assertIn("alarm-7", self.cut({"ScalingRules": [linked]})[0])
        result = self.run_of(fleet(2, ScalingConfigurationId="asc-9"))
        self.assertIn("asc-9", self.warnings(result, "import-guess")[0])

    def test_a_list_paged_by_token_needs_the_bare_pager(self):
        advice, = self.cut({"InstanceRefreshTasks": [], "NextToken": "more"})
        self.assertIn("Add `--pager` to", advice)

    def test_prices_without_a_currency_say_so_until_one_is_given(self):
        prices = {"SpotPrices": [{"InstanceType": "ecs.g7.large", "ZoneId": "a", "SpotPrice": 0.01,
                                  "Timestamp": "2027-01-01T00:00:00Z"}]}
        self.assertIn("no currency", self.warnings(self.run_of(prices), "import-guess")[0])
        for result in (self.run_of({**prices, "Currency": "USD"}),
                       self.run_of(prices, flags=["--set", "cloud.currency=USD"])):
            self.assertEqual(self.warnings(result, "import-guess"), [])


class RunningFleet(ResponseTest):
    def test_an_instance_without_a_spot_strategy_is_on_demand(self):
        mixed = {"ScalingInstances": [instance(number, "a", **(SPOT if number < 2 else {}))
                                      for number in range(5)]}
        prices = {"duration": "1h",
                  "cloud": {"instance_types": {"ecs.g7.large": {"price": 1, "spot_price": 0.25}}}}
        self.assertAlmostEqual(final(self.run_of(mixed, prices, source=SPOT), "cost"), 3 + 2 * 0.25)

    def test_spot_that_the_group_counts_and_the_list_lacks_is_noticed(self):
        result = self.run_of(fleet(4), web={"SpotCapacity": 3}, source=SPOT)
        self.assertIn("`SpotCapacity` is 3", self.warnings(result, "import-guess")[0])

    def test_a_group_grows_only_by_the_available_addresses(self):
        grow = {"timeline": [{"at": "1m", "do": "set", "desired_capacity": 20}]}
        tight = subnets(CidrBlock="10.0.0.0/24", AvailableIpAddressCount=3)
        for listed in ([], [fleet(5)]):
            result = self.over("run", groups(DesiredCapacity=5), configurations(), tight, *listed,
                               grow)
            self.assertEqual(final(result, "in_service"), 5 + 3)

    def test_a_plan_gets_no_more_addresses_by_asking_for_more_instances(self):
        one_zone = {"vswitch_ids": ["vsw-1"]}
        content = update(one_zone, {**one_zone, "desired_capacity": 12})
        result = self.over("run", content, subnets(AvailableIpAddressCount=1))
        self.assertEqual(final(result, "in_service"), 6 + 1)


class Policies(ResponseTest):
    def test_a_hybrid_alarm_is_idle_until_its_series_is_given(self):
        alarm = {"AlarmList": [{"Name": "queue", "ScalingGroupId": "asg-1", "MetricType": "hybrid",
                                "PromQL": "sum(jobs)", "Threshold": 5, "AlarmActions": ["asr-1"]}]}
        idle = self.run_of({"ScalingRules": [rule()]}, alarm)
        self.assertIn("hybrid-queue", self.warnings(idle, "no-metric-data")[0])
        fed = self.run_of({"ScalingRules": [rule()]}, alarm,
                          {"groups": {"web": {"metrics": {"hybrid-queue": 8}}}})
        self.assertEqual((final(idle, "in_service"), final(fed, "in_service")), (2, 9))

    def test_a_hybrid_rule_is_idle(self):
        tracking = kept("ess_scaling_rule", "jobs", {
            "id": "asr-1", "scaling_group_id": "asg-1", "target_value": 3, "metric_type": "hybrid",
            "scaling_rule_type": "TargetTrackingScalingRule", "hybrid_metrics": [{"id": "a"}]})
        result = self.over("run", state_of(existing({}, {}, tracking)))
        self.assertIn("`jobs` cannot act", self.warnings(result, "no-metric-data")[0])

    def test_one_policy_that_cannot_be_simulated_does_not_refuse_the_rest(self):
        rules = [rule(), rule(2, ScalingRuleType="FutureScalingRule"),
                 rule(3, ScalingRuleType="TargetTrackingScalingRule", TargetValue=50)]
        hooks = [{"LifecycleHookId": "ash-1", "ScalingGroupId": "asg-1",
                  "LifecycleTransition": "SCALE_OUT", "LifecycleHookStatus": "InActive"}]
        files = groups(), {"ScalingRules": rules}, {"LifecycleHooks": hooks}
        web = self.imported(*files)["groups"]["web"]
        self.assertEqual((list(web["rules"]), web.get("lifecycle_hooks")), (["asr-1"], None))
        for mention in ("FutureScalingRule", "no `metric_name`", "it is disabled"):
            self.assertIn(mention, self.said(*files))


class EveryField(ResponseTest):
    def test_classic_balancers_are_simulated_with_their_weights(self):
        attributes = {"VServerGroupAttribute": [{"VServerGroupId": "rsp-1", "Weight": 30}]}
        web = self.imported(groups(
            VServerGroups={"VServerGroup": [{"VServerGroupAttributes": attributes}]},
            LoadBalancerIds=["lb-1", "lb-2"],
            LoadBalancerConfigs=[{"LoadBalancerId": "lb-1", "Weight": 0}]))["groups"]["web"]
        self.assertEqual((web["server_groups"], web["loadbalancer_ids"]),
                         ([{"weight": 30}, {"weight": 0}], ["lb-2"]))
        attached = kept("ess_scalinggroup_vserver_groups", "web", {
            "id": "asg-1", "scaling_group_id": "asg-1",
            "vserver_groups": [{"vserver_attributes": [{"weight": 30}]}]})
        web = self.imported(existing({}, {}, attached))["groups"]["web"]
        self.assertEqual(web["server_groups"], [{"weight": 30}])

    def test_what_bears_on_scaling_and_is_not_simulated_is_named(self):
        web = {"SystemSuspended": True, "CustomPolicyARN": "acs:fc:x", "AddedNextYear": 3}
        source = {"InstanceTypeCandidateOptions": {"Enabled": True}, "DeploymentSetId": "ds-1",
                  "SpotInterruptionBehavior": "Stop", "PrivatePoolOptions.Id": "eap-1"}
        said = self.said(groups(**web), configurations(**source), subnets())
        for name in {**web, **source}:
            self.assertIn(name, said)

    def test_a_group_that_is_being_deleted_draws_a_warning(self):
        self.assertIn("it is being deleted",
                      self.said(groups(LifecycleState="Deleting"), configurations(), subnets()))

    def test_a_whole_response_at_its_defaults_draws_no_warning(self):
        counts = dict.fromkeys(("TotalCapacity", "TotalInstanceCount", "ActiveCapacity"), 2)
        web = {**counts, "RegionId": "cn-hangzhou", "VpcId": "vpc-1", "VSwitchId": "vsw-1",
               "CreationTime": "2027-01-01T00:00Z", "ModificationTime": "2027-01-02T00:00Z",
               "MonitorGroupId": "1", "SystemSuspended": False, "EnableDesiredCapacity": False,
               "GroupType": "ECS", "HealthCheckType": "ECS", "ScalingPolicy": "release",
               "HealthCheckTypes": {"HealthCheckType": ["ECS"]}, "DefaultCooldown": 300,
               "MultiAZPolicy": "PRIORITY", "AzBalance": False, "AutoRebalance": False,
               "BalanceMode": "BalancedBestEffort", "AllocationStrategy": "priority",
               "SpotAllocationStrategy": "priority", "SpotInstanceRemedy": False,
               "CapacityOptions": {"OnDemandBaseCapacity": 0, "CompensateWithOnDemand": True,
                                   "OnDemandPercentageAboveBaseCapacity": 0,
                                   "SpotAutoReplaceOnDemand": False,
                                   "PriceComparisonMode": "PricePerUnit"},
               "VServerGroups": {"VServerGroup": []}, "DBInstanceIds": {"DBInstanceId": []}}
        source = {"DataDisks": {"DataDisk": []}, "NetworkInterfaces": {"NetworkInterface": []},
                  "InstanceTypeCandidateOptions": {"Enabled": False, "AllowCrossAz": True},
                  "SchedulerOptions": {"ManagedPrivateSpaceId": ""}, "Tenancy": "default",
                  "ResourcePoolOptions": {"Strategy": "None", "PrivatePoolIds": {"Id": []}},
                  "SpotInterruptionBehavior": "Terminate", "KeyPairName": "ops",
                  "InstanceGeneration": "ecs-6", "WeightedCapacities": {"WeightedCapacity": ["1"]},
                  "SpotStrategy": "NoSpot", "SpotDuration": 1, "LifecycleState": "Active"}
        result = self.run_of(web=web, source=source)
        self.assertEqual([each for each in result["warnings"] if each["code"] != "estimated-price"],
                         [])


if __name__ == "__main__":
    unittest.main()
