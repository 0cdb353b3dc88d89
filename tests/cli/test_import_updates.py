"""States that were read back from the service, and plans that update them."""

import unittest

from infrastructure import (CONFIGURATION, GROUP, InfrastructureTest, change, configuration,
                            creation, declaring, existing, final, group, instance, kept, member,
                            plan, state_of, update, vswitches)

SPOT = {"spot_strategy": "SpotAsPriceGo"}
REFRESH = "ess_instance_refresh"
TEMPLATE = "ecs_launch_template"
POOL = "cs_kubernetes_node_pool"
PERCENTAGE = "on_demand_percentage_above_base_capacity"


def live_group(**fields):
    return {"ScalingGroups": [{"ScalingGroupId": "asg-1", "MinSize": 0, "MaxSize": 20,
                               "LifecycleState": "Active", **fields}]}


def refresh(status, **arguments):
    return {"id": "asg-1:ir-1", "scaling_group_id": "asg-1", "status": status,
            "desired_configuration_image_id": "app-2", "skip_matching": False, **arguments}


class Refreshes(InfrastructureTest):
    def statuses(self, *contents):
        return [each["status"] for each in self.over("run", *contents)["refreshes"]]

    def test_a_stored_status_decides_whether_it_runs(self):
        for status in ("Successful", "Failed", "Cancelled", "Cancelling", "RollbackInProgress",
                       "RollbackSuccessful", "RollbackFailed", "InProgress", "Paused"):
            with self.subTest(status):
                state = state_of(existing({}, {}, kept(REFRESH, "old", refresh(status))))
                self.assertEqual(self.statuses(state),
                                 ["Successful"] if status in ("InProgress", "Paused") else [])

    def test_the_apis_status_is_newer_than_the_stored_one(self):
        state = state_of(existing({}, {}, kept(REFRESH, "old", refresh("InProgress"))))
        live = {"InstanceRefreshTasks": [
            {"InstanceRefreshTaskId": "ir-1", "ScalingGroupId": "asg-1", "Status": "Successful"}]}
        self.assertEqual(self.statuses(state, live), [])

    def test_an_earlier_refresh_does_not_hide_a_reckless_one(self):
        reckless = member(REFRESH, "new", min_healthy_percentage=0, max_healthy_percentage=100,
                          desired_configuration_image_id="app-3", skip_matching=True)
        for status in ("Successful", "InProgress"):
            content = existing({}, {}, kept(REFRESH, "earlier", refresh(status)), reckless)
            self.assertIn("web:refresh", self.regressions(content))

    def test_a_refresh_is_compared_with_the_last_one(self):
        def replaced(floor_before, floor_after):
            sizes = {"max_healthy_percentage": 100}
            return existing({}, {}, change(
                REFRESH, "web", refresh("Successful", min_healthy_percentage=floor_before, **sizes),
                refresh(None, id=None, min_healthy_percentage=floor_after, **sizes),
                ["delete", "create"]))

        self.assertEqual(self.regressions(replaced(50, 50)), [])
        self.assertIn("web:refresh", self.regressions(replaced(80, 50)))

    def test_a_planned_status_cancels_or_rolls_back(self):
        for planned, ending in (("Cancelled", "Cancelled"), ("Failed", "Successful"),
                                ("RollbackSuccessful", "RollbackSuccessful")):
            edit = change(REFRESH, "web", refresh("InProgress"), refresh(planned))
            self.assertEqual(self.statuses(existing({}, {}, edit)), [ending])

    def test_a_refresh_that_has_ended_cannot_be_rolled_back(self):
        content = existing({}, {}, change(REFRESH, "web", refresh("Successful"),
                                          refresh("RollbackSuccessful")))
        self.assertEqual(self.statuses(content), [])
        self.assertIn("cannot cancel or undo it", self.said(content))

    def test_deleting_the_resource_does_not_stop_a_refresh(self):
        deleted = change(REFRESH, "web", refresh("InProgress"), None)
        self.assertEqual(self.statuses(existing({}, {}, deleted)), ["Successful"])


