// A random group's rules, alarms, scheduled tasks and hooks.

#include "tests/property/draw/sketch.h"

namespace fleetsim {
namespace {

Draft simple_rule(const char* adjustment_type, int value) {
  return Draft::object().set("adjustment_type", adjustment_type).set("adjustment_value", value);
}

Draft draw_alarm(Dice& dice, const std::string& metric, const char* comparison, double threshold,
                 const std::string& rule) {
  return Draft::object()
      .set("metric_name", metric)
      .set("period", dice.pick({60, 120, 300}))
      .set("statistics", dice.pick({"Average", "Minimum", "Maximum"}))
      .set("evaluation_count", dice.between(1, 3))
      .set("comparison_operator", comparison)
      .set("threshold", threshold)
      .set("alarm_actions", Draft::list().add(rule));
}

void draw_scaling(Sketch& sketch, const GroupSketch& group, const std::vector<Gauge>& gauges,
                  Draft& rules, Draft& arguments) {
  Dice& dice = sketch.dice;
  const Gauge gauge = dice.chance(50) ? dice.pick(gauges) : Gauge{"CpuUtilization", 50};
  arguments.set("default_cooldown", dice.pick({0, 60, 300}));
  if (dice.chance(35)) {
    rules.set("track", Draft::object()
                           .set("scaling_rule_type", "TargetTrackingScalingRule")
                           .set("metric_name", gauge.metric)
                           .set("target_value", gauge.level * dice.between(30, 80) / 50)
                           .set("scale_in_evaluation_count", dice.between(1, 10))
                           .set("estimated_instance_warmup", dice.pick({0, 120, 300})));
    return;
  }
  if (dice.chance(15)) {
    rules.set("predict", Draft::object()
                             .set("scaling_rule_type", "PredictiveScalingRule")
                             .set("metric_name", "CpuUtilization")
                             .set("target_value", 60)
                             .set("forecast", sketch.stormy_series(0, group.max_size, 1, 1)));
  }
  rules.set("steps", Draft::raw(R"({"scaling_rule_type": "StepScalingRule",
    "adjustment_type": "QuantityChangeInCapacity", "step_adjustment": [
    {"metric_interval_lower_bound": 0, "metric_interval_upper_bound": 20, "scaling_adjustment": 1},
    {"metric_interval_lower_bound": 20, "scaling_adjustment": 4}]})"));
  const std::string on_high = dice.pick({"more", "steps"});
  arguments.set("alarms",
                Draft::object()
                    .set("high", draw_alarm(dice, gauge.metric, ">=", 1.4 * gauge.level, on_high))
                    .set("low", draw_alarm(dice, gauge.metric, "<", 0.6 * gauge.level, "fewer")));
}

Draft draw_task(Sketch& sketch, const GroupSketch& group) {
  Dice& dice = sketch.dice;
  Draft task = Draft::object();
  if (dice.chance(30)) {
    task.set("recurrence_type", "Cron").set("recurrence_value", "10 * * * *");
    task.set("recurrence_end_time", kStormEnds);
  } else {
    task.set("launch_time", sketch.moment() / 60 * 60);
  }
  if (dice.chance(50)) return task.set("scheduled_action", dice.pick(group.simple_rules));
  const int least = dice.between(0, group.max_size);
  return task.set("min_value", least).set("max_value", dice.between(least, group.max_size + 4));
}

Draft draw_hook(Sketch& sketch, const std::string& transition) {
  Dice& dice = sketch.dice;
  Draft hook = Draft::object().set("lifecycle_transition", transition);
  hook.set("heartbeat_timeout", 120);
  const std::string refusal = transition == "SCALE_OUT" ? "ABANDON" : "ROLLBACK";
  if (sketch.chronic && dice.chance(60)) {
    return hook.set("default_result", refusal)
        .set("completes_after", Draft::raw(R"({"distribution": "exponential", "mean": 100})"));
  }
  return dice.chance(60) ? hook.set("completes_after", sketch.time_up_to(150)) : hook;
}

}  // namespace

void draw_policies(Sketch& sketch, GroupSketch& group, Draft& arguments) {
  Dice& dice = sketch.dice;
  group.simple_rules = {"more", "fewer", "exactly"};
  Draft rules = Draft::object();
  rules.set("more", simple_rule("PercentChangeInCapacity", dice.between(10, 100)));
  rules.set("fewer", simple_rule("QuantityChangeInCapacity", -dice.between(1, 4)));
  rules.set("exactly", simple_rule("TotalCapacity", dice.between(0, 24)));
  if (dice.chance(40)) {
    const std::vector<Gauge> gauges =
        dice.chance(40) ? draw_jobs(sketch, arguments) : draw_load(sketch, group, arguments);
    if (dice.chance(75)) draw_scaling(sketch, group, gauges, rules, arguments);
  }
  arguments.set("rules", rules);

  if (dice.chance(25)) {
    arguments.set("scheduled_tasks", Draft::object()
                                         .set("first", draw_task(sketch, group))
                                         .set("second", draw_task(sketch, group)));
  }
  Draft hooks = Draft::object();
  if (dice.chance(20)) hooks.set("warm", draw_hook(sketch, "SCALE_OUT"));
  if (dice.chance(20)) hooks.set("drain", draw_hook(sketch, "SCALE_IN"));
  arguments.set("lifecycle_hooks", hooks);
}

}  // namespace fleetsim
