#include "sim/providers/alibaba/controller/sizing.h"

#include <fmt/core.h>

#include "sim/fleet/placement/removal_order.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/controller/admission.h"
#include "sim/providers/alibaba/controller/ceiling.h"
#include "sim/providers/alibaba/refusals.h"

namespace fleetsim::alibaba {

using fleet::Activity;
using fleet::Blocker;
using fleet::Due;
using fleet::Member;
using fleet::Overlap;

inline Blocker Sizing::health_check_blocker() const {
  if (group_.processes.is_suspended(Process::kHealthCheck)) return Blocker::kHealthCheckSuspended;
  if (!admits(group_, Overlap::kParallel)) return Blocker::kOtherActivity;
  const bool may_not_remove = group_.processes.is_suspended(Process::kTerminate) &&
                              group_.assume.flag(OwnAssumption::kScaleInBlocksHealth);
  return may_not_remove ? Blocker::kTerminateSuspended : Blocker::kNone;
}

inline Due Sizing::detection_due(const Member& unhealthy) const {
  // The service does not check instances that are protected or on standby.
  if (unhealthy.state != State::kInService) return Due::blocked_by(Blocker::kProtected);
  const Time visible = lifecycle_.unhealthy.visible_from(unhealthy);
  return visible == kNever ? Due::blocked_by(Blocker::kUnseenByHealthCheck) : Due{visible};
}

Due Sizing::removal_due(const Member& unhealthy) const {
  const Due due = detection_due(unhealthy);
  if (due.at == kNever) return due;
  const Blocker blocker = health_check_blocker();
  return blocker == Blocker::kNone ? due : Due::blocked_by(blocker);
}

Due Sizing::first_detection() const {
  Time first = kNever;
  lifecycle_.unhealthy.for_each_detectable([&](fleet::MemberId, const Member& member) {
    first = std::min(first, detection_due(member).at);
  });
  if (first == kNever) return Due::idle();
  const Blocker blocker = health_check_blocker();
  return blocker == Blocker::kNone ? Due{first} : Due::blocked_by(blocker);
}

void Sizing::remove_unhealthy() {
  unhealthy_.clear();
  lifecycle_.unhealthy.for_each_detectable([&](fleet::MemberId id, const Member& member) {
    if (detection_due(member).at <= group_.now() && unhealthy_.size() < kInstancesPerActivityMax) {
      unhealthy_.push_back(id);
    }
  });
  const fleet::ActivityId activity = group_.activities.begin(
      {.kind = Reason::kHealth}, group_.fleet[unhealthy_.front()].last_event);
  for (const fleet::MemberId id : unhealthy_) {
    const Member& member = group_.fleet[id];
    const Reason reason =
        member.health == fleet::Health::kReclaimed ? Reason::kReclaim : Reason::kHealth;
    lifecycle_.shutdown.remove(
        id, {.reason = reason, .cause = member.last_event, .activity = activity});
  }
  group_.activities.release(activity);
}

inline int Sizing::deficit() const {
  const GroupSettings& settings = group_.settings();
  const fleet::Fleet& fleet = group_.fleet;
  const int target = group_.least_wanted();
  if (settings.desired && fleet.stable_size() < std::min(target, fleet.committed_size()) &&
      !group_.assume.flag(OwnAssumption::kCheckCountsPending)) {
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
  return std::min(stopped, group_.fleet.committed_size() + stopped - group_.settings().max_size);
}

Due Sizing::size_due() const {
  if (!admits(group_, Overlap::kParallel)) return Due::blocked_by(Blocker::kOtherActivity);
  if ((exceeds(upper_target()) || stopped_excess() > 0) &&
      !group_.processes.is_suspended(Process::kTerminate)) {
    return Due::at_once();
  }
  const int missing = deficit();
  if (missing <= 0) return Due::idle();
  if (group_.processes.is_suspended(Process::kLaunch))
    return Due::blocked_by(Blocker::kLaunchSuspended);
  if (ceiling_.limit_scale_out(missing) <= 0) return Due::blocked_by(Blocker::kRefreshCeiling);
  return {group_.activities.retry_time()};
}

void Sizing::converge() {
  const std::optional<Duration> cooldown = std::exchange(deferred_cooldown_, std::nullopt);
  if (!group_.processes.is_suspended(Process::kTerminate)) {
    lifecycle_.shutdown.release_stopped(stopped_excess(), group_.size_gap_cause());
    if (exceeds(upper_target())) {
      shrink_to(upper_target(), {.kind = Reason::kScaleIn, .cooldown = cooldown},
                group_.size_gap_cause());
      return;
    }
  }
  const int missing = deficit();
  if (missing <= 0 || group_.processes.is_suspended(Process::kLaunch) ||
      group_.give_up_if_failing("`set` or `enable`"))
    return;
  grow(missing, {.kind = Reason::kScaleOut, .cooldown = cooldown, .repeats = true}, {},
       group_.size_gap_cause());
}

void Sizing::grow(int capacity, const Activity& activity, Duration warmup, EventId cause) {
  capacity = ceiling_.limit_scale_out(capacity);
  if (capacity == 0) return;
  const fleet::Joining joining{.activity = group_.activities.begin(activity, cause),
                               .warmup = warmup};
  capacity -= lifecycle_.launcher.restart_stopped(capacity, joining);
  if (capacity > 0)
    lifecycle_.launcher.launch({.source = group_.launch_source(),
                                .capacity = capacity,
                                .instances_max = kInstancesPerActivityMax},
                               joining);
  group_.activities.release(joining.activity);
}

void Sizing::shrink_to(int target, const Activity& activity, EventId cause) {
  fleet::Activities& activities = group_.activities;
  const fleet::ActivityId id = activities.begin(activity, cause);
  const fleet::Leaving leaving{.reason = Reason::kScaleIn,
                               .cause = activities[id].started,
                               .activity = id,
                               .exit = group_.scale_in_exit()};
  fleet::RemovalOrder order(group_, removal_);
  for (int left = kInstancesPerActivityMax; left > 0; --left) {
    const int excess = group_.fleet.stable_size() - target;
    const auto victim = order.next({.final_size = target, .weight_max = excess});
    if (!victim) {
      if (exceeds(target)) activities.count_failed(id, excess, Failure::kNoCandidate, kNoEvent);
      break;
    }
    lifecycle_.shutdown.remove(*victim, leaving);
  }
  activities.release(id);
}

int Sizing::rule_base() const {
  return group_.settings().desired ? group_.fleet.stable_size() : group_.fleet.committed_size();
}

std::optional<Refusal> Sizing::resize(const Resize& request, EventId cause) {
  const GroupSettings& settings = group_.settings();
  const int base = rule_base();
  const int goal = std::clamp(request.goal, settings.min_size, settings.max_size);
  const bool at_once = request.by_alarm || !settings.desired;
  const Activity activity{.kind = request.goal < base ? Reason::kScaleIn : Reason::kScaleOut,
                          .overlap = request.by_alarm ? Overlap::kExclusive : Overlap::kParallel,
                          .cooldown = request.cooldown};

  std::optional<Refusal> refusal = refuse_activity(group_, activity.overlap);
  if (!refusal && goal == base && (at_once || goal == settings.desired)) {
    refusal = refusal::kNoChange;
  }
  if (!refusal && at_once &&
      group_.processes.is_suspended(goal < base ? Process::kTerminate : Process::kLaunch)) {
    refusal = refusal::kSuspended;
  }
  if (refusal) return group_.activities.reject(activity.kind, *refusal, cause);

  if (goal != base) reversals_.note_move(goal > base);
  if (settings.desired && goal != settings.desired) {
    group_.set_desired(goal, cause);
    cause = group_.size_gap_cause();
  }
  // The bounds can reverse a rule: "remove 1" in a group below its minimum adds instances.
  Activity clamped = activity;
  clamped.kind = goal < base ? Reason::kScaleIn : Reason::kScaleOut;
  if (!at_once) {
    deferred_cooldown_ = request.cooldown;
  } else if (goal > group_.fleet.committed_size()) {
    grow(goal - group_.fleet.committed_size(), clamped, request.warmup, cause);
  } else if (exceeds(goal)) {
    shrink_to(goal, clamped, cause);
  }
  group_.changed.raise();
  return std::nullopt;
}

}  // namespace fleetsim::alibaba
