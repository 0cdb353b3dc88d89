#pragma once

#include <set>
#include <vector>

#include "sim/base/slots.h"
#include "sim/cloud/world.h"
#include "sim/fleet/member.h"
#include "sim/model/kube/node_offer.h"

namespace fleetsim {

enum class NodeId : std::uint64_t {};
enum class KindId : std::uint32_t {};

struct PodName {
  WorkloadId workload{};
  std::uint64_t number = 0;

  bool operator==(const PodName&) const = default;
};

/// A pool's machine as Kubernetes sees it, from its launch until it is dead or leaving.
struct KubeNode {
  GroupId pool{};
  MemberId member{};
  InstanceName name{};
  KindId kind{};
  Time launched{};
  std::uint64_t serial = 0;

  Resources used;
  std::vector<PodName> pods;

  bool has_registered = false;
  bool is_ready = false;

  /// A rollout, a repair or the autoscaler is at work on it, so the others keep off.
  bool is_claimed = false;
  bool is_cordoned = false;
  // Either one keeps it from being Ready.
  bool is_ailing = false;
  bool is_down = false;
  NodeFault::Cure cure = NodeFault::Cure::kRestart;  // While it is ailing.

  EventId last_event = kNoEvent;

  bool takes_pods() const { return is_ready && !is_cordoned; }
};

/// Nodes that no pod tells apart.
struct NodeKind {
  GroupId pool{};
  ZoneId zone{};
  TypeId type{};
  NodeTemplate node;
  NodeOffer offer;
};

/// The cluster's nodes, with those that take pods kept in order of load.
class Nodes {
 public:
  explicit Nodes(const World& world) : world_(world) {}

  KindId kind_for(GroupId pool, ZoneId zone, TypeId type, const NodeTemplate& node);
  const NodeKind& kind_of(NodeId id) const { return kinds_[nodes_[id].kind]; }
  NodeOffer offer_for(GroupId pool, const NodeTemplate& node, std::span<const TypeId> types,
                      std::span<const ZoneId> zones) const;

  NodeId add(KubeNode node);
  void erase(NodeId id);
  bool contains(NodeId id) const { return nodes_.contains(id); }
  const KubeNode& operator[](NodeId id) const { return nodes_[id]; }
  /// Oldest first.
  const std::vector<NodeId>& ids() const { return ids_; }

  template <class Change>
  void update(NodeId id, Change change) {
    unlist(id);
    change(nodes_[id]);
    list(id);
    ++version_;
  }
  /// For the fields that placement does not depend on.
  KubeNode& notes(NodeId id) { return nodes_[id]; }
  /// Changes with every change to a node or its pods.
  std::uint64_t version() const { return version_; }

  Resources free_on(NodeId id) const { return kind_of(id).offer.room - nodes_[id].used; }

  /// The node that the scheduler would pick for one more pod.
  std::optional<NodeId> best_for(WorkloadId workload) const;

 private:
  struct Rank {
    double load;
    std::uint64_t serial;
    NodeId id;

    auto operator<=>(const Rank&) const = default;
  };

  std::optional<Rank> rank_of(NodeId id) const;
  void list(NodeId id);
  void unlist(NodeId id);

  const World& world_;
  Slots<NodeId, KubeNode> nodes_;
  std::vector<NodeId> ids_;
  Table<KindId, NodeKind> kinds_;
  Table<KindId, std::set<Rank>> open_;
  /// The least that any pod requests of each resource: a node with less is full.
  std::optional<Resources> least_request_;
  std::uint64_t added_ = 0;
  std::uint64_t version_ = 1;
};

}  // namespace fleetsim
