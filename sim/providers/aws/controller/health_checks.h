#pragma once

#include <vector>

#include "sim/fleet/member_notes.h"
#include "sim/providers/aws/controller/warm_pool.h"

namespace fleetsim::aws {

/// Finds unhealthy instances. It removes those that have stopped running, and marks the others to
/// be replaced at the service's pace (AWS-HLT-4).
class HealthChecks {
 public:
  HealthChecks(fleet::Group& group, fleet::Lifecycle& lifecycle, WarmPool& warm_pool)
      : group_(group), lifecycle_(lifecycle), warm_pool_(warm_pool) {}

  fleet::Due due() const {
    if (!lifecycle_.unhealthy.may_have_detectable()) return fleet::Due::idle();
    return group_.processes.is_suspended(Process::kHealthCheck)
               ? fleet::Due::blocked_by(fleet::Blocker::kHealthCheckSuspended)
               : fleet::Due::at_once();
  }
  /// Returns whether it has removed any.
  bool check();

  /// From when on a check finds the member to be unhealthy, whatever is suspended.
  fleet::Due detection_due(fleet::MemberId id) const;
  /// Whether the service sees that it does not run, and so removes it without waiting its turn.
  bool has_stopped(fleet::MemberId id) const {
    return is_dead(group_.fleet[id].health) && !is_impaired(id);
  }
  /// Why no unhealthy instance may be removed, if that is so.
  fleet::Blocker removal_blocker() const;
  /// AWS-HLT-3: for a member that comes back from standby.
  void restart_grace(fleet::MemberId id) { back_from_standby_[id] = group_.now(); }

  /// The first to have failed is last. Some may have left since.
  std::vector<fleet::MemberId>& marked() { return marked_; }
  const std::vector<fleet::MemberId>& marked() const { return marked_; }

 private:
  bool is_impaired(fleet::MemberId id) const;

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
  WarmPool& warm_pool_;
  std::vector<fleet::MemberId> marked_;
  std::vector<fleet::MemberId> leaving_;
  mutable fleet::MemberNotes<std::optional<Time>> back_from_standby_;
};

}  // namespace fleetsim::aws
