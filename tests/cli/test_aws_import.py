"""Imports self-made Terraform and Pulumi files for AWS (docs/model/aws-terraform.md)."""

import json
import unittest

import infrastructure as alibaba
from aws_infrastructure import (
    LAUNCHING, REFRESH, SUBNETS, TARGET_ARN, TOPIC_ARN, ZONES, alarm, change, configured, creation,
    group, kept, launching, live_groups, live_instance, member, mixed, new_version, policy_arn,
    refers, simple_policy, subnets, template, update)
from drills import row
from infrastructure import InfrastructureTest, final, plan, state_of

PERCENTAGE = "on_demand_percentage_above_base_capacity"


class AwsTest(InfrastructureTest):
    def web(self, *contents):
        return self.imported(*contents)["groups"]["web"]

    def counts(self, content, *selectors, flags=()):
        """How many instances are in service at the end, for each selector."""
        metrics = [f"in_service{{{selector}}}" for selector in selectors]
        asked = [word for metric in metrics for word in ("--metric", metric)]
        result = self.over("run", content, flags=[*asked, "--set", "duration=4h", *flags])
        return [final(result, metric) for metric in metrics]


class Updates(AwsTest):
    def test_a_new_image_under_latest_starts_no_refresh(self):
        content = new_version(REFRESH, follows=False)
        self.assertNotIn("timeline", self.imported(content))
        self.assertEqual(self.counts(content, "image=ami-old"), [10])

    def test_later_launches_take_the_latest_version(self):
        grow = 'timeline=[{"at": "1h", "do": "set", "desired_capacity": 12}]'
        self.assertEqual(self.counts(new_version({}, follows=False), "image=ami-old",
                                     "image=ami-new", flags=["--set", grow]), [10, 2])

    def test_a_new_version_is_refreshed_in_ten_batches_of_one(self):
        # A batch is 120 s of boot and the grace period of 300 s, so ten of them take 4200 s.
        content = new_version(REFRESH, follows=True)
        report = self.fleetsim("run", *self.files(content), "--set", "cloud.boot_time=120s").stdout
        self.assertIn("Successful after 1h10m", report)
        self.over("run", content, {"expect": [{"always": "in_service >= 9"},
                                              {"finally": "in_service{image=ami-new} == 10"}]})

    def test_a_new_version_without_the_block_replaces_nothing(self):
        self.assertEqual(self.counts(new_version({}, follows=True), "image=ami-old"), [10])

    def test_a_rollback_launches_the_new_version(self):
        rollback = {"instance_refresh": [{"preferences": [{"auto_rollback": True}]}]}
        undo = {"timeline": [{"at": "30m", "do": "rollback_refresh"}]}
        result = self.over("run", new_version(rollback, follows=True), undo,
                           flags=["--metric", "in_service{image=ami-new}"])
        self.assertGreaterEqual(final(result, "in_service{image=ami-new}"), 3)

    def test_a_trigger_starts_a_refresh_and_other_edits_do_not(self):
        block = {"instance_refresh": [{"triggers": ["tag"]}]}
        tagged = {**block, "tag": [{"key": "release", "value": "2"}]}
        timeline = self.imported(update(block, tagged))["timeline"]
        self.assertEqual([entry["do"] for entry in timeline], ["start_refresh"])
        self.assertNotIn("timeline", self.imported(update(block, {**block, "max_size": 30})))

    def test_every_command_gives_the_advice_on_a_refresh_block(self):
        preferences = {"auto_rollback": True, "checkpoint_percentages": [20, 50]}
        content = creation({**launching("$Latest"),
                            "instance_refresh": [{"preferences": [preferences]}]})
        for command in (["import"], ["check"], ["run"], ["drill", "--fail-on", "never"]):
            done = self.fleetsim(*command, *self.files(content))
            for code in ("no-refresh-starts", "rollback-redeploys", "partial-refresh"):
                self.assertIn(code, done.stdout + done.stderr, command)

    def test_an_apply_resets_a_written_desired_capacity(self):
        drift = [change("autoscaling_group", "web", group(desired_capacity=4), group())]
        content = update({}, {"desired_capacity": 4}, resource_drift=drift)
        self.assertRegex(self.said(content), r"from 10 to 4.*AWS-TF-6")
        findings = self.over("drill", content, flags=["--fail-on", "never"])["findings"]
        self.assertTrue(any(each["worse"] and "removes 6 instances" in each["message"]
                            for each in findings), findings)

    def test_a_size_that_the_plan_leaves_alone_draws_no_warning_and_follows_the_limits(self):
        content = update({}, {"min_size": 12}, simple_policy())
        self.assertNotIn("AWS-TF-6", self.said(content))
        self.assertEqual(self.web(content)["desired_capacity"], 12)

    def test_the_live_size_outranks_a_stored_one(self):
        web = self.web(update({}, {}), live_groups(DesiredCapacity=7))
        self.assertEqual(web["desired_capacity"], 7)

    def test_listed_instances_stay_on_their_version(self):
        live = live_groups(Instances=[live_instance(1), live_instance(2)], DesiredCapacity=2)
        self.assertEqual(self.web(new_version({}, follows=False), live)["instances"], [
            {"zone": ZONES[0], "instance_type": "m6i.large", "configuration": "app:1", "count": 2}])

    def test_a_replaced_launch_configuration_is_refreshed(self):
        old = {"id": "app-1", "name": "app-1", "image_id": "ami-old", "instance_type": "c5.large"}
        web = {"launch_template": [], **REFRESH}
        content = configured(plan(
            *subnets(),
            change("launch_configuration", "app", old,
                   {"image_id": "ami-new", "instance_type": "c5.large"}, ["create", "delete"],
                   after_unknown={"id": True, "name": True}),
            change("autoscaling_group", "web", group(**web, launch_configuration="app-1"),
                   group(**web), after_unknown={"launch_configuration": True})),
            autoscaling_group__web={"launch_configuration": refers(
                "aws_launch_configuration.app.name", "aws_launch_configuration.app")})
        expect = {"expect": [{"that": "in_service{image=ami-old} == 10", "at": "5m"},
                             {"finally": "in_service{image=ami-new} == 10"}]}
        self.over("run", content, expect)

    def test_a_move_to_a_mixed_policy_drops_the_stale_template_and_back(self):
        policy = mixed([{PERCENTAGE: 50}], {"instance_type": "c5.large"})
        stale = {"mixed_instances_policy": policy["mixed_instances_policy"]}
        self.assertNotIn("launch_template", self.web(update({}, stale)))
        self.assertNotIn("mixed_instances_policy", self.web(update(policy, stale)))

    def test_a_template_that_is_named_anew_outranks_the_stored_id(self):
        other = kept("launch_template", "other", **template(id="lt-2", name="other"))
        before, after = ({"launch_template": [{"id": "lt-1", "name": name}]}
                         for name in ("app", "other"))
        self.assertEqual(self.web(update(before, after, other))["launch_template"]["id"], "other")


