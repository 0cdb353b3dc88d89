// Random faults and requests to AWS groups, then the requests that undo whatever would keep a group
// from settling.

#include "tests/property/draw/aws/aws_sketch.h"

namespace fleetsim {
namespace {

const std::vector<std::string>& aws_processes() {
  static const std::vector<std::string> all{
      "Launch",           "Terminate",   "HealthCheck",     "AlarmNotification", "ScheduledActions",
      "ReplaceUnhealthy", "AZRebalance", "InstanceRefresh", "AddToLoadBalancer"};
  return all;
}

Draft draw_aws_change(Sketch& sketch, const AwsGroupSketch& group) {
  Dice& dice = sketch.dice;
  Draft change = request_to(group, "set");
  const int size = group.size(dice);
  switch (dice.between(0, 11)) {
    case 0:
      draw_aws_zones(sketch, change);
      return change;
    case 1:
    case 2:
      draw_aws_source(sketch, group, dice.pick({"1", "2", "2", "$Latest"}), change);
      return change;
    case 3:
    case 4:
      if (group.is_mixed())
        return change.set(
            "mixed_instances_policy",
            Draft::object().set("instances_distribution", draw_aws_distribution(sketch, group)));
      return change.set("warm_pool",
                        dice.chance(30) ? Draft::raw("null") : draw_aws_warm_pool(dice));
    case 5:
      if (dice.chance(40))
        return change.set("instance_maintenance_policy", draw_aws_percentages(dice));
      return change.set(dice.pick({"capacity_rebalance", "protect_from_scale_in"}), size % 2 == 0);
    case 6:
      return change.set("max_size", size);
    case 7:
      return change.set("min_size", size / 2).set("max_size", size).set("desired_capacity", size);
    default:
      return change.set("desired_capacity", size);
  }
}

Draft draw_aws_request(Sketch& sketch, const AwsGroupSketch& group) {
  Dice& dice = sketch.dice;
  switch (dice.between(0, 13)) {
    case 0:
      return request_to(group, "execute_rule").set("policy", dice.pick(group.simple_rules));
    case 1:
      return request_to(group, "zonal_shift")
          .set("zone", dice.pick(sketch.zones))
          .set("for", 30 * dice.between(1, 80));
    case 2:
    case 3:
      return request_to(group, dice.pick({"suspend_process", "suspend_process", "resume_process"}))
          .set("process", dice.pick(aws_processes()));
    case 4:
      return request_to(group, dice.pick({"protect", "protect", "unprotect"}))
          .set("count", dice.between(1, 2));
    case 5:
    case 6:
      return request_to(group, dice.pick({"attach", "exit_standby"}))
          .set("count", dice.between(1, 2));
    case 7:
    case 8: {
      Draft request =
          request_to(group, dice.pick({"enter_standby", "enter_standby", "detach", "remove"}));
      request.set("should_decrement_desired_capacity", dice.chance(50));
      if (dice.chance(70)) return request.set("count", dice.between(1, 3));
      return request.set("instances",
                         Draft::list().add(group.name + "-" + std::to_string(dice.between(1, 8))));
    }
    default:
      return draw_aws_change(sketch, group);
  }
}

/// Something that competes with a refresh, or holds it up.
Draft draw_aws_rival(Sketch& sketch, const AwsGroupSketch& group) {
  switch (sketch.dice.between(0, 6)) {
    case 0:
      return request_to(group, "set").set("desired_capacity", group.unit * group.max_size);
    case 1:
      return request_to(group, "set").set("desired_capacity", group.size(sketch.dice));
    case 2:
      return Draft::object().set("do", "spot_reclaim").set("percent", 50);
    case 3:
    case 4:
      return draw_fault(sketch);
    default:
      return draw_aws_request(sketch, group);
  }
}

/// Returns whether the refresh has a target of its own, which a rollback needs.
bool draw_aws_target(Sketch& sketch, AwsGroupSketch group, Draft& start) {
  Dice& dice = sketch.dice;
  if (dice.chance(group.source == AwsGroupSketch::Source::kRequirements ? 60 : 15)) return false;
  if (dice.chance(35)) {
    start.set("image_id", sketch.image());
    return true;
  }
  if (group.source == AwsGroupSketch::Source::kConfiguration ||
      (group.source == AwsGroupSketch::Source::kMixed && dice.chance(15)))
    group.source = AwsGroupSketch::Source::kTemplate;
  Draft target = Draft::object();
  draw_aws_source(sketch, group, dice.pick({"2", "2", "$Latest", "$Default"}), target);
  start.set("desired_configuration", target);
  return true;
}

void draw_aws_refresh(Sketch& sketch, const AwsGroupSketch& group, Draft& timeline) {
  Dice& dice = sketch.dice;
  int at = sketch.moment() / 2;
  // A refresh that starts just after instances expire has to share its room with them.
  if (group.expiry && *group.expiry < kStormEnds / 2) at = *group.expiry + 30;
  Draft start = request_to(group, "start_refresh").set("at", at);
  const bool has_target = draw_aws_target(sketch, group, start);
  if (dice.chance(90)) start.set("preferences", draw_aws_preferences(sketch, group, has_target));

  // One that comes in the same instant leaves the group short when the first batch is sized.
  if (dice.chance(35)) timeline.add(draw_aws_rival(sketch, group).set("at", at));
  timeline.add(start);
  for (int left = dice.pick({0, 0, 1, 2}); left > 0; --left) {
    const int later = at + 15 * dice.between(0, 30);
    timeline.add(draw_aws_rival(sketch, group).set("at", later));
  }
  for (int left = dice.pick({0, 0, 0, 1, 1, 2}); left > 0; --left) {
    at += 15 * dice.between(0, 30);
    const bool cancels = dice.chance(40);
    Draft stop = request_to(group, cancels ? "cancel_refresh" : "rollback_refresh").set("at", at);
    if (cancels) stop.set("wait_for_transitioning_instances", dice.chance(70));
    timeline.add(stop);
  }
}

}  // namespace

Draft draw_aws_preferences(Sketch& sketch, const AwsGroupSketch& group, bool may_roll_back) {
  Dice& dice = sketch.dice;
  Draft preferences = Draft::object();
  if (dice.chance(65)) {
    preferences = draw_aws_percentages(dice);
  } else if (dice.chance(50)) {
    preferences.set("min_healthy_percentage", dice.pick({0, 50, 100}));
  }
  if (dice.chance(60)) preferences.set("instance_warmup", dice.pick({0, 60, 200}));
  preferences.set("skip_matching", dice.chance(35));
  if (may_roll_back && dice.chance(35)) preferences.set("auto_rollback", true);
  if (dice.chance(35)) {
    Draft checkpoints = Draft::list().add(dice.between(1, 40));
    if (dice.chance(50)) checkpoints.add(dice.between(41, 99));
    if (dice.chance(75)) checkpoints.add(100);
    preferences.set("checkpoint_percentages", checkpoints)
        .set("checkpoint_delay", 30 * dice.between(0, 20));
  }
  if (dice.chance(60))
    preferences.set("scale_in_protected_instances", dice.pick({"Wait", "Ignore", "Refresh"}));
  if (dice.chance(60))
    preferences.set("standby_instances", dice.pick({"Wait", "Ignore", "Terminate"}));
  if (dice.chance(25)) preferences.set("bake_time", 30 * dice.between(1, 20));
  if (group.has_alarms && dice.chance(50))
    preferences.set(
        "alarm_specification",
        Draft::object().set("alarms", Draft::list().add(dice.pick({"high", "high", "low"}))));
  return preferences;
}

Draft draw_aws_timeline(Sketch& sketch, const std::vector<AwsGroupSketch>& groups) {
  Dice& dice = sketch.dice;
  Draft timeline = Draft::list();
  const auto add_timed = [&](Draft entry) {
    draw_timing(sketch, entry);
    timeline.add(entry);
  };
  for (int left = dice.between(0, 5); left > 0; --left) add_timed(draw_fault(sketch));
  for (const AwsGroupSketch& group : groups) {
    for (int left = dice.between(0, 8); left > 0; --left)
      add_timed(draw_aws_request(sketch, group));
    for (int left = dice.pick({0, 1, 1, 2}); left > 0; --left)
      draw_aws_refresh(sketch, group, timeline);

    const bool by_condition = dice.chance(15);
    for (const std::string& process : aws_processes()) {
      // Alarms may flap for ever, and rightly so.
      const char* verb = process == "AlarmNotification" ? "suspend_process" : "resume_process";
      timeline.add(request_at_calm(group, verb, by_condition).set("process", process));
    }
  }
  return timeline;
}

}  // namespace fleetsim
