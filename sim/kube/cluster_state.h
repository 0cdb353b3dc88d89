#pragma once

#include <map>

#include "sim/fleet/controller.h"
#include "sim/kube/pods.h"

namespace fleetsim {

/// A node pool: a scaling group, and what ACK adds to it.
struct NodePool {
  GroupController* group = nullptr;
  NodePoolSettings settings;
  std::map<MemberId, NodeId> nodes;
  /// Machines that the group will replace at its next health check.
  std::set<MemberId> dead;
  bool is_rolling = false;
  /// Nodes that a rollout has added for its duration.
  int surge = 0;

  const Group& state() const { return group->group(); }
  int size() const { return state().capacity(); }
  bool is_all_ready() const {
    return state().fleet.tally().serving == state().fleet.tally().committed;
  }
  void resize(int desired, EventId cause) const {
    group->scale_to(settings.bounds_for(desired), desired, cause);
  }
};

/// Told to look at the cluster again, now or later.
class Waker : public ChangeListener {
 public:
  virtual void wake_at(Time time) = 0;
};

/// Everything that the cluster's controllers share.
struct ClusterState {
  ClusterState(World& run, Waker& cluster)
      : world(run), waker(cluster), nodes(run), pods(run, nodes, cluster) {}

  Time now() const { return world.now(); }
  const ClusterSpec& spec() const { return world.scenario.cluster; }
  NodePool& pool_of(NodeId id) { return pools.at(nodes[id].pool); }
  /// Whether the group would let it go: it is not protected, on standby, or being replaced.
  bool is_removable(NodeId id) const {
    return pools.at(nodes[id].pool).state().fleet[nodes[id].member].is_candidate();
  }

  /// Whether it runs an image that keeps it from being Ready.
  bool is_broken(NodeId id) const {
    return pools.at(nodes[id].pool).state().fleet[nodes[id].member].health == Health::kBroken;
  }

  /// True once `time` has come. Until then, it makes sure that the cluster wakes for it.
  bool has_come(Time time) {
    if (time > now()) waker.wake_at(time);
    return time <= now();
  }

  EventId record(ClusterEvent::Kind kind, NodeId id, EventId cause,
                 ClusterReason why = ClusterReason::kNone,
                 std::optional<WorkloadId> workload = std::nullopt) {
    return world.journal.record(
        ClusterEvent{kind, why, nodes[id].pool, nodes[id].name, workload, 1}, cause);
  }
  EventId record_stuck_drain(NodeId id, EventId cause) {
    return record(ClusterEvent::Kind::kDrainStuck, id, cause, ClusterReason::kBudget,
                  nodes[id].pods.front().workload);
  }

  void claim(NodeId id, bool cordons) {
    nodes.update(id, [cordons](KubeNode& node) {
      node.is_claimed = true;
      node.is_cordoned = cordons;
    });
  }
  void unclaim(NodeId id) {
    nodes.update(id, [](KubeNode& node) { node.is_claimed = node.is_cordoned = false; });
  }

  /// Call after changing `is_ailing` or `is_down`.
  void tell_group(NodeId id, Reason reason, EventId cause) {
    const KubeNode& node = nodes[id];
    pool_of(id).group->lifecycle().edits.set_offline(node.member, node.is_ailing || node.is_down,
                                                     reason, cause);
  }

  /// Changes a node's kubelet, labels or taints, and evicts what no longer belongs there.
  template <class Change>
  void reconfigure(NodeId id, EventId cause, Change change) {
    NodeKind kind = nodes.kind_of(id);
    change(kind.node);
    const KindId changed = nodes.kind_for(kind.pool, kind.zone, kind.type, kind.node);
    nodes.update(id, [changed](KubeNode& node) { node.kind = changed; });
    pods.clear_misfits(id, cause);
  }

  World& world;
  Waker& waker;
  Nodes nodes;
  Pods pods;
  std::map<GroupId, NodePool> pools;
  /// Differs from its last value if nodes, pods or settings may have changed.
  std::uint64_t version() const { return nodes.version() + reconciliations; }
  std::uint64_t reconciliations = 0;
};

}  // namespace fleetsim
