#pragma once

#include "sim/kube/cluster_state.h"

namespace fleetsim {

/// Pods without a node, the largest first.
using Backlog = std::vector<std::pair<WorkloadId, std::int64_t>>;

/// Packs pods onto at most `nodes_max` empty nodes, first fit, and takes them off the backlog.
/// Returns what is used of each node.
std::vector<Resources> pack(const ClusterSpec& cluster, Backlog& backlog, const NodeOffer& offer,
                            int nodes_max);

/// The autoscaler's growing half: POOL-24 to POOL-26.
class ScaleUp {
 public:
  explicit ScaleUp(ClusterState& cluster) : cluster_(cluster) {}

  /// Gives up on nodes that failed or are overdue. True while it waits for any.
  bool review_requests();
  /// Grows one pool for the pods that have no node. True if it asked for any.
  bool grow();

  /// Why a workload's pods wait, as far as can be said before a scan.
  ClusterReason first_reason(WorkloadId workload);

  Time last_growth() const { return last_growth_; }

 private:
  struct Record {
    /// Since when the group has had fewer machines than it was asked for.
    Time short_since = kNever;
    /// Nodes launched up to then have been given up on.
    Time written_off = -kNever;
    Time failed_at = -kNever;
    Duration back_off{};
    EventId back_off_event = kNoEvent;
  };
  struct Template {
    std::pair<std::uint64_t, LaunchSourceId> revision;
    NodeOffer offer;
  };
  struct Option {
    GroupId pool;
    int nodes;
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
  std::optional<Option> option_of(GroupId id, const Backlog& backlog);
  Option choose(std::vector<Option> options) const;
  Backlog backlog_beyond_coming();
  void explain(const Backlog& backlog);

  ClusterState& cluster_;
  std::map<GroupId, Record> records_;
  std::map<GroupId, Template> templates_;
  Time last_growth_ = -kNever;
};

}  // namespace fleetsim
