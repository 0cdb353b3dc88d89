#pragma once

#include "sim/kube/cluster_state.h"

namespace fleetsim {

/// The autoscaler's shrinking half: POOL-27 and POOL-28.
class ScaleDown {
 public:
  explicit ScaleDown(ClusterState& cluster) : cluster_(cluster) {}

  /// Finds the nodes that are not needed, and starts to remove those that have waited long enough.
  void scan(Time last_growth);
  /// Carries on with the node that is being drained.
  void advance();

  /// Whether time alone can give the next scan something to do.
  bool is_waiting() const { return !unneeded_.empty() || !resting_.empty(); }

 private:
  using Blocker = std::pair<ClusterReason, std::optional<WorkloadId>>;
  struct Drain {
    NodeId node;
    Time deadline;
    EventId cause;
  };

  bool is_underused(NodeId id) const;
  Blocker blocker_of(NodeId id) const;
  void keep(NodeId id, const Blocker& blocker);
  void find_unneeded();
  bool has_room_to_shrink(NodeId id) const;
  void remove(NodeId id, EventId cause);
  void abandon_drain(NodeId id, EventId cause);

  ClusterState& cluster_;
  std::map<NodeId, Time> unneeded_;       // Since when.
  std::map<NodeId, ClusterReason> kept_;  // What has been logged.
  std::map<NodeId, Time> resting_;        // Until when, after a failed drain.
  std::map<GroupId, int> failed_drains_;  // In a row.
  Time rests_until_ = -kNever;
  std::optional<Drain> drain_;
  std::uint64_t looked_at_ = 0;
};

}  // namespace fleetsim