class FormerFleet(AwsTest):
    """AWS-TF-10. Before each plan, the group has 10 units in three zones."""

    WEIGHTS = ({"instance_type": "c5.xlarge", "weighted_capacity": "2"},
               {"instance_type": "c5.large", "weighted_capacity": "1"})
    SKIPPING = {"instance_refresh": [{"preferences": [{"skip_matching": True}]}]}

    @staticmethod
    def with_new_image(before=(), after=(), web=()):
        content = new_version(dict(web), follows=False)
        sides = content["resource_changes"][-1]["change"]
        sides["before"].update(before)
        sides["after"].update(after)
        sides["actions"] = ["update"]
        return content

    def fleet(self, *contents):
        return [(each["zone"][-1], each["count"]) for each in self.web(*contents)["instances"]]

    def test_growth_is_launched_on_the_new_version(self):
        for after in ({"desired_capacity": 14}, {"min_size": 14}):
            self.assertEqual(self.counts(self.with_new_image(after=after), "image=ami-old",
                                         "image=ami-new"), [10, 4])
        self.assertEqual(self.counts(self.with_new_image({"desired_capacity": 0}),
                                     "image=ami-new"), [10])

    def test_a_group_that_shrinks_starts_at_its_former_size(self):
        for after in ({"desired_capacity": 3}, {"max_size": 3}):
            content = self.with_new_image(after=after)
            self.assertEqual(self.fleet(content), [("a", 4), ("b", 3), ("c", 3)])
            self.assertEqual(self.counts(content, "group=web"), [3])

    def test_the_live_size_outranks_the_former_one(self):
        content = self.with_new_image(after={"desired_capacity": 14})
        self.assertEqual(self.fleet(content, live_groups(DesiredCapacity=6)),
                         [("a", 2), ("b", 2), ("c", 2)])

    def test_instances_start_in_the_former_zones(self):
        one = {"vpc_zone_identifier": SUBNETS[:1]}
        self.assertEqual(self.fleet(self.with_new_image(before=one)), [("a", 10)])
        fewer = self.with_new_image(after=one)
        self.assertEqual(self.fleet(fewer), [("a", 4), ("b", 3), ("c", 3)])
        # The six of the zones that have left are launched anew.
        self.assertEqual(self.counts(fewer, f"zone={ZONES[0]}", "image=ami-new"), [10, 6])

    def test_former_subnets_that_the_files_lack(self):
        absent = {"vpc_zone_identifier": ["subnet-x"]}
        stored = self.with_new_image({**absent, "availability_zones": ["us-east-1f"]})
        self.assertEqual(self.fleet(stored), [("f", 10)])
        self.assertIn("its zones before the plan", self.said(self.with_new_image(absent)))

    def test_the_warm_pool_has_its_former_size(self):
        pool = {"warm_pool": [{"max_group_prepared_capacity": -1, "min_size": 0}]}
        content = self.with_new_image(after={"max_size": 30, "desired_capacity": 12}, web=pool)
        self.assertEqual(sum(each["count"] for each in self.web(content)["instances"]
                             if each.get("state") == "Stopped"), 20 - 10)

    def test_a_drill_starts_at_the_planned_size_and_zones(self):
        content = self.with_new_image(
            after={"desired_capacity": 14, "vpc_zone_identifier": SUBNETS[:2]})
        result = self.over("drill", content, flags=["--fail-on", "never"])
        loss = row(result, "zone-loss", ZONES[0])
        self.assertEqual([loss[side]["lowest_capacity"] for side in ("before", "after")],
                         [10 - 4, 14 - 7])

    def test_a_mixed_group_is_refreshed_although_matching_instances_are_skipped(self):
        policy = mixed([{PERCENTAGE: 100}], *self.WEIGHTS)
        tagged = {"instance_refresh": [{**self.SKIPPING["instance_refresh"][0],
                                        "triggers": ["tag"]}]}
        for own_type in ("m6i.large", ""):
            content = self.with_new_image(policy, {**policy, "tag": [{"key": "k"}]}, tagged)
            for side in ("before", "after"):
                content["resource_changes"][-2]["change"][side]["instance_type"] = own_type
            self.assertEqual(self.fleet(content), [("a", 2), ("b", 2), ("c", 1)])
            self.assertIn("all are taken to be c5.xlarge", self.said(content))
            self.over("run", content, {"expect": [
                {"that": "in_service{image=ami-old} == 5", "at": "9m"},
                {"that": "in_service == 5", "at": "9m"},
                {"finally": "in_service{image=ami-old} == 0"}]})

    def test_a_type_that_leaves_the_overrides_is_refreshed(self):
        before, after = ({**mixed([{PERCENTAGE: 100}], *types), **self.SKIPPING}
                         for types in (self.WEIGHTS, self.WEIGHTS[1:]))
        self.over("run", update(before, after), {"expect": [
            {"that": "in_service == 5", "at": "9m"}, {"finally": "in_service == 10"}]})


