#pragma once

#include <set>
#include <vector>

#include "sim/base/slots.h"
#include "sim/cloud/world.h"
#include "sim/fleet/member.h"
#include "sim/kube/scheduler/topology_counts.h"
#include "sim/model/kube/node_offer.h"

namespace fleetsim::kube {

enum class NodeId : std::uint64_t {};

struct PodName {
  WorkloadId workload{};
  std::uint64_t number = 0;

  bool operator==(const PodName&) const = default;
};

/// A pool's machine as Kubernetes sees it, from its launch until it is dead or leaving.
// NOLINTNEXTLINE(bugprone-exception-escape): moving a flat_map of plain values cannot throw.
struct KubeNode {
  GroupId pool{};
  fleet::MemberId member{};
  InstanceName name{};
  Time launched{};
  /// From 1, in the order in which nodes were added.
  std::uint64_t serial = 0;

  /// What its pods request, those that are stopping included.
  Resources used;
  /// The part of that which the autoscaler ignores.
  Resources expendable;
  /// Oldest first.
  std::vector<PodName> pods;
  /// The pods in their grace period. They are no longer replicas, and only take up room.
  std::vector<PodName> stopping;
  Host host;

  /// It has been Ready at least once.
  bool has_registered = false;
  bool is_ready = false;

  /// A rollout, a repair or the autoscaler is at work on it, so the others keep off.
  bool is_locked = false;
  bool is_cordoned = false;
  // Either of these keeps it from being Ready.
  std::optional<NodeFault> fault;
  bool is_restarting = false;

  /// Its machine's latest change of state.
  EventId last_event = kNoEvent;

  bool takes_pods() const { return is_ready && !is_cordoned; }
  KindId kind() const { return host.kind; }
};

/// The little that the autoscaler reads of every node at every scan. It is kept apart from the
/// rest, so that a scan of a thousand nodes stays within the processor's cache.
struct NodeUsage {
  /// POOL-27: the larger of the shares of CPU and memory that are requested, or that of the GPUs.
  double utilization = 0;
  KindId kind{};
  bool has_gpus = false;
  /// Whether it takes pods, and the smallest would fit once expendable ones had made way.
  bool has_room = false;
};

/// What identical nodes have in common, so that it is worked out once for all of them.
struct NodeKind {
  GroupId pool{};
  ZoneId zone{};
  TypeId type{};
  NodeTemplate node;
  NodeOffer offer;
  /// Its value of each topology key, as a small number. None if it lacks the label.
  Table<KeyId, std::optional<std::size_t>> domains;
};

/// The cluster's nodes. It keeps those that take pods in order of load, so that placing a pod need
/// not look at every node.
class Nodes {
 public:
  /// A node's place among those of its kind that have room. The scheduler prefers the first.
  struct Rank {
    /// The requested shares of CPU and memory added together or, to pack pods, minus that.
    double load;
    std::uint64_t serial;
    NodeId id;

    auto operator<=>(const Rank&) const = default;
  };

  explicit Nodes(const cloud::World& world)
      : world_(world),
        rules_(world.scenario.cluster),
        counts_(rules_),
        label_values_(rules_.keys().size()),
        unregistered_(world.scenario.groups.size()) {}
  Nodes(const Nodes&) = delete;

  const ClusterSpec& spec() const { return world_.scenario.cluster; }
  const TopologyRules& rules() const { return rules_; }
  const TopologyCounts& counts() const { return counts_; }
  const Table<KindId, NodeKind>& kinds() const { return kinds_; }
  /// The nodes of the kind that take pods and are not full.
  const std::set<Rank>& ranked(KindId kind) const { return schedulable_[kind]; }

  KindId kind_for(GroupId pool, ZoneId zone, TypeId type, const NodeTemplate& node);
  const NodeKind& kind_of(NodeId id) const { return kinds_[nodes_[id].kind()]; }
  NodeOffer offer_for(GroupId pool, const NodeTemplate& node, std::span<const TypeId> types,
                      std::span<const ZoneId> zones) const;

  /// Adds the node of a machine that has just been launched.
  NodeId add(fleet::MemberId member, InstanceName name, KindId kind);
  void erase(NodeId id);
  /// POD-4: has spread constraints go on counting a node that is about to be erased, as not Ready.
  void keep_registered(NodeId id);
  /// Ends that for the nodes of a zone.
  void forget_lost(ZoneId zone);
  /// The kind of each node that is kept so.
  const std::vector<KindId>& lost() const { return lost_; }
  bool contains(NodeId id) const { return nodes_.contains(id); }
  const KubeNode& operator[](NodeId id) const { return nodes_[id]; }
  /// Oldest first.
  const std::vector<NodeId>& ids() const { return ids_; }
  const NodeUsage& usage_of(NodeId id) const {
    return usage_[Slots<NodeId, KubeNode>::slot_of(id)];
  }
  /// The nodes of a pool that have yet to be Ready for the first time.
  const std::map<fleet::MemberId, NodeId>& unregistered(GroupId pool) const {
    return unregistered_[pool];
  }

  // `Pods` decides these. A pod that keeps its room is `stopping` until it is released.
  void bind(NodeId id, PodName pod);
  void unbind(NodeId id, PodName pod, bool keeps_room);
  void release(NodeId id, PodName pod);

  /// Keeps the other controllers off the node until `unlock`.
  void lock(NodeId id);
  /// Keeps new pods off a node that the caller has locked, until `unlock`.
  void cordon(NodeId id);
  void unlock(NodeId id);

  // `ClusterState` calls these, since the node's pods or its machine must follow.
  void set_ready(NodeId id, bool is_ready);
  void reconfigure(NodeId id, const NodeTemplate& configuration);
  void set_fault(NodeId id, std::optional<NodeFault> fault) { nodes_[id].fault = fault; }
  void set_restarting(NodeId id, bool is_restarting) { nodes_[id].is_restarting = is_restarting; }
  void note_event(NodeId id, EventId event) { nodes_[id].last_event = event; }

  /// Changes whenever a node comes or goes, or its pods, readiness, lock or configuration change.
  std::uint64_t version() const { return version_; }

  Resources free_on(NodeId id) const { return kind_of(id).offer.room - nodes_[id].used; }

 private:
  /// For a change that may matter to where pods fit.
  template <class Change>
  void update(NodeId id, Change change);
  /// For one that may also matter to how the node is counted.
  template <class Change>
  void update_state(NodeId id, Change change);
  void free_room(KubeNode& node, WorkloadId workload);
  /// None if the node takes no further pod.
  std::optional<Rank> rank_of(NodeId id) const;
  void list(NodeId id);
  void unlist(NodeId id);
  void measure(NodeId id);

  const cloud::World& world_;
  TopologyRules rules_;
  TopologyCounts counts_;
  Table<KeyId, std::map<std::string, std::size_t>> label_values_;
  std::vector<KindId> lost_;
  Table<GroupId, std::map<fleet::MemberId, NodeId>> unregistered_;
  std::vector<NodeUsage> usage_;
  Slots<NodeId, KubeNode> nodes_;
  std::vector<NodeId> ids_;
  Table<KindId, NodeKind> kinds_;
  Table<KindId, std::set<Rank>> schedulable_;
  /// The least that any pod requests of each resource: a node with less is full.
  std::optional<Resources> least_request_;
  std::uint64_t added_ = 0;
  std::uint64_t version_ = 1;
};

}  // namespace fleetsim::kube
