#pragma once

#include <map>
#include <set>

#include "sim/fleet/controller.h"
#include "sim/kube/nodes.h"

namespace fleetsim::kube {

/// A scaling group whose members are nodes. It owns the pool's settings, and knows which node each
/// member is.
class NodePool {
 public:
  explicit NodePool(fleet::GroupController& controller)
      : controller_(controller), settings_(present(controller.group().spec.node_pool)) {}

  const fleet::Group& group() const { return controller_.group(); }
  fleet::GroupController& controller() { return controller_; }

  const NodePoolSettings& settings() const { return settings_; }
  /// Takes on new settings that its group has accepted.
  void adopt(NodePoolSettings settings) { settings_ = std::move(settings); }
  bool is_autoscaled() const { return settings_.autoscaling.has_value(); }
  NodeTemplate node_template() const { return node_template_of(group().world.scenario, settings_); }

  /// The number of nodes that it is asked to have.
  int size() const { return group().capacity(); }
  void resize(int size, EventId cause) {
    controller_.scale_to(settings_.bounds_for(size), size, cause);
  }
  bool is_all_ready() const {
    return group().fleet.tally().serving == group().fleet.tally().committed;
  }

  const std::map<fleet::MemberId, NodeId>& nodes() const { return nodes_; }
  std::optional<NodeId> node_of(fleet::MemberId member) const {
    const auto found = nodes_.find(member);
    return found == nodes_.end() ? std::nullopt : std::optional(found->second);
  }
  void add_node(fleet::MemberId member, NodeId node) { nodes_.emplace(member, node); }
  void remove_node(fleet::MemberId member) { nodes_.erase(member); }

  /// How many dead machines the group will replace at its next health check.
  int replacements_due() const { return static_cast<int>(dead_.size()); }
  /// Call whenever the member has changed.
  void note_health(fleet::MemberId id) {
    const fleet::Member& member = group().fleet[id];
    if (fleet::is_dead(member.health) && member.is_candidate()) {
      dead_.insert(id);
    } else {
      dead_.erase(id);
    }
  }

 private:
  fleet::GroupController& controller_;
  NodePoolSettings settings_;
  std::map<fleet::MemberId, NodeId> nodes_;
  std::set<fleet::MemberId> dead_;
};

}  // namespace fleetsim::kube
