#include "sim/providers/alibaba/controller/sizing.h"

#include <fmt/core.h>

#include "sim/fleet/placement/removal_order.h"
#include "sim/providers/alibaba/controller/ceiling.h"

namespace fleetsim {

inline bool Sizing::checks_health() const {
  return !group_.is_suspended(Process::kHealthCheck) && group_.admits(Overlap::kParallel) &&
         !(group_.is_suspended(Process::kScaleIn) &&
           group_.assume.flag(Assumption::kScaleInBlocksHealth));
}

Time Sizing::first_detection() const {
  Time due = kNever;
  UnhealthyMembers& ailing = lifecycle_.ailing();
  ailing.for_each_detectable([&](MemberId, const Member& member) {
    if (member.state == State::kInService) due = std::min(due, ailing.visible_from(member));
  });
  return due != kNever && checks_health() ? due : kNever;
}

void Sizing::remove_unhealthy() {
  unhealthy_.clear();
  UnhealthyMembers& ailing = lifecycle_.ailing();
  ailing.for_each_detectable([&](MemberId id, const Member& member) {
    if (member.state == State::kInService && ailing.is_visible(member) &&
        unhealthy_.size() < kInstancesPerActivityMax) {
      unhealthy_.push_back(id);
    }
  });
  const ActivityId activity = group_.activities.begin({.kind = Reason::kHealth},
                                                      group_.fleet[unhealthy_.front()].last_event);
  for (const MemberId id : unhealthy_) {
    const Member& member = group_.fleet[id];
    const Reason reason = member.health == Health::kReclaimed ? Reason::kReclaim : Reason::kHealth;
    lifecycle_.remove(id, {.reason = reason, .cause = member.last_event, .activity = activity});
  }
  group_.activities.release(activity);
}

inline int Sizing::deficit() const {
  const GroupSettings& settings = group_.settings;
  const Fleet& fleet = group_.fleet;
  const int target = settings.desired.value_or(settings.min_size);
  if (settings.desired && fleet.stable_size() < std::min(target, fleet.committed_size()) &&
      !group_.assume.flag(Assumption::kCheckCountsPending)) {
    return std::min(target - fleet.stable_size(), settings.max_size - fleet.committed_size());
  }
  return target - fleet.committed_size();
}

inline bool Sizing::exceeds(int target) const {
  const int excess = group_.fleet.stable_size() - target;
  return excess > 0 && excess >= group_.largest_weight();
}

inline int Sizing::stopped_excess() const {
  const int stopped = group_.fleet.tally().stopped;
  return std::min(stopped, group_.fleet.committed_size() + stopped - group_.settings.max_size);
}

Time Sizing::size_due() const {
  if (!group_.admits(Overlap::kParallel)) return kNever;
  if ((exceeds(upper_target()) || stopped_excess() > 0) &&
      !group_.is_suspended(Process::kScaleIn)) {
    return Time{};
  }
  const int missing = deficit();
  const bool may_grow = missing > 0 && !group_.is_suspended(Process::kScaleOut) &&
                        Ceiling(group_).limit_scale_out(missing) > 0;
  return may_grow ? group_.retry_time() : kNever;
}

void Sizing::converge() {
  const std::optional<Duration> cooldown = std::exchange(deferred_cooldown_, std::nullopt);
  if (!group_.is_suspended(Process::kScaleIn)) {
    lifecycle_.release_stopped(stopped_excess(), group_.gap_cause);
    if (exceeds(upper_target())) {
      shrink_to(upper_target(), {.kind = Reason::kScaleIn, .cooldown = cooldown}, group_.gap_cause);
      return;
    }
  }
  const int missing = deficit();
  if (missing <= 0 || group_.is_suspended(Process::kScaleOut) || gives_up()) return;
  grow(missing, {.kind = Reason::kScaleOut, .cooldown = cooldown, .repeats = true}, {},
       group_.gap_cause);
}

bool Sizing::gives_up() {
  const Time since = group_.activities.failing_since();
  if (since == kNever ||
      !group_.assume.has_run_out(Assumption::kSystemSuspendAfter, group_.now() - since)) {
    return false;
  }
  group_.gave_up = true;
  group_.world.journal.record(GaveUp{group_.id}, group_.activities.last_failure());
  group_.world.journal.warn(
      {WarningCode::kServiceGaveUp, group_.spec.path(),
       fmt::format("Every launch of {} failed for {}, so the service stopped scaling it. Only a "
                   "`set` or `enable` action starts it again; see "
                   "`assumptions.system_suspend_after`.",
                   group_.spec.name,
                   format_duration(group_.assume.time(Assumption::kSystemSuspendAfter)))});
  return true;
}

void Sizing::grow(int capacity, const Activity& activity, Duration warmup, EventId cause) {
  capacity = Ceiling(group_).limit_scale_out(capacity);
  if (capacity == 0) return;
  const Joining joining{.activity = group_.activities.begin(activity, cause), .warmup = warmup};
  capacity -= lifecycle_.restart_stopped(capacity, joining);
  if (capacity > 0)
    lifecycle_.launch({.source = group_.launch_source(), .capacity = capacity}, joining);
  group_.activities.release(joining.activity);
}

void Sizing::shrink_to(int target, const Activity& activity, EventId cause) {
  Activities& activities = group_.activities;
  const ActivityId id = activities.begin(activity, cause);
  const Leaving leaving{.reason = Reason::kScaleIn,
                        .cause = activities[id].started,
                        .activity = id,
                        .exit = group_.scale_in_exit()};
  RemovalOrder order(group_);
  for (int left = kInstancesPerActivityMax; left > 0; --left) {
    const int excess = group_.fleet.stable_size() - target;
    const auto victim = order.next({.final_size = target, .weight_max = excess});
    if (!victim) {
      if (exceeds(target)) activities.count_failed(id, excess, Failure::kNoCandidate, kNoEvent);
      break;
    }
    lifecycle_.remove(*victim, leaving);
  }
  activities.release(id);
}

int Sizing::rule_base() const {
  return group_.settings.desired ? group_.fleet.stable_size() : group_.fleet.committed_size();
}

void Sizing::note_direction(bool up) {
  constexpr Duration kQuick = 30 * kMinute;
  constexpr int kFlapping = 4;
  const Duration rest = group_.now() - std::exchange(moved_at_, group_.now());
  if (rest > kQuick) quick_reversals_ = 0;
  if (std::exchange(moved_up_, up).value_or(up) == up) return;
  group_.world.journal.meter().count_reversal(group_.id);
  if (rest > kQuick || ++quick_reversals_ != kFlapping) return;
  group_.world.journal.warn(
      {WarningCode::kFlapping, group_.spec.path(),
       fmt::format("{} flaps: it reversed direction {} times in a row, each within {} of its last "
                   "move. Widen the gap between the thresholds, or make scale-in wait longer.",
                   group_.spec.name, kFlapping, format_duration(kQuick))});
}

Answer Sizing::resize(const Resize& request, EventId cause) {
  const GroupSettings& settings = group_.settings;
  const int base = rule_base();
  const int goal = std::clamp(request.goal, settings.min_size, settings.max_size);
  const bool at_once = request.by_alarm || !settings.desired;
  const Activity activity{.kind = request.goal < base ? Reason::kScaleIn : Reason::kScaleOut,
                          .overlap = request.by_alarm ? Overlap::kExclusive : Overlap::kParallel,
                          .cooldown = request.cooldown};

  Answer refusal = group_.gate(activity.overlap);
  if (refusal == kAccepted && goal == base && (at_once || goal == settings.desired)) {
    refusal = &refusal::kNoChange;
  }
  if (refusal == kAccepted && at_once &&
      group_.is_suspended(goal < base ? Process::kScaleIn : Process::kScaleOut)) {
    refusal = &refusal::kSuspended;
  }
  if (refusal != kAccepted) return group_.activities.reject(activity.kind, refusal, cause);

  if (goal != base) note_direction(goal > base);
  if (settings.desired && goal != settings.desired) {
    group_.set_sizes(settings.min_size, settings.max_size, goal, cause);
    cause = group_.gap_cause;
  }
  // Clamping can turn a rule round: "remove 1" below the minimum adds.
  Activity clamped = activity;
  clamped.kind = goal < base ? Reason::kScaleIn : Reason::kScaleOut;
  if (!at_once) {
    deferred_cooldown_ = request.cooldown;
  } else if (goal > group_.fleet.committed_size()) {
    grow(goal - group_.fleet.committed_size(), clamped, request.warmup, cause);
  } else if (exceeds(goal)) {
    shrink_to(goal, clamped, cause);
  }
  group_.listener.on_change();
  return kAccepted;
}

}  // namespace fleetsim
