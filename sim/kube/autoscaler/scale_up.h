#pragma once

#include "sim/kube/pool_manager.h"

namespace fleetsim::kube {

/// How many pods of each workload have no node, with the largest pods first.
using PendingPods = std::vector<std::pair<WorkloadId, std::int64_t>>;

/// Packs pods onto at most `nodes_max` empty nodes, first fit, and takes them out of `pending`.
/// Returns what is used of each node.
std::vector<Resources> pack(const ClusterSpec& cluster, PendingPods& pending,
                            const NodeOffer& offer, int nodes_max);

/// The half of the cluster autoscaler that adds nodes: POOL-24 to POOL-26.
class ScaleUp {
 public:
  ScaleUp(ClusterState& cluster, const PoolManager& manager)
      : cluster_(cluster), manager_(manager) {}

  /// Gives up on nodes that failed or are overdue. True while it waits for any.
  bool review_requests();
  /// Grows one pool for the pods that have no node. True if it asked for any.
  bool grow();

  /// Why a workload's pods wait, as far as can be said before a scan.
  ClusterReason reason_before_scan(WorkloadId workload);

  Time last_growth() const { return last_growth_; }

 private:
  struct PoolStatus {
    /// Since when the group has had fewer machines than it was asked for.
    Time short_since = kNever;
    /// Nodes launched up to then have been given up on.
    Time given_up_to = -kNever;
    Time failed_at = -kNever;
    Duration back_off{};
    EventId back_off_event = kNoEvent;
  };
  struct Template {
    std::pair<std::uint64_t, fleet::LaunchSourceId> revision;
    NodeOffer offer;
  };
  struct Option {
    GroupId pool;
    int nodes;
    /// The idle shares of CPU and of memory on the new nodes, added together.
    double waste;
    bool has_gpus;
    WorkloadId for_workload;
  };

  /// What a new node of the pool is sure to offer.
  const NodeOffer& template_of(GroupId id);
  // Each is true while the pool waits: for machines to register, or to be launched at all.
  bool review(GroupId id);
  bool review_booting(GroupId id);
  bool review_missing(GroupId id);
  void back_off(GroupId id, ClusterReason why);
  int nodes_coming(GroupId id);
  /// `ClusterReason::kNone` if the pool may grow.
  ClusterReason obstacle_to(GroupId id);
  std::optional<Option> option_of(GroupId id, const PendingPods& pending);
  Option choose(std::vector<Option> options) const;
  /// The pods that will still have no node once those that are on their way have come.
  PendingPods pending_beyond_coming();
  /// Logs why each workload's pods wait after this scan.
  void explain(const PendingPods& pending);

  ClusterState& cluster_;
  const PoolManager& manager_;
  std::map<GroupId, PoolStatus> statuses_;
  std::map<GroupId, Template> templates_;
  Time last_growth_ = -kNever;
};

}  // namespace fleetsim::kube
