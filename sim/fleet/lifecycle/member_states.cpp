#include "sim/fleet/lifecycle/member_states.h"

namespace fleetsim::fleet {

EventId MemberStates::report(MemberId id, Member& member, State from, EventId cause) {
  Group& group = group_;
  if (const State to = member.true_state(); to != from) {
    const ProfileId profile = group.fleet.cohorts()[member.cohort].profile;
    member.last_event = group.world.journal.record(
        InstanceChanged{profile, member.name, from, to, member.reason}, cause);
    if (is_serving(from) != is_serving(to)) group.note_serving_change(member.last_event);
  }
  if (watcher_ != nullptr) watcher_->on_member_change(group.id, id);
  group.changed.raise();
  return member.last_event;
}

void MemberStates::fail_start(MemberId id, Failure failure, EventId cause) {
  Member& member = group_.fleet.notes(id);
  const EventId failed = group_.world.journal.record(
      LaunchFailed{group_.fleet.cohort_of(id).profile, 1, member.reason, failure}, cause);
  group_.activities.note_failed_launch(failed);
  member.reason = Reason::kFailedStart;
  terminate(id, failed, failure);
}

void MemberStates::terminate(MemberId id, EventId cause, Failure failure) {
  const Member& member = group_.fleet[id];
  if (member.health != Health::kReclaimed) {
    // The group never releases an attached instance, not even one that failed to join.
    if (member.exit == Exit::kDetach || group_.fleet.cohort_of(id).attached) {
      group_.cloud.forget(member.machine);
    } else {
      group_.cloud.release(member.machine);
    }
  }
  const EventId terminated = enter(id, State::kTerminated, cause);
  const bool failed = failure != Failure::kNone;
  if (failed && member.role == Role::kRegular) group_.note_size_gap(terminated);
  settle_activity(id, failure, failed ? cause : kNoEvent);
  group_.fleet.erase(id);
}

}  // namespace fleetsim::fleet
