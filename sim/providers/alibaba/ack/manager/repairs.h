#pragma once

#include "sim/kube/cluster_state.h"

namespace fleetsim {

/// Nodes that have turned NotReady, and what a managed pool does about them (POOL-22).
class Repairs {
 public:
  explicit Repairs(ClusterState& cluster) : cluster_(cluster) {}

  /// It heals by itself after `length`.
  void afflict(NodeId id, const NodeFault& fault, Duration length, EventId cause);
  /// Call when a node that was Ready has got a broken image. Only another image can cure that.
  void note_broken(NodeId id);
  void advance();

 private:
  enum class Stage : std::uint8_t { kUnnoticed, kRestarting, kDraining, kRebooting, kFailed };
  struct Case {
    NodeId node;
    NodeFault::Cure cure;
    Time heals;
    Stage stage;
    Time due;
    EventId last_event;
    bool is_of_image = false;
  };

  /// True once the node is well again, or gone.
  bool advance(Case& patient);
  bool is_unwell(const Case& patient) const;
  bool take_step(Case& patient);
  void discharge(const Case& patient);
  void give_up(Case& patient);
  bool is_halted(GroupId pool) const;

  ClusterState& cluster_;
  std::vector<Case> cases_;
};

}  // namespace fleetsim