class SentValues(AwsTest):
    def test_an_omitted_percentage_is_all_spot_above_the_base(self):
        policy = mixed([{"on_demand_base_capacity": 2}], {"instance_type": "m6i.large"})
        unknown = {"mixed_instances_policy": [{"instances_distribution": [
            {PERCENTAGE: True, "spot_allocation_strategy": True, "spot_instance_pools": True}]}]}
        content = creation(policy, after_unknown=unknown)
        self.assertEqual(self.counts(content, "market=on_demand", "market=spot",
                                     flags=["--set", "assumptions.spot_reclaim_factor=0"]), [2, 8])
        said = self.said(content)
        self.assertIn("all above the base is spot", said)
        self.assertNotIn("import-guess", said)

    def test_without_the_distribution_all_are_on_demand(self):
        content = creation(mixed([], {"instance_type": "m6i.large"}))
        self.assertEqual(self.counts(content, "market=on_demand"), [10])
        self.assertEqual(self.said(content), "")

    def test_a_schedules_omitted_sizes_are_zero(self):
        def schedule(**sizes):
            return creation({}, member("autoscaling_schedule", "night", recurrence="0 1 * * *",
                                       scheduled_action_name="night", desired_capacity=5, **sizes))
        self.assertEqual(self.web(schedule())["schedules"]["night"], {
            "min_size": 0, "max_size": 0, "desired_capacity": 5, "recurrence": "0 1 * * *"})
        self.assertIn("sets `min_size`, `max_size` to 0", self.said(schedule()))
        self.assertEqual(self.counts(schedule(min_size=-1, max_size=-1), "group=web"), [5])

    def test_zeros_are_not_sent_on_create(self):
        content = creation({"min_size": 2, "desired_capacity": 0, "default_cooldown": 0,
                            "default_instance_warmup": 0})
        for name in ("desired_capacity", "default_cooldown", "default_instance_warmup"):
            self.assertNotIn(name, self.web(content))
            self.assertIn(f"does not send `{name} = 0` on create", self.said(content))

    def test_a_stored_zero_is_unset_and_a_planned_one_is_not(self):
        zero = {"default_instance_warmup": 0}
        web = self.web(update(zero, zero, simple_policy()))
        self.assertNotIn("default_instance_warmup", web)
        self.assertNotIn("cooldown", web["policies"]["out"])
        self.assertEqual(self.web(update({"default_instance_warmup": 60}, zero))
                         ["default_instance_warmup"], 0)

    def test_a_launch_hook_is_taken_to_be_completed(self):
        content = creation({"initial_lifecycle_hook": [
            {"name": "setup", "lifecycle_transition": LAUNCHING}]})
        self.assertIn("lifecycle_hooks.setup.completes_after", self.said(content))
        cold_start = ["--set", "groups.web.instances=[]"]
        self.assertEqual(self.counts(content, "group=web", flags=cold_start), [10])

    def test_stored_requirements_lose_their_zeros(self):
        requirements = {"vcpu_count": [{"min": 2, "max": 4}], "memory_mib": [{"min": 0, "max": 0}],
                        "spot_max_price_percentage_over_lowest_price": 0, "bare_metal": "",
                        "on_demand_max_price_percentage_over_lowest_price": 0}
        policy = mixed([{PERCENTAGE: 100}], {"instance_requirements": [requirements],
                                             "instance_type": "", "weighted_capacity": ""})
        content = update(policy, policy)
        [override] = self.web(content)["mixed_instances_policy"]["launch_template"]["override"]
        self.assertEqual(override, {"instance_requirements": {
            "vcpu_count": {"min": 2, "max": 4}, "memory_mib": {"min": 0}}})
        self.assertEqual(self.counts(content, "group=web"), [10])

    def test_a_stored_maximum_of_no_accelerators_yields_to_a_minimum(self):
        for stored, meant in (({"min": 1, "max": 0}, {"min": 1}), ({"max": 0}, {"max": 0})):
            policy = mixed([{PERCENTAGE: 100}], {"instance_requirements": [{
                "vcpu_count": [{"min": 2}], "memory_mib": [{"min": 1024}],
                "accelerator_count": [stored]}]})
            content = update(policy, policy)
            [override] = self.web(content)["mixed_instances_policy"]["launch_template"]["override"]
            self.assertEqual(override["instance_requirements"]["accelerator_count"], meant)
            self.assertEqual(self.counts(content, "group=web"), [10])

    def test_replacing_root_volumes_is_not_modelled(self):
        content = creation({"instance_refresh": [{"strategy": "ReplaceRootVolume"}]})
        self.assertIn("ReplaceRootVolume", self.warnings(self.over("run", content),
                                                         "not-modelled")[0])
        self.assertEqual(self.said(creation(REFRESH)), "")

    def test_keeping_the_zones_of_unknown_subnets_is_a_guess(self):
        stored = group(availability_zones=ZONES[:2])
        content = configured(
            plan(kept("launch_template", "app", **template()),
                 change("autoscaling_group", "web", stored, {**stored, "vpc_zone_identifier": None},
                        after_unknown={"vpc_zone_identifier": True})),
            autoscaling_group__web={"vpc_zone_identifier": refers("data.external.net.result")})
        self.assertRegex(self.said(content), "known only after apply.*1a.*1b")

    def test_what_is_not_simulated_is_named(self):
        said = self.said(creation({"a_later_argument": "on"}, kept("sqs_queue", "jobs", id="q")))
        self.assertIn("not simulated: a_later_argument, aws_sqs_queue", said)


