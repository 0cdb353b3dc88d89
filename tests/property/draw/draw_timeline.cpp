// Random faults and requests, then the requests that undo whatever would keep a group from
// settling.

#include "tests/property/draw/sketch.h"

namespace fleetsim {
namespace {

Draft draw_change(Sketch& sketch, const GroupSketch& group) {
  Dice& dice = sketch.dice;
  Draft change = request_to(group, "set");
  const int size = dice.between(0, group.max_size);
  switch (dice.between(0, 9)) {
    case 0:
      draw_placement(sketch, change);
      return change;
    case 1:
      return group.uses_template && dice.chance(60)
                 ? change.set("launch_template_version", dice.pick({"1", "2", "Latest"}))
                 : change.set("active_configuration", "v2");
    case 2:
      return change.set("desired_capacity", Draft::raw("null"));
    case 3:
      return change.set("max_size", size);
    case 4:
      return change.set("min_size", size / 2).set("max_size", size).set("desired_capacity", size);
    default:
      return change.set("desired_capacity", size);
  }
}

Draft draw_request(Sketch& sketch, const GroupSketch& group) {
  Dice& dice = sketch.dice;
  switch (dice.between(0, 11)) {
    case 0:
      return request_to(group, "execute_rule").set("rule", dice.pick(group.simple_rules));
    case 1:
    case 2:
      return request_to(group, dice.pick({"rebalance", "rebalance", "disable", "enable"}));
    case 3:
      return request_to(group, dice.pick({"suspend_process", "suspend_process", "resume_process"}))
          .set("process", dice.pick({"ScaleOut", "ScaleIn", "HealthCheck", "AlarmNotification",
                                     "ScheduledAction"}));
    case 4:
    case 5:
      return request_to(group, dice.pick({"protect", "unprotect", "enter_standby", "exit_standby"}))
          .set("count", dice.between(1, 2));
    case 6:
    case 7: {
      const std::string verb = dice.pick({"attach", "detach", "remove"});
      Draft request = request_to(group, verb).set("lifecycle_hook", dice.chance(50));
      if (verb == "attach") return request.set("count", dice.between(1, 3));
      request.set("decrease_desired_capacity", dice.chance(60));
      if (dice.chance(70)) return request.set("count", dice.between(1, 3));
      return request.set("instances",
                         Draft::list().add(group.name + "-" + std::to_string(dice.between(1, 8))));
    }
    default:
      return draw_change(sketch, group);
  }
}

void draw_refresh_target(Sketch& sketch, const GroupSketch& group, Draft& start) {
  Dice& dice = sketch.dice;
  if (dice.chance(10)) return;
  if (dice.chance(35)) {
    start.set("configuration", "v2");
  } else if (group.containers) {
    start.set("desired_configuration_containers",
              Draft::list().add(Draft::object().set("name", "app").set("image", sketch.image())));
  } else if (group.uses_template || dice.chance(10)) {
    start.set("desired_configuration_launch_template_id", "lt");
    start.set("desired_configuration_launch_template_version",
              dice.pick({"2", "2", "Latest", "Default"}));
    if (dice.chance(30)) {
      start.set("desired_configuration_launch_template_overrides", draw_overrides(sketch));
    }
  } else {
    start.set("desired_configuration_image_id", sketch.image());
  }
}

/// Something that competes with a refresh for the room under its ceiling.
Draft draw_rival(Sketch& sketch, const GroupSketch& group) {
  Dice& dice = sketch.dice;
  switch (dice.between(0, 6)) {
    case 0:
    case 1:
      return request_to(group, "set").set("desired_capacity", group.max_size);
    case 2:
      return request_to(group, "set").set("desired_capacity", dice.between(0, group.max_size));
    case 3:
      return request_to(group, "rebalance");
    case 4:
      return Draft::object().set("do", "spot_reclaim").set("percent", 50);
    default:
      return draw_fault(sketch);
  }
}

void draw_refresh(Sketch& sketch, const GroupSketch& group, Draft& timeline) {
  Dice& dice = sketch.dice;
  int at = sketch.moment() / 2;
  // A refresh that starts just before instances expire has to share its room with them.
  if (group.expiry && *group.expiry < kStormEnds / 2) at = std::max(0, *group.expiry - 30);
  Draft start = request_to(group, "start_refresh").set("at", at);
  draw_refresh_target(sketch, group, start);
  start.set("min_healthy_percentage", dice.pick({0, 50, 80, 90, 100}));
  start.set("max_healthy_percentage", dice.pick({100, 110, 120, 150, 200}));
  start.set("skip_matching", dice.chance(50));
  if (dice.chance(40)) {
    Draft checkpoints = Draft::list().add(dice.between(1, 40));
    if (dice.chance(50)) checkpoints.add(dice.between(41, 99));
    start.set("checkpoints", checkpoints.add(100));
    start.set("checkpoint_pause_time", dice.between(1, 20));
  }
  // One that comes in the same instant leaves the group short when the first batch is sized.
  if (dice.chance(35)) timeline.add(draw_rival(sketch, group).set("at", at));
  timeline.add(start);
  if (dice.chance(12)) {
    // Most fleets are uneven under this policy, so the rebalance has work to do.
    timeline.add(request_to(group, "set").set("at", at + 15).set("multi_az_policy", "BALANCE"));
    timeline.add(request_to(group, "rebalance").set("at", at + 15));
  }
  for (int left = dice.pick({0, 0, 1, 2}); left > 0; --left) {
    const int later = at + 15 * dice.between(0, 30);
    timeline.add(draw_rival(sketch, group).set("at", later));
  }
  for (int left = dice.between(0, 3); left > 0; --left) {
    at += 15 * dice.between(0, 30) / 2;
    timeline.add(request_to(group, dice.pick({"suspend_refresh", "resume_refresh", "cancel_refresh",
                                              "rollback_refresh"}))
                     .set("at", at));
  }
}

void restore_calm(const GroupSketch& group, bool by_condition, Draft& timeline) {
  const auto now = [&](const char* verb) { return request_at_calm(group, verb, by_condition); };
  timeline.add(now("enable")).add(now("resume_refresh"));
  for (const char* process : {"ScaleOut", "ScaleIn", "HealthCheck"}) {
    timeline.add(now("resume_process").set("process", process));
  }
  // Alarms may flap for ever, and rightly so.
  timeline.add(now("suspend_process").set("process", "AlarmNotification"));
}

}  // namespace

Draft draw_timeline(Sketch& sketch) {
  Dice& dice = sketch.dice;
  Draft timeline = Draft::list();
  const auto add_timed = [&](Draft entry) {
    draw_timing(sketch, entry);
    timeline.add(entry);
  };
  for (int left = dice.between(0, 5); left > 0; --left) add_timed(draw_fault(sketch));
  for (const GroupSketch& group : sketch.groups) {
    for (int left = dice.between(0, 7); left > 0; --left) add_timed(draw_request(sketch, group));
    for (int left = dice.pick({0, 1, 1, 2}); left > 0; --left)
      draw_refresh(sketch, group, timeline);
    restore_calm(group, dice.chance(15), timeline);
  }
  return timeline;
}

}  // namespace fleetsim
