"""Random states, as the provider reads them back, and plans that edit one argument of each.

A plan that changes nothing imports as its state does. So does the earlier side of any plan, which
only a drill shows. The later side imports as the state that the apply would leave.
"""

import copy
import os
import random
import unittest

from infrastructure import (CONFIGURATION, GROUP, InfrastructureTest, change, declaring, plan,
                            state_of, vswitches)

SEEDS = range(int(os.environ.get("FLEETSIM_STATES", 4)))
MEMBER = {"scaling_group_id": "asg-1"}
MIX = {"on_demand_base_capacity": [0, 1, 3], "compensate_with_on_demand": [False, True],
       "on_demand_percentage_above_base_capacity": [0, 50, 100]}
CONDITION = {"metric_name": ["CpuUtilization", "MemoryUtilization"], "period": [60, 300],
             "statistics": ["Average", "Maximum"], "comparison_operator": [">=", "<"],
             "threshold": ["0", "70"]}
TYPES = [["ecs.g7.large"], ["ecs.g7.xlarge", "ecs.g6.xlarge"]]
ARI = "ari:acs:ess:cn-hangzhou:1:scalingrule/"

# For each resource: the values that stay as they are, and the choices for each simulated argument.
RESOURCES = {
    (GROUP, "web"): ({"id": "asg-1", "scaling_group_name": "web", "launch_template_id": "",
                      "multi_az_policy": "COMPOSABLE"}, {
        "min_size": [0, 2], "max_size": [12, 20], "desired_capacity": [4, 6],
        "default_cooldown": [0, 300], "vswitch_ids": [["vsw-1"], ["vsw-1", "vsw-2"]],
        "az_balance": [False, True], "allocation_strategy": ["priority", "lowestPrice"],
        "spot_allocation_strategy": ["priority", "lowestPrice"], "spot_instance_pools": [1, 2],
        "spot_instance_remedy": [False, True], "stop_instance_timeout": [0, 30],
        "capacity_options_spot_auto_replace_on_demand": [False, True],
        "capacity_options_price_comparison_mode": ["PricePerUnit", "PricePerVCpu"],
        "removal_policies": [["OldestInstance"], ["NewestInstance"]],
        "health_check_type": ["ECS", "NONE"], "max_instance_lifetime": [0, 86400],
        "loadbalancer_ids": [[], ["lb-1"]], **MIX,
        **{"capacity_options_" + name: choices for name, choices in MIX.items()}}),
    (CONFIGURATION, "web"): ({"id": "asc-1", **MEMBER, "active": True, "enable": True,
                              "spot_strategy": "SpotAsPriceGo", "instance_type": ""}, {
        "image_id": ["app-1", "app-2"], "instance_types": TYPES, "spot_duration": [0, 1]}),
    ("ess_scaling_rule", "step"): ({"id": "asr-1", **MEMBER, "target_value": 0,
                                    "scaling_rule_type": "SimpleScalingRule"}, {
        "adjustment_type": ["QuantityChangeInCapacity", "TotalCapacity"],
        "adjustment_value": [0, 5], "cooldown": [None, 0, 60]}),
    ("ess_scaling_rule", "track"): ({"id": "asr-2", **MEMBER, "adjustment_value": 0,
                                     "scaling_rule_type": "TargetTrackingScalingRule"}, {
        "metric_name": CONDITION["metric_name"], "target_value": [40, 60],
        "disable_scale_in": [False, True], "estimated_instance_warmup": [0, 300],
        "scale_in_evaluation_count": [5, 15], "scale_out_evaluation_count": [1, 3]}),
    ("ess_alarm", "hot"): ({"id": "alarm-1", **MEMBER, "alarm_actions": [ARI + "asr-1"],
                            "state": "OK", "expressions_logic_operator": "&&"}, {
        **CONDITION, "evaluation_count": [1, 3], "enable": [False, True]}),
    ("ess_scheduled_task", "night"): ({"id": "task-1", **MEMBER, "scheduled_action": "",
                                       "recurrence_type": "Daily", "max_value": None}, {
        "launch_time": ["2027-01-04T22:00Z", "2027-01-04T23:00Z"], "recurrence_value": ["1", "2"],
        "desired_capacity": [0, 3], "task_enabled": [False, True], "min_value": [None, 0],
        "launch_expiration_time": [0, 600]}),
    ("ess_lifecycle_hook", "drain"): ({"id": "ash-1", **MEMBER}, {
        "lifecycle_transition": ["SCALE_IN", "SCALE_OUT"], "heartbeat_timeout": [30, 600],
        "default_result": ["CONTINUE", "ABANDON"]}),
    ("ess_instance_refresh", "last"): ({"id": "asg-1:ir-1", **MEMBER, "status": "Successful",
                                        "min_healthy_percentage": 0, "skip_matching": False}, {}),
    (GROUP, "jobs"): ({"id": "asg-2", "scaling_group_name": "jobs", "min_size": 2, "max_size": 4,
                       "desired_capacity": 0, "vswitch_ids": ["vsw-1"],
                       "launch_template_id": "lt-1", "launch_template_version": "Latest"}, {}),
    ("ecs_launch_template", "jobs"): ({"id": "lt-1", "latest_version_number": 2,
                                       "default_version_number": 2, "spot_price_limit": 0}, {
        "image_id": ["job-1", "job-2"], "instance_type": ["ecs.c7.large", "ecs.c7.xlarge"],
        "spot_strategy": ["NoSpot", "SpotAsPriceGo"]}),
    ("cs_kubernetes_node_pool", "nodes"): ({"id": "c1:np1", "node_pool_name": "nodes",
                                            "multi_az_policy": "COST_OPTIMIZED",
                                            "scaling_config": [{"enable": False, "max_size": 0}]}, {
        "desired_size": ["2", "3"], "instance_types": TYPES, "image_id": ["node-1", "node-2"],
        "vswitch_ids": [["vsw-1"], ["vsw-2", "vsw-1"]], "unschedulable": [False, True],
        "spot_strategy": ["NoSpot", "SpotAsPriceGo"], "compensate_with_on_demand": [False, True],
        "on_demand_base_capacity": ["0", "1"], "spot_instance_remedy": [False, True],
        "rolling_policy": [[], [{"max_parallelism": 1}]]}),
    ("cs_autoscaling_config", "all"): ({"id": "c1"}, {
        "scan_interval": ["30s", "1m"], "utilization_threshold": ["0.5", "0.7"],
        "scale_down_enabled": [False, True], "expander": ["least-waste", "random"]}),
}
EDITS = [(key, name) for key, (_, choices) in RESOURCES.items() for name in choices]