class Secrets(AwsTest):
    HIDDEN = {"before_sensitive": {"image_id": True}, "after_sensitive": {"image_id": True}}

    def images(self, content):
        done = self.fleetsim("import", *self.files(content))
        self.assertNotRegex(done.stdout + done.stderr, "ami-|aHVudGVy")
        versions = self.imported(content)["launch_templates"]["app"]["versions"]
        return [version["image_id"] for version in versions.values()]

    def test_a_changed_sensitive_image_is_another_image(self):
        content = new_version(REFRESH, follows=True, **self.HIDDEN)
        old, new = self.images(content)
        self.assertNotEqual(old, new)
        self.assertEqual(self.counts(content, f"image={new}"), [10])

    def test_an_unchanged_sensitive_image_is_the_same_image(self):
        old, new = self.images(new_version(REFRESH, True, "ami-old", **self.HIDDEN))
        self.assertEqual(old, new)

    def test_a_mark_on_one_side_hides_both(self):
        for side, mark in self.HIDDEN.items():
            old, new = self.images(new_version(REFRESH, True, "ami-old", **{side: mark}))
            self.assertEqual(old, new)


class Alarms(AwsTest):
    def with_alarm(self, **arguments):
        return update({}, {}, simple_policy(),
                      kept("cloudwatch_metric_alarm", "hot", id="hot", **alarm(**arguments)))

    def test_actions_become_policy_names(self):
        content = self.with_alarm(alarm_actions=[TOPIC_ARN, policy_arn("out")])
        self.assertEqual(self.web(content)["alarms"]["hot"]["alarm_actions"], ["out"])
        self.assertIn("alarm actions that are no policy", self.said(content))

    def test_a_policy_of_that_name_in_another_group_is_not_run(self):
        content = self.with_alarm(alarm_actions=[policy_arn("out", "api")])
        self.assertNotIn("alarms", self.web(content))
        self.assertIn("aws_cloudwatch_metric_alarm.hot: left out", self.said(content))

    def test_an_unknown_topic_is_not_taken_for_a_policy(self):
        new_policy = member("autoscaling_policy", "out", name="out", scaling_adjustment=1,
                            adjustment_type="ChangeInCapacity")
        alarms = [change("cloudwatch_metric_alarm", name, None,
                         alarm(alarm_name=name, alarm_actions=None),
                         after_unknown={"alarm_actions": True}) for name in ("page", "both")]
        topic = "aws_sns_topic.pager.arn"
        content = configured(
            creation({}, new_policy, *alarms),
            cloudwatch_metric_alarm__page={"alarm_actions": refers(topic)},
            cloudwatch_metric_alarm__both={
                "alarm_actions": refers(topic, "aws_autoscaling_policy.out.arn")})
        self.assertEqual({name: each["alarm_actions"]
                          for name, each in self.web(content)["alarms"].items()}, {"both": ["out"]})

    def test_metric_math_is_left_out_by_name(self):
        math = [{"id": "a", "expression": "b / c"}, {"id": "b"}, {"id": "c"}]
        tracking = member("autoscaling_policy", "ratio", name="ratio",
                          policy_type="TargetTrackingScaling", target_tracking_configuration=[{
                              "target_value": 5,
                              "customized_metric_specification": [{"metrics": math}]}])
        content = self.with_alarm(metric_name="", metric_query=math)
        content["resource_changes"].append(tracking)
        for address in ("aws_cloudwatch_metric_alarm.hot", "aws_autoscaling_policy.ratio"):
            self.assertIn(f"{address}: left out, since metric math", self.said(content))
        self.over("run", content)

    def test_a_lone_query_is_a_plain_metric(self):
        query = {"id": "a", "metric": [{"metric_name": "Backlog", "period": 60, "stat": "Maximum"}]}
        hot = self.web(self.with_alarm(metric_name="", period=0, statistic="",
                                       metric_query=[query]))["alarms"]["hot"]
        self.assertEqual([hot["metric_name"], hot["period"], hot["statistic"]],
                         ["Backlog", 60, "Maximum"])

    def test_only_the_groups_own_cpu_is_its_cpu(self):
        for arguments, is_own in (({"dimensions": {"AutoScalingGroupName": "web"}}, True),
                                  ({"dimensions": {"AutoScalingGroupName": "api"}}, False),
                                  ({"namespace": "AWS/RDS"}, False)):
            name = self.web(self.with_alarm(**arguments))["alarms"]["hot"]["metric_name"]
            self.assertEqual(name == "CPUUtilization", is_own, arguments)

    def test_a_tracking_policy_on_another_cpu_does_not_follow_the_groups(self):
        def owned_by(name):
            return {"metric_dimension": [{"name": "AutoScalingGroupName", "value": name}]}
        # A demand of 800 keeps 10 instances at 80%, and 16 at the target of 50%.
        # With detailed monitoring, no stale reading makes the policy overshoot (AWS-POL-12).
        load = {"groups": {"web": {"load": {"demand": 800, "per_instance": 100}}},
                "launch_templates": {"app": {"monitoring": {"enabled": True}}}}
        for metric, size in ((owned_by("web"), 16), (owned_by("api"), 10),
                             ({"namespace": "AWS/RDS"}, 10)):
            tracking = member("autoscaling_policy", "cpu", policy_type="TargetTrackingScaling",
                              target_tracking_configuration=[{
                                  "target_value": 50, "customized_metric_specification": [
                                      {"metric_name": "CPUUtilization", **metric}]}])
            result = self.over("run", update({}, {}, tracking), load)
            self.assertEqual(final(result, "in_service"), size, metric)

    def beside(self, first, second):
        content = self.with_alarm(**first)
        content["resource_changes"].append(kept(
            "cloudwatch_metric_alarm", "other", id="other", **alarm(alarm_name="other", **second)))
        return content

    def test_two_metrics_that_become_one_series_draw_a_warning(self):
        def watching(name, queue):
            return {"metric_name": name, "dimensions": {"QueueName": queue}}
        waiting, age = "ApproximateNumberOfMessagesVisible", "ApproximateAgeOfOldestMessage"
        for first, second, warns in ((waiting, (waiting, "b"), True), (waiting, (age, "b"), True),
                                     (waiting, (age, "a"), False), ("Lag", ("Lag", "b"), True),
                                     ("Lag", ("Depth", "b"), False)):
            said = self.said(self.beside(watching(first, "a"), watching(*second)))
            self.assertEqual("both are taken" in said, warns, (first, second))

    def test_each_metric_that_nothing_gives_is_named_with_its_own_alarms(self):
        content = self.beside({}, {"metric_name": "ApproximateNumberOfMessagesVisible"})
        self.assertRegex(self.fleetsim("check", *self.files(content)).stderr,
                         "(?s)CPUUtilization, so `hot` cannot act.*a `load`.*"
                         "MessagesVisible, so `other` cannot act.*`jobs`")

    def test_a_refresh_that_watches_an_absent_alarm_still_runs(self):
        content = creation({"instance_refresh": [
            {"preferences": [{"alarm_specification": [{"alarms": ["errors"]}]}]}]})
        self.assertIn("the alarm errors", self.said(content))
        self.over("run", content)


