// A random AWS group's policies, alarms, schedules and hooks.

#include "tests/property/draw/aws/aws_sketch.h"

namespace fleetsim {
namespace {

Draft simple_policy(const char* adjustment_type, int value) {
  return Draft::object().set("adjustment_type", adjustment_type).set("scaling_adjustment", value);
}

Draft draw_aws_alarm(Dice& dice, const std::string& metric, const char* comparison,
                     double threshold, const std::string& policy) {
  const int periods = dice.between(1, 4);
  return Draft::object()
      .set("metric_name", metric)
      .set("period", dice.pick({30, 60, 60, 120, 300}))
      .set("statistic", dice.pick({"Average", "Minimum", "Maximum"}))
      .set("evaluation_periods", periods)
      .set("datapoints_to_alarm", dice.between(1, periods))
      .set("treat_missing_data",
           dice.pick({"missing", "missing", "ignore", "breaching", "notBreaching"}))
      .set("comparison_operator", comparison)
      .set("threshold", threshold)
      .set("alarm_actions", Draft::list().add(policy));
}

Draft draw_tracking_policy(Dice& dice, const Gauge& gauge) {
  Draft tracking = Draft::object().set("target_value", gauge.level * dice.between(30, 80) / 50);
  if (gauge.metric == "CPUUtilization") {
    tracking.set("predefined_metric_specification",
                 Draft::object().set("predefined_metric_type", "ASGAverageCPUUtilization"));
  } else {
    tracking.set("customized_metric_specification",
                 Draft::object().set("metric_name", gauge.metric));
  }
  tracking.set("disable_scale_in", dice.chance(15));
  Draft policy = Draft::object().set("policy_type", "TargetTrackingScaling");
  if (dice.chance(60)) policy.set("estimated_instance_warmup", dice.pick({0, 120}));
  return policy.set("target_tracking_configuration", tracking);
}

Draft draw_predictive_policy(Sketch& sketch, const AwsGroupSketch& group) {
  Dice& dice = sketch.dice;
  Draft configuration = Draft::object().set("mode", "ForecastAndScale");
  configuration.set("scheduling_buffer_time", dice.pick({0, 300, 3000}));
  if (dice.chance(40))
    configuration.set("max_capacity_breach_behavior", "IncreaseMaxCapacity")
        .set("max_capacity_buffer", 10);
  Draft policy = Draft::object().set("policy_type", "PredictiveScaling");
  policy.set("forecast", sketch.stormy_series(0, group.max_size + 2, group.unit, 1));
  return policy.set("predictive_scaling_configuration", configuration);
}

void draw_aws_scaling(Sketch& sketch, AwsGroupSketch& group, const std::vector<Gauge>& gauges,
                      Draft& policies, Draft& arguments) {
  Dice& dice = sketch.dice;
  const Gauge gauge = dice.chance(50) ? dice.pick(gauges) : Gauge{"CPUUtilization", 50};
  arguments.set("default_cooldown", dice.pick({0, 60, 300}));
  const bool tracks = dice.chance(40);
  if (tracks) policies.set("track", draw_tracking_policy(dice, gauge));
  if (dice.chance(15)) policies.set("predict", draw_predictive_policy(sketch, group));
  if (tracks && dice.chance(70)) return;

  policies.set("steps", Draft::raw(R"({"policy_type": "StepScaling",
    "adjustment_type": "ChangeInCapacity", "step_adjustment": [
      {"metric_interval_lower_bound": 0, "metric_interval_upper_bound": 20, "scaling_adjustment": 1},
      {"metric_interval_lower_bound": 20, "scaling_adjustment": 4}]})"));
  const std::string on_high = dice.pick({"more", "steps"});
  Draft alarms = Draft::object();
  alarms.set("high", draw_aws_alarm(dice, gauge.metric, "GreaterThanOrEqualToThreshold",
                                    1.4 * gauge.level, on_high));
  alarms.set("low",
             draw_aws_alarm(dice, gauge.metric, "LessThanThreshold", 0.6 * gauge.level, "fewer"));
  arguments.set("alarms", alarms);
  group.has_alarms = true;
}

Draft draw_schedule(Sketch& sketch, const AwsGroupSketch& group) {
  Dice& dice = sketch.dice;
  Draft schedule = Draft::object().set("start_time", sketch.moment() / 60 * 60);
  if (dice.chance(30)) schedule.set("recurrence", "10 * * * *").set("end_time", kStormEnds);
  const int size = group.size(dice);
  if (dice.chance(50)) return schedule.set("desired_capacity", size);
  return schedule.set("min_size", size).set("max_size", size + group.unit * dice.between(0, 6));
}

Draft draw_aws_hook(Sketch& sketch, const std::string& transition) {
  Dice& dice = sketch.dice;
  Draft hook =
      Draft::object().set("lifecycle_transition", "autoscaling:EC2_INSTANCE_" + transition);
  hook.set("heartbeat_timeout", 120);
  if (sketch.chronic && dice.chance(60))
    return hook.set("completes_after",
                    Draft::raw(R"({"distribution": "exponential", "mean": 100})"));
  if (dice.chance(30))
    return hook.set("heartbeat_every", 60).set("completes_after", sketch.time_up_to(240));
  hook.set("default_result", "CONTINUE");
  return dice.chance(60) ? hook.set("completes_after", sketch.time_up_to(150)) : hook;
}

}  // namespace

void draw_aws_policies(Sketch& sketch, AwsGroupSketch& group, Draft& arguments) {
  Dice& dice = sketch.dice;
  group.simple_rules = {"more", "fewer", "exactly"};
  Draft policies = Draft::object();
  policies.set("more", simple_policy("PercentChangeInCapacity", dice.between(10, 100)));
  policies.set("fewer", simple_policy("ChangeInCapacity", -group.unit * dice.between(1, 4)));
  policies.set("exactly", simple_policy("ExactCapacity", group.unit * dice.between(0, 24)));
  if (dice.chance(45)) {
    const std::vector<Gauge> gauges =
        dice.chance(40) ? draw_jobs(sketch, arguments) : draw_load(sketch, group, arguments);
    if (dice.chance(75)) draw_aws_scaling(sketch, group, gauges, policies, arguments);
  }
  arguments.set("policies", policies);

  if (dice.chance(25)) {
    Draft schedules = Draft::object().set("first", draw_schedule(sketch, group));
    arguments.set("schedules", schedules.set("second", draw_schedule(sketch, group)));
  }
  Draft hooks = Draft::object();
  if (dice.chance(20)) hooks.set("warm", draw_aws_hook(sketch, "LAUNCHING"));
  if (dice.chance(5)) hooks.set("check", draw_aws_hook(sketch, "LAUNCHING"));
  if (dice.chance(20)) hooks.set("drain", draw_aws_hook(sketch, "TERMINATING"));
  arguments.set("lifecycle_hooks", hooks);
}

}  // namespace fleetsim
