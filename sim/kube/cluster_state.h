#pragma once

#include <map>

#include "sim/kube/node_pool.h"
#include "sim/kube/workloads/pods.h"

namespace fleetsim::kube {

/// What is true of the cluster, whoever's controllers run it. Each of its parts owns its own facts,
/// and it has the operations that must keep several of them in step. Planners take it as const.
class ClusterState {
 public:
  ClusterState(cloud::World& run, fleet::GroupControllers& groups, Wakeups& wakeups);

  Time now() const { return world.now(); }
  const ClusterSpec& spec() const { return world.scenario.cluster; }

  const std::map<GroupId, NodePool>& pools() const { return pools_; }
  const NodePool& pool(GroupId id) const { return pools_.at(id); }
  NodePool& pool(GroupId id) { return pools_.at(id); }
  const NodePool& pool_of(NodeId id) const { return pool(nodes[id].pool); }

  /// The node's machine, as its group sees it.
  const fleet::Member& member_of(NodeId id) const {
    return pool_of(id).group().fleet[nodes[id].member];
  }
  /// Whether the group would let it go: it is not protected, on standby, or being replaced.
  bool is_removable(NodeId id) const { return member_of(id).is_candidate(); }
  /// Whether it runs an image that keeps it from being Ready.
  bool has_broken_image(NodeId id) const { return member_of(id).health == fleet::Health::kBroken; }

  /// Adds, updates or deletes the node of a member that has changed. None if it has no node.
  std::optional<NodeId> sync_node(GroupId group, fleet::MemberId member);
  /// Deletes the nodes that were kept registered in zones that have come back.
  void forget_lost_nodes();
  /// Has the group remove the node's machine, and shrink by it.
  void scale_in(NodeId id, EventId cause);
  /// Changes a node's kubelet, labels or taints, and evicts what does not belong there any more.
  void reconfigure(NodeId id, const NodeTemplate& configuration, EventId cause);

  // A fault and a restart each keep a node from being Ready, although its machine is sound.
  void begin_fault(NodeId id, const NodeFault& fault, EventId cause);
  void end_fault(NodeId id, EventId cause);
  /// For a rollout that reboots the node or replaces its disk.
  void begin_restart(NodeId id, EventId cause);
  void end_restart(NodeId id, bool fixes_fault, EventId cause);

  /// Logs something that happened to one node.
  EventId record(ClusterEvent::Kind kind, NodeId id, EventId cause,
                 ClusterReason why = ClusterReason::kNone,
                 std::optional<WorkloadId> workload = std::nullopt);
  EventId record_stuck_drain(NodeId id, const DrainObstacle& obstacle, EventId cause);

  cloud::World& world;
  Nodes nodes;
  Pods pods;

 private:
  /// The group's member is where the log and the metrics see that a node is not Ready.
  void report_readiness(NodeId id, Reason reason, EventId cause);

  std::map<GroupId, NodePool> pools_;
};

}  // namespace fleetsim::kube