class TargetGroups(AwsTest):
    FRONT = kept("lb_target_group", "front", id=TARGET_ARN, name="front", protocol="TCP",
                 deregistration_delay="45",
                 load_balancing_cross_zone_enabled="use_load_balancer_configuration",
                 target_group_health=[{"dns_failover": [{
                     "minimum_healthy_targets_count": "2",
                     "minimum_healthy_targets_percentage": "off"}]}])

    def test_each_kind_of_attachment(self):
        source = {"traffic_source": [{"identifier": TARGET_ARN, "type": "elbv2"}]}
        for content in (
                creation({"target_group_arns": [TARGET_ARN], **source}, self.FRONT),
                creation({}, self.FRONT, member("autoscaling_attachment", "a",
                                                lb_target_group_arn=TARGET_ARN)),
                creation({}, self.FRONT, member("autoscaling_traffic_source_attachment", "a",
                                                **source))):
            targets = self.web(content)["target_groups"]
            self.assertEqual({name: each["deregistration_delay"] for name, each in targets.items()},
                             {"front": 45})
            self.assertEqual(self.said(content), "")
            self.over("run", content)

    def test_a_deleted_attachment_takes_its_target_group_away(self):
        stored = {"target_group_arns": [TARGET_ARN]}
        gone = change("autoscaling_attachment", "a", {
            "id": "a", "autoscaling_group_name": "web", "lb_target_group_arn": TARGET_ARN}, None)
        self.assertNotIn("target_groups", self.web(update(stored, stored, self.FRONT, gone)))

    def test_a_network_load_balancer_decides_about_crossing_zones(self):
        listener = kept("lb_listener", "tcp", id="l", load_balancer_arn="arn:lb",
                        default_action=[{"target_group_arn": TARGET_ARN}])
        for crosses in (True, False):
            balancer = kept("lb", "edge", id="arn:lb", load_balancer_type="network",
                            enable_cross_zone_load_balancing=crosses)
            web = self.web(creation({"target_group_arns": [TARGET_ARN]}, self.FRONT, listener,
                                    balancer))
            front = web["target_groups"]["front"]
            self.assertIs(front["load_balancing_cross_zone_enabled"], crosses)

    def test_one_that_is_not_in_the_files_has_the_defaults(self):
        content = creation({"target_group_arns": [TARGET_ARN], "load_balancers": ["classic"]})
        self.assertEqual(self.web(content)["target_groups"], {"front": {}, "classic": {}})
        self.assertIn("import-guess", self.said(content))


