"""Small AWS scenarios for the tests of the commands."""

import re

# None of these may be shown for an AWS scenario.
ALIBABA_WORDS = re.compile(
    r"vswitch|BalancedOnly|BalancedBestEffort|Inactive|multi_az_policy|resume_refresh|PRIORITY"
    r"|scheduled.task|checkpoint_pause_time|auto_rebalance=|`rebalance`|`enable`|\bECS\b|\becs\."
    r"|removal_policies|compensate_with|spot_strategy=", re.IGNORECASE)

ERROR_ALARM = {
    "metric_name": "HTTPCode_Target_5XX_Count", "statistic": "Sum", "period": 60,
    "evaluation_periods": 2, "comparison_operator": "GreaterThanThreshold", "threshold": 50,
    "treat_missing_data": "notBreaching"}
BEHIND_BALANCER = {"health_check_type": "ELB", "target_groups": {"web": {}}}
LOAD = {"demand": 300, "per_instance": 100}


def aws_scenario(group=None, template=None, cloud=None, **fields):
    """Six on-demand instances in three zones, which boot in 90 s, for two hours."""
    settings = {"min_size": 0, "max_size": 100, "desired_capacity": 6,
                "launch_template": {"id": "web", "version": "1"}, **(group or {})}
    if "mixed_instances_policy" in settings or "launch_configuration" in settings:
        del settings["launch_template"]
    prices = {"m6i.large": {"price": 0.1, "spot_price": 0.03},
              "m6a.large": {"price": 0.1, "spot_price": 0.03}}
    return {
        "provider": "aws", "duration": "2h",
        "cloud": {"zones": ["a", "b", "c"], "boot_time": "90s", "remove_time": "30s",
                  "instance_types": prices, **(cloud or {})},
        "launch_templates": {"web": {
            "instance_type": "m6i.large",
            "versions": {"1": {"image_id": "old"}, "2": {"image_id": "new"}}, **(template or {})}},
        "groups": {"web": settings},
        **fields}


def mixed(base=0, percentage=0):
    return {"mixed_instances_policy": {
        "launch_template": {"launch_template_specification": {"id": "web", "version": "1"},
                            "override": [{"instance_type": "m6i.large"}]},
        "instances_distribution": {"on_demand_base_capacity": base,
                                   "on_demand_percentage_above_base_capacity": percentage}}}


def watched_refresh(**preferences):
    """A loaded group whose `instance_refresh` block rolls back when requests fail."""
    return {**BEHIND_BALANCER, "load": LOAD, "alarms": {"errors": ERROR_ALARM},
            "instance_refresh": {"preferences": {
                "min_healthy_percentage": 50, "instance_warmup": 300, "auto_rollback": True,
                "alarm_specification": {"alarms": ["errors"]}, **preferences}}}
