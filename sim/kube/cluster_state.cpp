#include "sim/kube/cluster_state.h"

namespace fleetsim::kube {

ClusterState::ClusterState(cloud::World& run, fleet::GroupControllers& groups, Wakeups& wakeups)
    : world(run), nodes(run), pods(run, nodes, wakeups) {
  for (const GroupId id : groups.ids()) {
    if (run.scenario.groups[id].node_pool) pools_.try_emplace(id, *groups[id]);
  }
}

std::optional<NodeId> ClusterState::sync_node(GroupId group, fleet::MemberId member) {
  NodePool& owner = pool(group);
  const fleet::Member& machine = owner.group().fleet[member];
  owner.note_health(member);
  std::optional<NodeId> id = owner.node_of(member);
  if (!is_committed(machine.state) || fleet::is_dead(machine.health)) {
    if (id) {
      pods.clear(*id, ClusterReason::kNodeGone, machine.last_event);
      if (nodes.rules().has_hard_spread() && nodes[*id].has_registered &&
          owner.group().cloud.is_down(nodes.kind_of(*id).zone) &&
          world.assume.flag(Assumption::kLostZoneKeepsNodes))
        nodes.keep_registered(*id);
      nodes.erase(*id);
      owner.remove_node(member);
    }
    return std::nullopt;
  }
  if (!id) {
    const Profile& labels = owner.group().fleet.cohort_of(member).labels;
    id = nodes.add(member, machine.name,
                   nodes.kind_for(group, labels.zone, labels.type, owner.node_template()));
    owner.add_node(member, *id);
  }
  nodes.note_event(*id, machine.last_event);
  if (const bool is_ready = is_serving(machine.true_state()); is_ready != nodes[*id].is_ready) {
    nodes.set_ready(*id, is_ready);
    pods.follow_readiness(*id);
  }
  return id;
}

void ClusterState::forget_lost_nodes() {
  const cloud::Cloud& cloud = pools_.begin()->second.group().cloud;
  for (const ZoneId zone : world.scenario.cloud.zones.ids()) {
    if (!cloud.is_down(zone)) nodes.forget_lost(zone);
  }
}

void ClusterState::scale_in(NodeId id, EventId cause) {
  pool(nodes[id].pool).controller().scale_in_member(nodes[id].member, cause);
}

void ClusterState::reconfigure(NodeId id, const NodeTemplate& configuration, EventId cause) {
  nodes.reconfigure(id, configuration);
  pods.clear_misfits(id, cause);
}

void ClusterState::begin_fault(NodeId id, const NodeFault& fault, EventId cause) {
  nodes.set_fault(id, fault);
  report_readiness(id, Reason::kHealth, cause);
}

void ClusterState::end_fault(NodeId id, EventId cause) {
  nodes.set_fault(id, std::nullopt);
  report_readiness(id, Reason::kRepair, cause);
}

void ClusterState::begin_restart(NodeId id, EventId cause) {
  nodes.set_restarting(id, true);
  report_readiness(id, Reason::kRollout, cause);
}

void ClusterState::end_restart(NodeId id, bool fixes_fault, EventId cause) {
  nodes.set_restarting(id, false);
  if (fixes_fault) nodes.set_fault(id, std::nullopt);
  report_readiness(id, Reason::kRollout, cause);
}

void ClusterState::report_readiness(NodeId id, Reason reason, EventId cause) {
  const KubeNode& node = nodes[id];
  fleet::MemberEdits& edits = pool(node.pool).controller().lifecycle().edits;
  edits.set_offline(node.member, node.fault || node.is_restarting, reason, cause);
}

EventId ClusterState::record(ClusterEvent::Kind kind, NodeId id, EventId cause, ClusterReason why,
                             std::optional<WorkloadId> workload) {
  return world.journal.record(ClusterEvent{kind, why, nodes[id].pool, nodes[id].name, workload, 1},
                              cause);
}

EventId ClusterState::record_stuck_drain(NodeId id, const DrainObstacle& obstacle, EventId cause) {
  return record(ClusterEvent::Kind::kDrainStuck, id, cause, obstacle.why, obstacle.workload);
}

}  // namespace fleetsim::kube
