#pragma once

#include <vector>

#include "sim/kube/cluster_state.h"

namespace fleetsim::kube {

/// A node that has turned NotReady while its machine runs.
struct Incident {
  /// Whether the node is still there, and still NotReady for this reason.
  bool is_ongoing(const ClusterState& cluster) const {
    if (!cluster.nodes.contains(node)) return false;
    return fault ? cluster.nodes[node].fault.has_value() : cluster.has_broken_image(node);
  }

  /// Unique within the run.
  std::uint64_t number = 0;
  NodeId node{};
  /// None if the cause is a broken image, which only another image fixes.
  std::optional<NodeFault> fault;
  Time began{};
  /// When the fault goes away by itself.
  Time ends = kNever;
  /// The event in which the node turned NotReady.
  EventId event = kNoEvent;
};

/// What a provider's service does about an incident.
class NodeRepairs {
 public:
  virtual ~NodeRepairs() = default;

  /// Does all that can be done now about an ongoing incident. True once the node is fixed.
  virtual bool advance(const Incident& incident) = 0;
  /// Lets go of an incident that is over, for whatever reason; its node may be gone. Returns the
  /// event that the node's recovery follows from.
  virtual EventId close(const Incident& incident) = 0;
};

/// The open incidents. Each ends when it is repaired, when its time is up, or when its node goes.
class Incidents {
 public:
  Incidents(ClusterState& cluster, Wakeups& wakeups, NodeRepairs& repairs)
      : cluster_(cluster), wakeups_(wakeups), repairs_(repairs) {}

  /// Carries out `node_not_ready`. False, with nothing done, if it selects too few Ready nodes.
  bool inject(const TimelineEntry& entry, const ActionTaken& action, RandomKey random_key,
              EventId cause);
  /// Opens an incident for a node with a broken image, unless it has one.
  void note_broken_image(NodeId id);
  void advance();

 private:
  void open(NodeId id, std::optional<NodeFault> fault, Time ends);

  ClusterState& cluster_;
  Wakeups& wakeups_;
  NodeRepairs& repairs_;
  std::vector<Incident> open_;
  std::uint64_t opened_ = 0;
};

}  // namespace fleetsim::kube