def read_back(key, values, edited=None):
    """Makes each computed value agree with the others, as the service does after an apply."""
    for name in MIX if key == (GROUP, "web") else ():
        twin = "capacity_options_" + name
        values[name] = values[twin] = values[twin if edited == twin else name]
    if key[0] == "ess_alarm":
        values["expressions"] = [{**{name: values[name] for name in CONDITION},
                                  "threshold": float(values["threshold"])}]
    if key[0] == "cs_kubernetes_node_pool":
        values["node_count"] = int(values["desired_size"])
    if key[0] == "ecs_launch_template" and edited:
        values["latest_version_number"] += 1
    return values


def random_state(generator):
    return {key: read_back(key, {**fixed, **{name: generator.choice(each)
                                             for name, each in choices.items()}})
            for key, (fixed, choices) in RESOURCES.items()}


def plan_between(generator, before, after, edited=None):
    """Half of the plans have their configuration, which writes only one of two twins."""
    content = plan(*vswitches(), *(
        change(*key, before[key], after[key], ["no-op" if before[key] == after[key] else "update"])
        for key in RESOURCES))
    if generator.random() < 0.5:
        return content
    unwritten = {name if edited == "capacity_options_" + name else "capacity_options_" + name
                 for name in MIX}
    return declaring(content, **{
        "__".join(key): [name for name in {**fixed, **choices}
                         if name not in unwritten and after[key][name] is not None]
        for key, (fixed, choices) in RESOURCES.items()})


def edit(generator, state, key, name):
    """The values as the plan shows them, with stale twins, and the state after the apply."""
    planned = copy.deepcopy(state)
    planned[key][name] = generator.choice(
        [each for each in RESOURCES[key][1][name] if each not in (state[key][name], None)] or [0])
    return planned, {**planned, key: read_back(key, dict(planned[key]), name)}


def meaning(scenario):
    """Which twin holds a value makes no difference, and nor do versions that nobody launches."""
    web = scenario["groups"]["web"]
    for name in MIX:
        if "capacity_options_" + name in web:
            web[name] = web.pop("capacity_options_" + name)
    versions = scenario.pop("launch_templates")["jobs"]["versions"]
    return scenario, max(versions.items())


def figures(result, side):
    """A stock-out's row names the later side's type, so only a zone tells rows apart."""
    return {(row["group"], row["drill"], row["drill"] == "zone-loss" and row["detail"]):
            {name: row[side][name] for name in ("lowest_capacity", "recovery_s")}
            for row in result["drills"] if row.get(side)}


class Properties(InfrastructureTest):
    maxDiff = None

    def drill(self, content):
        return self.over("drill", content, {"duration": "2h"}, flags=["--fail-on", "never"])

    def test_a_plan_that_changes_nothing_imports_as_its_state_and_is_never_worse(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                generator = random.Random(seed)
                state = random_state(generator)
                content = plan_between(generator, state, state)
                self.assertEqual(self.imported(content), self.imported(state_of(content)))
                result = self.drill(content)
                self.assertEqual(figures(result, "before"), figures(result, "after"))
                self.assertFalse([each for each in result["findings"] if each["worse"]])

    def test_every_edit_shows_as_it_will_once_it_is_applied(self):
        for seed in SEEDS:
            generator = random.Random(seed)
            state = random_state(generator)
            unedited = meaning(self.imported(state_of(plan_between(generator, state, state))))
            for key, name in EDITS:
                planned, applied = edit(generator, state, key, name)
                if planned == state:
                    continue
                with self.subTest(seed=seed, resource=key, argument=name):
                    after = meaning(self.imported(plan_between(generator, state, planned, name)))
                    self.assertNotEqual(after, unedited)
                    self.assertEqual(after, meaning(self.imported(
                        state_of(plan_between(generator, applied, applied)))))

    def test_the_earlier_side_of_a_plan_is_drilled_as_its_state_is(self):
        for seed in SEEDS:
            generator = random.Random(seed)
            state = random_state(generator)
            expected = figures(self.drill(state_of(plan_between(generator, state, state))), "after")
            self.assertGreater(len(expected), 10)
            planned = state
            for key, name in generator.sample(EDITS, len(EDITS) // 3):
                planned, _ = edit(generator, planned, key, name)
            with self.subTest(seed=seed):
                before = figures(self.drill(plan_between(generator, state, planned)), "before")
                self.assertEqual({row: before.get(row) for row in expected}, expected)


if __name__ == "__main__":
    unittest.main()