class Templates(InfrastructureTest):
    STORED = {"id": "lt-1", "instance_type": "ecs.g7.large", "image_id": "app-1",
              "latest_version_number": 3, "default_version_number": 3}

    def edited(self, version, *others, stored=None, **edit):
        before = {**self.STORED, **(stored or {})}
        after = {**before, "instance_type": "ecs.g7.xlarge", "latest_version_number": None, **edit}
        web = group(launch_template_id="lt-1", launch_template_version=version)
        return plan(*vswitches(), kept(GROUP, "web", web),
                    change(TEMPLATE, "base", before, after,
                           after_unknown={"latest_version_number": True}), *others)

    def vcpus(self, *contents):
        return final(self.over("run", *contents), "vcpus")

    def test_an_edit_is_a_new_version_and_the_default_moves_only_when_told(self):
        for version, edit, vcpus in (("3", {}, 2), ("Default", {}, 2), ("Latest", {}, 4),
                                     ("4", {}, 4), ("Default", {"default_version_number": 4}, 4),
                                     (None, {"update_default_version_number": True}, 4)):
            with self.subTest(version=version, **edit):
                self.assertEqual(self.vcpus(self.edited(version, **edit)), 6 * vcpus)

    def test_a_refresh_leads_from_the_old_version_to_the_new(self):
        version = "desired_configuration_launch_template_version"
        for written in ("Latest", None):
            to_latest = member(REFRESH, "web", desired_configuration_launch_template_id="lt-1",
                               skip_matching=True, **{version: written})
            to_latest["change"]["after_unknown"] = {version: written is None}
            content = declaring(self.edited("3", to_latest), ess_instance_refresh__web=[version])
            block, = content["configuration"]["root_module"]["resources"]
            block["expressions"][version] = {
                "references": ["alicloud_ecs_launch_template.base.latest_version_number"]}
            vcpus = self.over("run", content)["metrics"]["vcpus"]
            self.assertEqual((vcpus["min"] <= 12, vcpus["final"]), (True, 24))

    def test_an_edit_does_not_leak_into_an_older_default(self):
        content = self.edited("Default", stored={"default_version_number": 1}, **SPOT)
        self.assertEqual(self.vcpus(content), 12)
        self.assertIn("version 1 of its launch template is not in these files", self.said(content))
        self.assertEqual(self.regressions(content), [])

    def test_the_api_gives_the_versions_that_a_state_lacks(self):
        state = state_of(self.edited("Default", stored={"default_version_number": 1}), "before")
        first = {"LaunchTemplateVersionSets": [
            {"LaunchTemplateId": "lt-1", "VersionNumber": 1, "DefaultVersion": True,
             "LaunchTemplateData": {"InstanceType": "ecs.g7.2xlarge"}}]}
        self.assertEqual(self.vcpus(state, first), 6 * 8)
        self.assertEqual(self.warnings(self.over("run", state, first), "import-guess"), [])

    def test_instances_keep_their_own_version(self):
        fleet = {"ScalingInstances": [
            instance(number, "a", LaunchTemplateId="lt-1", LaunchTemplateVersion="3")
            for number in range(6)]}
        self.assertEqual(self.vcpus(self.edited("Latest"), fleet), 12)

    def test_a_long_protection_does_not_refuse_the_file(self):
        content = self.edited("Latest", spot_duration="3", **SPOT)
        self.assertIn("3 hours", self.warnings(self.over("run", content), "not-modelled")[0])


