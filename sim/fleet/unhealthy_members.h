#pragma once

#include <vector>

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

/// The members that serve nothing, and which of them the group's health check can see.
class UnhealthyMembers {
 public:
  explicit UnhealthyMembers(const Group& group) : group_(group) {}

  /// Call it just before the member's health changes.
  void add(MemberId id, Health health);
  bool is_empty() const { return dead_.empty() && broken_.empty(); }
  /// False only if `for_each_detectable` would visit nobody.
  bool may_have_detectable() const {
    return !dead_.empty() ||
           (!broken_.empty() && sees_broken_instances(group_.settings().health_check));
  }

  /// When the check can first see that the member is unhealthy; `kNever` if it cannot.
  Time visible_from(const Member& member) const {
    if (member.health == Health::kHealthy) return kNever;
    const HealthCheck check = group_.settings().health_check;
    const bool is_seen =
        is_dead(member.health) ? sees_dead_instances(check) : sees_broken_instances(check);
    return is_seen ? member.joined + group_.assume.time(Assumption::kHealthGrace) : kNever;
  }
  bool is_visible(const Member& member) const { return visible_from(member) <= group_.now(); }

  /// Whether a replacement may count: it passes the check, or need only be in service.
  bool counts_as_ready(const Member& member) const {
    // A load balancer does not check an instance that is not registered with it.
    if (member.offline && !is_dead(member.health)) return true;
    const bool fails =
        is_visible(member) ||
        (member.initializing && sees_broken_instances(group_.settings().health_check));
    return !fails || (!is_dead(member.health) &&
                      group_.assume.is(Assumption::kRefreshReady, RefreshReady::kInService));
  }

  /// Calls `visit` with each member whose fault the check can see, in the order that they failed.
  template <class Visit>
  void for_each_detectable(Visit visit) const {
    const HealthCheck check = group_.settings().health_check;
    if (sees_dead_instances(check)) sweep(dead_, false, visit);
    if (sees_broken_instances(check)) sweep(broken_, true, visit);
  }

 private:
  template <class Visit>
  void sweep(std::vector<MemberId>& ids, bool broken, Visit& visit) const {
    // By hand: this runs all the time on a list of one or two, where `erase_if` is slow to start.
    auto kept = ids.begin();
    for (const MemberId id : ids) {
      if (!still_belongs(id, broken)) continue;
      visit(id, group_.fleet[id]);
      *kept++ = id;
    }
    ids.erase(kept, ids.end());
  }
  bool still_belongs(MemberId id, bool broken) const {
    if (!group_.fleet.contains(id)) return false;
    const Member& member = group_.fleet[id];
    if (member.state == State::kRemoving || member.state == State::kStopped) return false;
    if (is_dead(member.health)) return !broken;
    return broken && (member.health == Health::kBroken || member.initializing);
  }

  const Group& group_;
  // Two lists, so that broken instances cost nothing under a check that cannot see them. A member
  // that has left or recovered is dropped only when its list is next read.
  mutable std::vector<MemberId> dead_;
  mutable std::vector<MemberId> broken_;
};

}  // namespace fleetsim::fleet
