#include "sim/providers/alibaba/controller/scaling_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/controller/admission.h"
#include "sim/scaling/adjustments.h"

namespace fleetsim::alibaba {

using fleet::Blocker;
using fleet::Wait;

// ---- Rules

int change_by(const Rule& rule, int adjustment, int base) {
  return scaling::change_by(rule, adjustment, base, scaling::PercentRounding::kNearest);
}

std::optional<int> ScalingRules::change_of(const Rule& rule, const scaling::Breach& breach) const {
  const int base = sizing_.rule_base();
  if (rule.type == RuleType::kSimple) return change_by(rule, rule.adjustment, base);
  const std::optional<int> adjustment = scaling::step_for(rule, breach.amount, breach.points_up);
  if (!adjustment) return std::nullopt;
  return change_by(rule, *adjustment, base - group_.fleet.tally().warming);
}

std::optional<int> ScalingRules::goal_of(const Rule& rule, int change) const {
  const int base = sizing_.rule_base();
  if (rule.type == RuleType::kSimple) return base + change;
  const int warming = group_.fleet.tally().warming;
  if (change > warming || (change < 0 && warming == 0)) return base - warming + change;
  return std::nullopt;
}

std::optional<Refusal> ScalingRules::apply(const Rule& rule, int goal, bool by_alarm,
                                           EventId cause) {
  const Assumptions& assume = group_.assume;
  const bool simple = rule.type == RuleType::kSimple;
  const bool has_cooldown = simple || assume.flag(OwnAssumption::kCooldownAllRuleTypes);
  if (has_cooldown && by_alarm && group_.activities.is_cooling_down()) {
    const Reason kind = goal < sizing_.rule_base() ? Reason::kScaleIn : Reason::kScaleOut;
    return group_.activities.reject(kind, refusal::kCooldown, cause);
  }
  Resize resize{.goal = goal, .by_alarm = by_alarm, .warmup = simple ? Duration{} : rule.warmup};
  const bool others_listen = !group_.spec.alarms.empty() || !simple;
  if (has_cooldown && (by_alarm || (others_listen && assume.is(OwnAssumption::kCooldownStartedBy,
                                                               CooldownStarter::kAnyRule)))) {
    resize.cooldown = rule.cooldown.value_or(group_.settings().default_cooldown);
  }
  return sizing_.resize(resize, cause);
}

std::optional<Refusal> ScalingRules::execute(const RuleRequest& request, EventId cause) {
  const Rule& rule = group_.spec.rules[request.rule];
  const std::optional<int> change = change_of(rule, {request.breach, request.breach >= 0});
  const std::optional<int> goal = change ? goal_of(rule, *change) : std::nullopt;
  if (!goal) return group_.activities.reject(Reason::kScaleOut, refusal::kNoChange, cause);
  return apply(rule, *goal, false, cause);
}

// ---- Alarms

Wait ScalingRules::run_rule(const Rule& rule, const scaling::Breach& breach,
                            const PolicyFired& fired) {
  const std::optional<int> change = change_of(rule, breach);
  return change ? apply_for_alarm(rule, *change, fired) : Wait{};
}

Wait ScalingRules::track_target(const Rule& rule, int change, const PolicyFired& fired) {
  return apply_for_alarm(rule, change, fired);
}

Wait ScalingRules::apply_for_alarm(const Rule& rule, int change, const PolicyFired& fired) {
  const std::optional<int> goal = goal_of(rule, change);
  if (!goal)
    return change > 0 ? Wait{.blocker = Blocker::kWarmup, .asked_at = group_.now()} : Wait{};
  const std::optional<Refusal> refused =
      apply(rule, *goal, true, group_.world.journal.record(fired, kNoEvent));
  if (!refused || change <= 0) return {};

  Wait wait{.asked_at = group_.now(), .event = group_.activities.last_rejection()};
  if (refused->kind == Refusal::Kind::kCooldown) {
    wait.blocker = Blocker::kCooldown;
    wait.until = group_.activities.cooldown_end();
  } else if (refused->kind == Refusal::Kind::kBusy) {
    wait.blocker = Blocker::kOtherActivity;
    wait.activity = group_.activities.one_in_the_way();
  } else if (refused->kind == Refusal::Kind::kSuspended) {
    wait.blocker = Blocker::kLaunchSuspended;
  }
  return wait;
}

// ---- Scheduled tasks

bool ScalingRules::admits_task() const {
  return !holds_tasks_ && group_.processes.is_automatic() &&
         admits(group_, fleet::Overlap::kParallel) &&
         !group_.processes.is_suspended(Process::kSchedules);
}

void ScalingRules::run_task(const ScheduledTask& task, EventId cause) {
  if (task.rule) {
    execute({.rule = *task.rule}, cause);
  } else if (const std::optional<Refusal> refused = set_sizes(task, cause)) {
    group_.activities.reject(Reason::kManual, *refused, cause);
    group_.world.journal.warn(
        {WarningCode::kTaskRejected, group_.spec.path() + ".scheduled_tasks." + task.name,
         fmt::format("The task {} was rejected: {}. Have it set `min_value`, `max_value` and "
                     "`desired_capacity` so that they agree.",
                     task.name, refused->reason)});
  }
}

std::optional<Refusal> ScalingRules::set_sizes(const ScheduledTask& task, EventId cause) {
  const GroupSettings& settings = group_.settings();
  if (task.desired && !settings.desired) return refusal::kNoDesired;
  if (!task.desired && settings.desired &&
      group_.assume.flag(OwnAssumption::kScheduleRequiresDesired)) {
    return refusal::kNeedsDesired;
  }
  const GroupSettings sizes{.min_size = task.min_size.value_or(settings.min_size),
                            .max_size = task.max_size.value_or(settings.max_size),
                            .desired = task.desired ? task.desired : settings.desired};
  if (!sizes.has_valid_sizes()) return refusal::kBadSizes;
  group_.set_sizes(sizes.min_size, sizes.max_size, sizes.desired, cause);
  const int size = group_.fleet.committed_size();
  if (!sizes.desired && (size < sizes.min_size || size > sizes.max_size)) hold_tasks_until_check();
  return std::nullopt;
}

/// Without a desired capacity tasks run one at a time, and new bounds take effect only at the next
/// check. Until then another task could overwrite them, as if the first had never run.
void ScalingRules::hold_tasks_until_check() {
  holds_tasks_ = true;
  // The controller must set the timer of its check first, so that the check runs before this one.
  group_.world.changes.deliver();
  Scheduler& scheduler = group_.world.scheduler;
  const Turn turn = group_.turn(Phase::kCheck);
  const Time next_check =
      round_up(scheduler.earliest_for(turn), group_.assume.time(Assumption::kCheckInterval));
  scheduler.at<&ScalingRules::release_tasks>(next_check, turn, this);
}

void ScalingRules::release_tasks() {
  holds_tasks_ = false;
  group_.changed.raise();
}

// ---- Forecasts

SizeRange predicted_bounds(const Prediction& prediction, int forecast) {
  int max_size = prediction.initial_max;
  if (prediction.behavior != PredictiveBehavior::kKeepMax) {
    const bool buffered = prediction.behavior == PredictiveBehavior::kRaiseMaxWithBuffer;
    const int percent = 100 + (buffered ? prediction.buffer_percent : 0);
    max_size = std::max(max_size, (forecast * percent + 99) / 100);
  }
  return {std::min(forecast, max_size), max_size};
}

void ScalingRules::follow_forecast(const Prediction& prediction, const PolicyFired& fired) {
  if (!group_.processes.is_enabled() || group_.processes.is_suspended(Process::kSchedules)) return;
  const SizeRange bounds =
      predicted_bounds(prediction, std::clamp(static_cast<int>(fired.value), 0, kGroupSizeMax));
  const GroupSettings& settings = group_.settings();
  if (bounds.min == settings.min_size && bounds.max == settings.max_size) return;
  std::optional<int> desired = settings.desired;
  if (desired) desired = std::clamp(*desired, bounds.min, bounds.max);
  group_.set_sizes(bounds.min, bounds.max, desired, group_.world.journal.record(fired, kNoEvent));
}

}  // namespace fleetsim::alibaba
