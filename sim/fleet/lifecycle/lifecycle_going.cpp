// From removal to release.
#include "sim/fleet/lifecycle/lifecycle_steps.h"

namespace fleetsim {

inline Duration Lifecycle::shutdown_time(MemberId id) const {
  if (const auto& grace = configuration_of(id).termination_grace) return *grace;
  const std::optional<RandomTime>& given = group_.world.scenario.cloud.remove_time;
  const Duration time = given ? given->draw(group_.fleet[id].random_key.of("removal"))
                              : group_.assume.time(Assumption::kRemoveTime);
  return group_.settings.reclaim_mode == ReclaimMode::kRelease
             ? std::min(time, group_.settings.stop_timeout)
             : time;
}

void Lifecycle::remove(MemberId id, const Leaving& leaving) {
  Member& member = group_.fleet.notes(id);
  check(is_stable(member.state), "only a stable member can be removed");
  member.reason = leaving.reason;
  member.exit = group_.fleet.cohort_of(id).attached ? Exit::kDetach : leaving.exit;
  member.activity = leaving.activity;
  if (leaving.activity != ActivityId{}) group_.activities.hold(leaving.activity);

  // A hook cannot hold what the cloud has already taken back.
  if (!leaving.hooks || group_.spec.scale_in_hooks.empty() || member.health == Health::kReclaimed) {
    begin_shutdown(id, leaving.cause);
  } else {
    ++member.hook_rounds;
    enter(id, State::kRemovingWait, leaving.cause);
    after<&Lifecycle::end_scale_in_hooks>(hook_outcome(id, Transition::kScaleIn).wait, id);
  }
  if (member.role == Role::kRegular) group_.gap_cause = member.last_event;
}

void Lifecycle::end_scale_in_hooks(MemberId id) {
  const Member& member = group_.fleet[id];
  if (member.health == Health::kReclaimed ||
      hook_outcome(id, Transition::kScaleIn).result != HookResult::kRollback) {
    begin_shutdown(id, member.last_event);
    return;
  }
  group_.gap_cause = enter(id, State::kInService, member.last_event);
  settle_activity(id, Failure::kHook);
}

void Lifecycle::begin_shutdown(MemberId id, EventId cause) {
  Duration time = group_.fleet[id].exit == Exit::kDetach ? Duration{} : shutdown_time(id);
  if (group_.settings.has_load_balancer()) time += group_.assume.time(Assumption::kLbDrainDelay);
  enter(id, State::kRemoving, cause);
  after<&Lifecycle::end_removal>(time, id);
}

void Lifecycle::end_removal(MemberId id) {
  const Member& member = group_.fleet[id];
  if (member.exit != Exit::kStop || member.health >= Health::kDead) {
    terminate(id, member.last_event);
    return;
  }
  group_.cloud.stop(member.machine);
  stopped_.push_back(id);
  enter(id, State::kStopped, member.last_event);
  settle_activity(id, Failure::kNone);
}

void Lifecycle::terminate(MemberId id, EventId cause, Failure failure) {
  const Member& member = group_.fleet[id];
  if (member.health != Health::kReclaimed) {
    // The group never releases an attached instance, not even one that failed to join (HLT-7).
    if (member.exit == Exit::kDetach || group_.fleet.cohort_of(id).attached) {
      group_.cloud.forget(member.machine);
    } else {
      group_.cloud.release(member.machine);
    }
  }
  const EventId terminated = enter(id, State::kTerminated, cause);
  const bool failed = failure != Failure::kNone;
  if (failed && member.role == Role::kRegular) group_.gap_cause = terminated;
  settle_activity(id, failure, failed ? cause : kNoEvent);
  group_.fleet.erase(id);
}

}  // namespace fleetsim
