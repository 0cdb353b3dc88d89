#pragma once

#include "sim/fleet/wait.h"
#include "sim/model/spec/group_spec.h"

namespace fleetsim::fleet {

/// What an operator, or the service itself, has switched off in a group.
class Processes {
 public:
  explicit Processes(ProcessSet suspended) : suspended_(suspended) {}

  bool is_enabled() const { return is_enabled_; }
  bool has_given_up() const { return has_given_up_; }
  bool is_suspended(Process process) const { return suspended_[index_of(process)]; }
  /// Whether the service checks the group and runs its policies.
  bool is_automatic() const { return is_enabled_ && !has_given_up_; }
  /// A replacement needs both a launch and a termination.
  Blocker replacement_blocker() const {
    if (is_suspended(Process::kLaunch)) return Blocker::kLaunchSuspended;
    return is_suspended(Process::kTerminate) ? Blocker::kTerminateSuspended : Blocker::kNone;
  }
  bool may_replace() const { return replacement_blocker() == Blocker::kNone; }

  void set_enabled(bool is_enabled) { is_enabled_ = is_enabled; }
  void set_given_up(bool has_given_up) { has_given_up_ = has_given_up; }
  void set_suspended(Process process, bool is_suspended) {
    suspended_[index_of(process)] = is_suspended;
  }

 private:
  bool is_enabled_ = false;
  bool has_given_up_ = false;
  ProcessSet suspended_;
};

}  // namespace fleetsim::fleet