class Pulumi(AwsTest):
    UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
    TEMPLATE = "aws:ec2/launchTemplate:LaunchTemplate"
    GROUP = "aws:autoscaling/group:Group"
    SIZES = {"name": "web", "minSize": 2, "maxSize": 9, "desiredCapacity": 4}

    @staticmethod
    def state(kind, name, inputs, identity=None, outputs=None, **needs):
        return {"urn": f"urn:pulumi:dev::shop::{kind}::{name}", "type": kind, "custom": True,
                "inputs": inputs, **({"id": identity} if identity else {}),
                "outputs": {**inputs, **(outputs or {})} if identity else {},
                "propertyDependencies": {key: [each["urn"] for each in value]
                                         for key, value in needs.items()}}

    def test_a_stack(self):
        steps = [{"metricIntervalLowerBound": "0", "scalingAdjustment": 3}]
        resources = [
            *(self.state("aws:ec2/subnet:Subnet", zone, {"availabilityZone": zone}, subnet)
              for subnet, zone in zip(SUBNETS, ZONES)),
            self.state(self.TEMPLATE, "app", {"imageId": "ami-1", "instanceType": "c5.large"},
                       "lt-1", {"latestVersion": 3, "defaultVersion": 3}),
            self.state("aws:lb/targetGroup:TargetGroup", "front",
                       {"name": "front", "healthCheck": {"interval": 10}}, TARGET_ARN),
            self.state(self.GROUP, "web", {
                **self.SIZES, "vpcZoneIdentifiers": SUBNETS, "targetGroupArns": [TARGET_ARN],
                "initialLifecycleHooks": [{"name": "setup", "lifecycleTransition": LAUNCHING}],
                "mixedInstancesPolicy": {
                    "instancesDistribution": {"onDemandBaseCapacity": 1},
                    "launchTemplate": {"launchTemplateSpecification": {"launchTemplateId": "lt-1"},
                                       "overrides": [{"instanceType": "c6i.large"}]}},
            }, "web", {"desiredCapacity": 6}),
            self.state("aws:autoscaling/policy:Policy", "out", {
                "name": "out", "autoscalingGroupName": "web", "policyType": "StepScaling",
                "adjustmentType": "ChangeInCapacity", "stepAdjustments": steps}, "out"),
            self.state("aws:cloudwatch/metricAlarm:MetricAlarm", "hot", {
                "name": "hot", "metricName": "CPUUtilization", "threshold": 70, "period": 300,
                "comparisonOperator": "GreaterThanThreshold", "evaluationPeriods": 1,
                "alarmActions": [policy_arn("out")]}, "hot")]
        stack = {"version": 3, "deployment": {"resources": resources}}
        web = self.web(stack)
        self.assertEqual(web["vpc_zone_identifier"], SUBNETS)
        self.assertEqual(web["health_check_grace_period"], 300)
        self.assertEqual(web["target_groups"]["front"]["health_check"],
                         {"interval": 10, "unhealthy_threshold": 3})
        self.assertEqual(web["alarms"]["hot"]["alarm_actions"], ["out"])
        self.assertEqual(list(web["lifecycle_hooks"]), ["setup"])
        self.assertEqual(self.counts(stack, "market=on_demand", "market=spot",
                                     flags=["--set", "assumptions.spot_reclaim_factor=0"]), [1, 5])

    def test_a_preview_of_a_creation(self):
        nets = [self.state("aws:ec2/subnet:Subnet", zone, {"availabilityZone": zone})
                for zone in ZONES[:2]]
        app = self.state(self.TEMPLATE, "app", {"imageId": "ami-1", "instanceType": "c5.large"})
        web = self.state(self.GROUP, "web", {
            **self.SIZES, "vpcZoneIdentifiers": [self.UNKNOWN] * 2,
            "launchTemplate": {"id": self.UNKNOWN, "version": self.UNKNOWN},
        }, vpcZoneIdentifiers=nets, launchTemplate=[app])
        preview = {"steps": [{"op": "create", "urn": each["urn"], "newState": each}
                             for each in (*nets, app, web)]}
        self.assertEqual(self.said(preview), "")
        self.assertEqual(self.counts(preview, "zone=us-east-1b", "image=ami-1"), [2, 4])

    def test_a_preview_that_changes_a_secret_image(self):
        machine = {"imageId": "[secret]", "instanceType": "c5.large"}
        web = {**self.SIZES, "availabilityZones": ZONES, "instanceRefresh": {"strategy": "Rolling"}}
        old_app = self.state(self.TEMPLATE, "app", machine, "lt-1", {"latestVersion": 1})
        old_web = self.state(self.GROUP, "web", {
            **web, "launchTemplate": {"id": "lt-1", "version": "1"}}, "web")
        new_web = self.state(self.GROUP, "web", {
            **web, "launchTemplate": {"id": "lt-1", "version": self.UNKNOWN}})
        scenario = self.imported({"steps": [
            {"op": "update", "urn": old_app["urn"], "oldState": old_app, "diffReasons": ["imageId"],
             "newState": self.state(self.TEMPLATE, "app", machine)},
            {"op": "update", "urn": old_web["urn"], "oldState": old_web, "newState": new_web}]})
        versions = scenario["launch_templates"]["app"]["versions"]
        self.assertNotEqual(versions["1"]["image_id"], versions["2"]["image_id"])
        self.assertEqual(scenario["groups"]["web"]["launch_template"]["version"], "2")
        self.assertEqual(scenario["timeline"][0]["do"], "start_refresh")

    def preview(self, *steps):
        """The group `web`, which has scaled out from 4 to 7, goes through these steps."""
        app = self.state(self.TEMPLATE, "app", {"imageId": "ami-1", "instanceType": "c5.large"},
                         "lt-1", {"latestVersion": 1})
        inputs = {**self.SIZES, "availabilityZones": ZONES, "launchTemplate": {"id": "lt-1"}}
        was = self.state(self.GROUP, "web", inputs, "web", {"desiredCapacity": 7})
        listed = [{"op": "same", "urn": app["urn"], "oldState": app, "newState": app}]
        for op, old, new, more in steps:
            listed.append({"op": op, "urn": was["urn"], **more})
            if old is not None:
                listed[-1]["oldState"] = {**was, **old}
            if new is not None:
                listed[-1]["newState"] = self.state(self.GROUP, "web", {**inputs, **new})
        return {"steps": listed}

    def apply_findings(self, *steps):
        result = self.over("drill", self.preview(*steps), flags=["--fail-on", "never"])
        return [each for each in result["findings"] if each["id"].endswith(":apply")]

    def test_a_replacement_creates_the_new_group_first_by_default(self):
        new = {"name": "web-2", "desiredCapacity": 7}
        [usual] = self.apply_findings(("replace", {"delete": True}, new, {}))
        self.assertIn("destroys the old group once the new one has its instances", usual["message"])
        self.assertFalse(usual["worse"])
        for old, more in (({"pendingReplacement": True}, {}),
                          ({"delete": True}, {"waitForCapacityTimeout": "0"})):
            [outage] = self.apply_findings(("replace", old, {**new, **more}, {}))
            self.assertTrue(outage["worse"])

    def test_an_update_resets_the_size_only_if_that_is_among_its_differences(self):
        for differences, size in ((["maxSize", "desiredCapacity"], 4), (["maxSize"], 7)):
            step = ("update", {}, {"maxSize": 12}, {"diffReasons": differences})
            self.assertEqual(self.web(self.preview(step))["desired_capacity"], size)
            self.assertEqual([each["worse"] for each in self.apply_findings(step)],
                             [True] * (size == 4))

    def test_a_group_that_is_only_forgotten_goes_on_running(self):
        for op, old in (("delete", {"retainOnDelete": True}), ("discard", {"external": True})):
            self.assertEqual(self.web(self.preview((op, old, None, {})))["desired_capacity"], 7)
            self.assertEqual(self.apply_findings((op, old, None, {})), [])

    def test_a_leftover_copy_is_not_the_earlier_side(self):
        leftover = {"delete": True, "id": "web-0", "outputs": {"desiredCapacity": 2}}
        steps = ("same", {}, {}, {}), ("delete", leftover, None, {})
        self.assertEqual(self.web(self.preview(*steps))["desired_capacity"], 7)
        self.assertEqual(self.apply_findings(*steps), [])

    def test_a_group_that_a_refresh_finds_gone_is_new(self):
        preview = self.preview(("delete", {}, None, {}), ("create", None, {}, {}))
        result = self.over("drill", preview, flags=["--fail-on", "never"])
        self.assertEqual([row for row in result["drills"] if row["before"]], [])

    def test_a_value_that_becomes_secret_is_not_printed_from_before(self):
        old, new = ({"imageId": image, "instanceType": "c5.large"}
                    for image in ("ami-1", "[secret]"))
        app = self.state(self.TEMPLATE, "app", old, "lt-1", {"latestVersion": 1})
        web = self.state(self.GROUP, "web", {
            **self.SIZES, "availabilityZones": ZONES,
            "launchTemplate": {"id": "lt-1", "version": "$Latest"}}, "web")
        self.assertNotIn("ami-1", str(self.imported({"steps": [
            {"op": "update", "urn": app["urn"], "oldState": app,
             "newState": self.state(self.TEMPLATE, "app", new)},
            {"op": "same", "urn": web["urn"], "oldState": web, "newState": web}]})))


