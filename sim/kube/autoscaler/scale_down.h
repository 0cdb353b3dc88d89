#pragma once

#include "sim/kube/pool_manager.h"

namespace fleetsim::kube {

/// The half of the cluster autoscaler that removes nodes: POOL-27 and POOL-28.
class ScaleDown {
 public:
  ScaleDown(ClusterState& cluster, Wakeups& wakeups, const PoolManager& manager)
      : cluster_(cluster), wakeups_(wakeups), manager_(manager) {}

  /// Finds the nodes that are not needed, and starts to remove those that have waited long enough.
  void scan(Time last_growth);
  /// Carries on with the node that is being drained.
  void advance();
  /// Has the next scan look at every node again, since settings or pods may have changed.
  void note_change() { ++changes_; }

  /// Whether time alone can give the next scan something to do.
  bool is_waiting() const { return !unneeded_.empty() || !recheck_at_.empty(); }

 private:
  /// Why a node must stay, or `ClusterReason::kNone`.
  struct Unremovable {
    ClusterReason why = ClusterReason::kNone;
    std::optional<WorkloadId> workload;
  };
  struct Drain {
    NodeId node;
    Time deadline;
    EventId cause;
  };

  bool is_underused(NodeId id) const;
  Unremovable why_unremovable(NodeId id) const;
  /// Logs why a node stays, unless that was the last reason logged for it.
  void keep(NodeId id, const Unremovable& unremovable);
  void find_unneeded();
  bool has_room_to_shrink(NodeId id) const;
  void abandon_drain(NodeId id, const DrainObstacle& obstacle, EventId cause);

  ClusterState& cluster_;
  Wakeups& wakeups_;
  const PoolManager& manager_;
  /// Since when each node has been unneeded.
  std::map<NodeId, Time> unneeded_;
  /// The reason that was last logged for keeping each node.
  std::map<NodeId, ClusterReason> kept_;
  /// After a failed drain, no node is removed until the first time, nor that node until the second.
  Time paused_until_ = -kNever;
  std::map<NodeId, Time> recheck_at_;
  /// How many drains in a row have failed in each pool.
  std::map<GroupId, int> failed_drains_;
  std::optional<Drain> drain_;
  std::uint64_t changes_ = 0;
  std::uint64_t scanned_version_ = 0;
};

}  // namespace fleetsim::kube