class Zeros(InfrastructureTest):
    def stored(self, kind, **arguments):
        values = {"id": "it", "scaling_group_id": "asg-1", **arguments}
        return existing({}, {}, kept(kind, "it", values))

    def task(self, low, high, desired):
        return self.stored("ess_scheduled_task", launch_time="2027-01-04T01:00Z", min_value=low,
                           max_value=high, desired_capacity=desired)

    def sizes(self, content):
        task = self.imported(content)["groups"]["web"]["scheduled_tasks"]["it"]
        return tuple(task.get(name) for name in ("min_value", "max_value", "desired_capacity"))

    def test_a_tasks_zero_is_meant_unless_the_service_would_have_refused_it(self):
        for stored, meant in (((None, 20, 0), (None, 20, 0)), ((0, 20, 0), (0, 20, 0)),
                              ((0, None, 4), (0, None, 4)), ((0, 0, 0), (0, 0, 0)),
                              ((2, 9, 0), (2, 9, None)), ((0, 0, 4), (None, None, 4)),
                              ((2, 0, 0), (2, None, None))):
            self.assertEqual(self.sizes(state_of(self.task(*stored))), meant)
        self.assertEqual(final(self.over("run", state_of(self.task(0, 20, 0))), "in_service"), 0)

    def test_only_a_zero_beside_no_null_is_in_doubt_and_a_configuration_settles_it(self):
        self.assertNotIn("taken as meant", self.said(state_of(self.task(None, 20, 0))))
        self.assertIn("taken as meant", self.said(state_of(self.task(0, 20, 0))))
        content = declaring(self.task(0, 20, 0), ess_scheduled_task__it=["min_value", "max_value"])
        self.assertEqual(self.sizes(content), (0, 20, None))

    def test_a_stored_cooldown_or_protection_of_zero_is_meant(self):
        rule = self.stored("ess_scaling_rule", adjustment_type="TotalCapacity", adjustment_value=0,
                           cooldown=0)
        self.assertEqual(self.imported(state_of(rule))["groups"]["web"]["rules"]["it"],
                         {"adjustment_type": "TotalCapacity", "adjustment_value": 0, "cooldown": 0})
        web = self.imported(state_of(existing({}, {**SPOT, "spot_duration": 0})))["groups"]["web"]
        self.assertEqual(web["configurations"]["web"]["spot_duration"], 0)

    def test_the_api_says_whether_a_stored_desired_capacity_of_zero_is_one(self):
        state = state_of(existing({"desired_capacity": 0}))
        for is_on, desired in ((True, 0), (False, None)):
            live = live_group(EnableDesiredCapacity=is_on, DesiredCapacity=0)
            self.assertEqual(self.imported(state, live)["groups"]["web"].get("desired_capacity"),
                             desired)

    def test_a_removed_size_is_sent_as_zero(self):
        result = self.over("run", update({}, {"desired_capacity": None}))
        self.assertIn("TF-13", self.warnings(result, "provider-sends")[0])
        task = {"id": "it", "scaling_group_id": "asg-1", "launch_time": "2027-01-04T01:00Z",
                "max_value": 9}
        edit = change("ess_scheduled_task", "it", {**task, "desired_capacity": 4}, task)
        self.assertEqual(self.sizes(existing({}, {}, edit)), (None, 9, 0))
        task["min_value"] = 2
        for stored, simulated in ((4, 2), (0, None)):
            edit = change("ess_scheduled_task", "it", {**task, "desired_capacity": stored}, task)
            self.assertEqual(self.sizes(existing({}, {}, edit)), (2, 9, simulated))


class Twins(InfrastructureTest):
    def test_an_edit_beats_its_stale_twin_in_either_direction(self):
        twins = (PERCENTAGE, "capacity_options_" + PERCENTAGE)
        for was, now in ((100, 0), (0, 100), (100, 50)):
            for edited in twins:
                before = {"multi_az_policy": "COST_OPTIMIZED", **dict.fromkeys(twins, was)}
                content = update(before, {**before, edited: now}, sources=(SPOT, SPOT))
                result = self.over("run", content, flags=["--metric", "in_service{market=spot}"])
                self.assertEqual(final(result, "in_service{market=spot}"), 6 * (100 - now) / 100)
                self.assertEqual("web:spot-reclaim" in self.regressions(content), now < was)

    def test_a_new_active_configuration_displaces_the_stored_one(self):
        for name in ("a", "z"):
            new = change(CONFIGURATION, name, None, configuration(id=None, **SPOT))
            content = existing({}, {}, new)
            content["resource_changes"].sort(key=lambda each: each["address"])
            self.assertIn("web:spot-reclaim", self.regressions(content))

    def test_a_pulumi_input_beats_the_stale_output_of_its_twin(self):
        def state(token, identity, outputs=None, **inputs):
            return {"urn": f"urn:pulumi:dev::shop::alicloud:ess/{token}::web", "id": identity,
                    "type": f"alicloud:ess/{token}", "inputs": inputs, "outputs": outputs or {}}

        stale = {"capacityOptionsOnDemandPercentageAboveBaseCapacity": 100}
        old, new = (state("scalingGroup:ScalingGroup", "asg-1", stale, minSize=4, maxSize=8,
                          vswitchIds=["vsw-1"], multiAzPolicy="COST_OPTIMIZED",
                          onDemandPercentageAboveBaseCapacity=share) for share in (100, 0))
        source = state("scalingConfiguration:ScalingConfiguration", "asc-1", active=True,
                       enable=True, scalingGroupId="asg-1", instanceType="ecs.g7.large",
                       spotStrategy="SpotAsPriceGo")
        preview = {"steps": [{"op": op, "urn": was["urn"], "oldState": was, "newState": now}
                             for op, was, now in (("update", old, new), ("same", source, source))]}
        self.assertIn("web:spot-reclaim", self.regressions(preview))

    def test_a_substitute_takes_over(self):
        other = kept(CONFIGURATION, "other", configuration(id="asc-2", active=False, enable=None))
        content = update({}, {}, other, sources=({}, {"active": False, "substitute": "asc-2"}))
        web = self.imported(content)["groups"]["web"]
        self.assertEqual((web["active_configuration"], web.get("enabled")), ("other", None))

    def test_two_stored_as_active_are_a_stated_doubt_that_the_api_settles(self):
        state = state_of(existing({}, {}, kept(CONFIGURATION, "other", configuration(id="asc-2"))))
        self.assertIn("several configurations", self.said(state))
        live = live_group(ActiveScalingConfigurationId="asc-1")
        self.assertEqual(self.imported(state, live)["groups"]["web"]["active_configuration"], "web")


