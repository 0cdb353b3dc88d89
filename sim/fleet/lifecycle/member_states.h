#pragma once

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

/// Told of every change to a member, as soon as the fleet's counts and the log show it.
class MemberWatcher {
 public:
  virtual ~MemberWatcher() = default;
  virtual void on_member_change(GroupId group, MemberId member) = 0;
  /// If the member completes its scale-in hooks itself once its work is done, how long that takes.
  virtual std::optional<Duration> time_to_drain(MemberId) { return std::nullopt; }
};

/// The one place where a member changes state, so that the counts, the log and the watcher agree.
class MemberStates {
 public:
  explicit MemberStates(Group& group) : group_(group) {}

  /// A group has one at most: its cluster, its requests or its jobs.
  void watch(MemberWatcher& watcher) { watcher_ = &watcher; }
  std::optional<Duration> time_to_drain(MemberId id) const {
    return watcher_ != nullptr ? watcher_->time_to_drain(id) : std::nullopt;
  }

  /// Returns the member's latest event, which is new if the state that the log shows has changed.
  template <class Edit>
  EventId change(MemberId id, EventId cause, Edit edit) {
    Fleet& fleet = group_.fleet;
    Member& member = fleet.notes(id);
    const State from = member.true_state();
    fleet.update(id, edit);
    return report(id, member, from, cause);
  }
  EventId enter(MemberId id, State state, EventId cause) {
    return change(id, cause, [state](Member& member) { member.state = state; });
  }

  /// Tells the activity that waits for the member, if there is one, how that has ended.
  void settle_activity(MemberId id, Failure failure, EventId obstacle = kNoEvent) {
    const ActivityId activity = std::exchange(group_.fleet.notes(id).activity, {});
    if (activity == ActivityId{}) return;
    if (failure == Failure::kNone) {
      group_.activities.count_done(activity);
    } else {
      group_.activities.count_failed(activity, 1, failure, obstacle);
    }
    group_.activities.release(activity);
  }

  /// Ends a member that never got into service.
  void fail_start(MemberId id, Failure failure, EventId cause);
  /// Gives back its machine, and forgets the member.
  void terminate(MemberId id, EventId cause, Failure failure = Failure::kNone);

  /// Calls `(self->*Step)(id)` after `delay`. The member may be gone by then.
  template <auto Step, class Self>
  void after(Self* self, Duration delay, MemberId id) {
    group_.world.scheduler.at<Step>(group_.now() + delay, group_.turn(Phase::kCompletion), self,
                                    id);
  }

 private:
  [[gnu::noinline]] EventId report(MemberId id, Member& member, State from, EventId cause);

  Group& group_;
  MemberWatcher* watcher_ = nullptr;
};

}  // namespace fleetsim::fleet
