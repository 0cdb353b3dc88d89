#pragma once

#include <algorithm>

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

/// The one timer behind all of a controller's periodic checks. It is set only for a tick at which
/// one of them has work.
class CheckTimer {
 public:
  explicit CheckTimer(const Group& group) : group_(group), scheduler_(group.world.scheduler) {}

  /// When it is set for, or `kNever`.
  Time due() const { return due_; }
  /// The first instant whose checks are still to come.
  Time earliest() const { return scheduler_.earliest_for(group_.turn(Phase::kCheck)); }
  /// Whether it is set for the very next tick of this period.
  bool is_imminent(Duration period) const {
    const Time tick_before = due_ - period;
    return tick_before == scheduler_.now() ? tick_before < earliest()
                                           : tick_before < scheduler_.now();
  }
  /// The first tick still to come that is no earlier than `time`.
  Time tick_from(Time time, Duration period, Duration offset = {}) const {
    return round_up(std::max(time, earliest()) - offset, period) + offset;
  }

  /// Has `(self->*Run)()` called at `time`, unless the timer is set for sooner.
  template <auto Run, class Self>
  void set(Time time, Self* self) {
    if (time >= due_) return;
    due_ = time;
    scheduler_.at<Run>(time, group_.turn(Phase::kCheck), self);
  }
  /// `Run` calls this first. It is false if an earlier tick has taken this one's place.
  bool take() {
    if (scheduler_.now() != due_) return false;
    due_ = kNever;
    return true;
  }

  /// Adds to a check's answer what goes with it, such as when the check next runs.
  Wait wait_of(Due check, Duration period, Duration offset = {}) const {
    if (!group_.processes.is_automatic()) return {group_.automation_blocker()};
    if (check.at != kNever) return {Blocker::kNextCheck, tick_from(check.at, period, offset)};
    Wait wait{check.blocker};
    if (check.blocker == Blocker::kOtherActivity)
      wait.activity = group_.activities.one_in_the_way();
    return wait;
  }

 private:
  const Group& group_;
  Scheduler& scheduler_;
  Time due_ = kNever;
};

}  // namespace fleetsim::fleet