class Enabling(InfrastructureTest):
    def serving(self, *contents):
        return final(self.over("run", *contents), "in_service")

    def test_the_live_state_decides(self):
        for enable in (None, False, True):
            state = state_of(existing({}, {"enable": enable}))
            self.assertEqual(self.serving(state, live_group()), 6)
            self.assertEqual(self.serving(state, live_group(LifecycleState="Inactive")), 0)

    def test_without_it_an_adopted_group_is_taken_to_be_active(self):
        state = state_of(existing({}, {"enable": None}))
        self.assertEqual(self.serving(state), 6)
        self.assertIn("never reads `enable` back", self.said(state))
        self.assertEqual(self.serving(state_of(existing({}, {"enable": False}))), 0)

    def test_a_planned_change_outranks_the_live_state(self):
        self.assertEqual(self.serving(update({}, {}, sources=({}, {"enable": None})), live_group()),
                         0)
        self.assertEqual(self.serving(update({}, {}, sources=({"enable": None}, {})),
                                      live_group(LifecycleState="Inactive")), 6)


class Pools(InfrastructureTest):
    STORED = {"id": "c1:np1", "node_pool_name": "main", "vswitch_ids": ["vsw-1"],
              "instance_types": ["ecs.g7.xlarge"]}

    def pool(self, before, after, *others):
        return plan(*vswitches(), *others, change(
            POOL, "main", before and {**self.STORED, **before}, {**self.STORED, **after}))

    def test_false_is_not_sent_on_create_but_holds_once_stored_or_changed(self):
        mix = {"desired_size": "2", "multi_az_policy": "COST_OPTIMIZED", **SPOT}
        off, on = ({**mix, "compensate_with_on_demand": each} for each in (False, True))
        for before, simulated in ((None, None), (on, False), (off, False)):
            content = self.pool(before, off)
            self.assertIs(self.imported(content)["node_pools"]["main"].get(
                "compensate_with_on_demand"), simulated)
            self.assertEqual("provider-sends" in self.said(content), before is None)

    def test_the_autoscaler_never_gets_false(self):
        for name in ("scale_up_from_zero", "skip_nodes_with_system_pods"):
            for before in (None, {"id": "c1", name: True}):
                settings = change("cs_autoscaling_config", "all", before, {"id": "c1", name: False})
                content = self.pool(None, {"desired_size": "2"}, settings)
                self.assertNotIn("autoscaler", self.imported(content))
                self.assertIn(name, self.warnings(self.over("run", content), "provider-sends")[0])

    def test_an_autoscaled_pool_starts_with_its_nodes_and_no_advice_against_that(self):
        before, after = ({"node_count": 7, "desired_size": "0",
                          "scaling_config": [{"enable": True, "min_size": 1, "max_size": most}]}
                         for most in (10, 8))
        result = self.over("run", self.pool(before, after))
        self.assertEqual(result["metrics"]["in_service"]["max"], 7)
        self.assertEqual(self.warnings(result, "size-with-autoscaling"), [])
        printed = self.fleetsim("import", *self.files(self.pool(before, after))).stdout
        self.assertNotIn("size-with", self.fleetsim("check", *self.files(printed)).stderr)

    def test_a_size_that_the_author_wrote_beside_autoscaling_still_draws_advice(self):
        both = self.pool(None, {"desired_size": "3", "scaling_config": [{"max_size": 5}]})
        self.assertEqual(len(self.warnings(self.over("run", both), "size-with-autoscaling")), 1)

    def test_blocks_that_hold_nothing_are_not_listed(self):
        empty = {"desired_size": "2", "private_pool_options": [
            {"private_pool_options_id": "", "private_pool_options_match_criteria": "None"}]}
        self.assertEqual(self.said(self.pool(empty, empty)), "")


