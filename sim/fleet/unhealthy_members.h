#pragma once

#include <vector>

#include "sim/fleet/group_state.h"

namespace fleetsim {

/// The members that serve nothing, and which of them the enabled health checks can see.
class UnhealthyMembers {
 public:
  explicit UnhealthyMembers(const GroupState& group) : group_(group) {}

  /// Call it just before the member's health changes.
  void add(MemberId id, Health health);
  bool is_empty() const { return dead_.empty() && broken_.empty(); }
  /// When the checks can first see that the member is unhealthy; `kNever` if they cannot.
  Time visible_from(const Member& member) const {
    if (member.health == Health::kHealthy) return kNever;
    const HealthCheck needed =
        member.health == Health::kBroken ? HealthCheck::kLoadBalancer : HealthCheck::kInstance;
    if (group_.settings.health_check < needed) return kNever;
    return member.joined + group_.assume.time(Assumption::kHealthGrace);
  }
  bool is_visible(const Member& member) const { return visible_from(member) <= group_.now(); }

  /// Calls `visit` with each ailing member of a kind that the checks can see, in order of failing.
  template <class Visit>
  void for_each_detectable(Visit visit) {
    const HealthCheck check = group_.settings.health_check;
    if (check >= HealthCheck::kInstance) sweep(dead_, false, visit);
    if (check >= HealthCheck::kLoadBalancer) sweep(broken_, true, visit);
  }

 private:
  template <class Visit>
  void sweep(std::vector<MemberId>& ids, bool broken, Visit& visit) const {
    // By hand: this runs all the time on a list of one or two, where `erase_if` is slow to start.
    auto kept = ids.begin();
    for (const MemberId id : ids) {
      if (!is_ailing(id, broken)) continue;
      visit(id, group_.fleet[id]);
      *kept++ = id;
    }
    ids.erase(kept, ids.end());
  }
  bool is_ailing(MemberId id, bool broken) const {
    if (!group_.fleet.contains(id)) return false;
    const Member& member = group_.fleet[id];
    if (member.state == State::kRemoving || member.state == State::kStopped) return false;
    return broken ? member.health == Health::kBroken : member.health >= Health::kDead;
  }

  const GroupState& group_;
  // Apart, so that a fleet of broken instances costs nothing under the ECS check.
  std::vector<MemberId> dead_;
  std::vector<MemberId> broken_;
};

}  // namespace fleetsim