class Providers(AwsTest):
    BOTH = plan(*update({}, {})["resource_changes"],
                *alibaba.existing({"scaling_group_name": "east"})["resource_changes"])

    def test_both_vendors_ask_for_the_flag(self):
        for command in ("import", "check", "run", "drill"):
            error = self.fleetsim(command, *self.files(self.BOTH), status=2).stderr
            self.assertIn("--provider alibaba or --provider aws", error)

    def test_the_flag_chooses_and_the_rest_is_named(self):
        for provider, name, other in (("aws", "web", "alicloud_ess_scaling_group"),
                                      ("alibaba", "east", "aws_autoscaling_group")):
            flags = ["--provider", provider]
            done = self.fleetsim("import", *self.files(self.BOTH), "--format", "json", *flags)
            self.assertEqual(list(json.loads(done.stdout)["groups"]), [name])
            self.assertIn(other, done.stderr)
            self.over("run", self.BOTH, flags=[*flags, "--set", f"groups.{name}.max_size=30"])

    def test_the_other_vendors_response_is_left_out(self):
        names = self.files(state_of(alibaba.existing()), live_groups())
        self.assertIn("left out", self.fleetsim("import", *names, "--provider", "alibaba").stderr)

    def test_cloudformation_is_refused_by_name(self):
        for content in ({"AWSTemplateFormatVersion": "2010-09-09"},
                        "Resources:\n  Web:\n    Type: AWS::AutoScaling::AutoScalingGroup\n"):
            error = self.fleetsim("run", *self.files(content), status=2).stderr
            self.assertRegex(error, "CloudFormation.*\n.*describe-auto-scaling-groups")


if __name__ == "__main__":
    unittest.main()