class BesideAPlan(InfrastructureTest):
    def test_a_state_holds_on_both_sides(self):
        content = existing({"multi_az_policy": "BALANCE"})
        network = state_of(plan(*content["resource_changes"][:3]))
        del content["resource_changes"][:3]
        losses = [row for row in self.over("drill", content, network)["drills"]
                  if row["drill"] == "zone-loss"]
        self.assertEqual([(row["detail"], row["before"]["lowest_capacity"]) for row in losses],
                         [("a", 4), ("b", 4), ("c", 4)])

    def test_a_plan_outranks_a_state_that_comes_first(self):
        content = update({}, {"desired_capacity": 9})
        self.assertEqual(final(self.over("run", state_of(content, "before"), content),
                               "in_service"), 9)

    def test_a_response_does_not_bring_back_what_the_plan_deletes(self):
        hook = {"id": "ash-1", "scaling_group_id": "asg-1", "lifecycle_transition": "SCALE_IN"}
        pause = {"id": "asg-1:ScaleIn", "scaling_group_id": "asg-1", "process": "ScaleIn"}
        content = existing({}, {}, change("ess_lifecycle_hook", "drain", hook, None),
                           change("ess_suspend_process", "hold", pause, None))
        hooks = {"LifecycleHooks": [{"LifecycleHookId": "ash-1", "ScalingGroupId": "asg-1",
                                     "LifecycleTransition": "SCALE_IN"}]}
        live = live_group(SuspendedProcesses=["ScaleIn", "HealthCheck"])
        web = self.imported(content, hooks, live)["groups"]["web"]
        self.assertEqual((web.get("lifecycle_hooks"), web["suspended_processes"]),
                         (None, ["HealthCheck"]))

    def test_running_instances_do_not_hide_a_move_to_spot(self):
        fleet = {"ScalingInstances": [instance(number, "a") for number in range(6)]}
        content = update({}, {}, sources=({}, SPOT))
        self.assertIn("web:spot-reclaim", self.regressions(content, fleet))

    def test_an_edit_that_the_provider_does_not_send_is_named(self):
        before, after = ({"instance_types": None, "instance_type_override": [
            {"instance_type": "ecs.g7.large", "weighted_capacity": weight}]} for weight in (1, 2))
        self.assertIn("override = true", self.said(update({}, {}, sources=(before, after))))


class Refusals(InfrastructureTest):
    def test_a_failed_preview_is_refused_without_being_quoted(self):
        kind = "alicloud:ess/scalingGroup:ScalingGroup"
        web = {"urn": f"urn:pulumi:dev::shop::{kind}::web", "type": kind,
               "inputs": {"minSize": 1, "maxSize": 2, "launchTemplateId": "lt-1"}}
        steps = [{"op": "create", "urn": web["urn"], "newState": web}]
        for severity, status in (("warning", 0), ("error", 2)):
            preview = {"steps": steps,
                       "diagnostics": [{"severity": severity, "message": "hunter2"}]}
            done = self.fleetsim("drill", *self.files(preview), "--fail-on", "never", status=status)
            self.assertEqual("partial" in done.stderr, status == 2)
            self.assertNotIn("hunter2", done.stderr)

    def test_other_tools_files_are_refused_by_name(self):
        for content, name, instead in (
                ({"ROSTemplateFormatVersion": "2015-09-01"}, "ROS", "DescribeScalingGroups"),
                ("ROSTemplateFormatVersion: '2015-09-01'\n", "ROS", "DescribeScalingGroups"),
                ({"AWSTemplateFormatVersion": "2010-09-09"}, "CloudFormation", "scenario"),
                ({"Resources": {"G": {"Type": "AWS::AutoScaling::AutoScalingGroup"}}},
                 "CloudFormation", "scenario"),
                ("Resources:\n  G:\n    Type: AWS::EC2::LaunchTemplate\n", "CloudFormation",
                 "scenario"),
                ({"contentVersion": "1.0.0.0", "resources": []}, "Azure", "scenario"),
                ({"nodepools": [{"nodepool_info": {}}]}, "ACK", "node_pools")):
            for command in ("import", "run"):
                error, advice = self.fleetsim(command, *self.files(content),
                                              status=2).stderr.splitlines()[:2]
                self.assertIn(name, error)
                self.assertIn(instead, advice)

    def test_a_new_policy_that_lacks_its_metric_is_still_an_error(self):
        rule = member("ess_scaling_rule", "cpu", scaling_rule_type="TargetTrackingScalingRule",
                      target_value=50)
        self.assertIn("metric_name",
                      self.fleetsim("run", *self.files(creation({}, {}, rule)), status=2).stderr)


if __name__ == "__main__":
    unittest.main()
