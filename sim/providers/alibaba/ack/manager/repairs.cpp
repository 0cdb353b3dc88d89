#include "sim/providers/alibaba/ack/manager/repairs.h"

#include <algorithm>

#include "sim/providers/alibaba/ack/pool_settings.h"
#include "sim/providers/alibaba/assumptions.h"

namespace fleetsim::alibaba {

using kube::NodeId;

namespace {

constexpr Duration kRepairDrainLimit = 30 * kMinute;

/// How long the service takes to notice.
Duration detection_time(const kube::Incident& incident) {
  return incident.fault && incident.fault->is_runtime ? 90 * kSecond : 180 * kSecond;
}

const Management& management_of(const kube::ClusterState& cluster, NodeId node) {
  return own_settings(cluster.pool_of(node).settings()).management;
}

}  // namespace

bool AutoRepair::advance(const kube::Incident& incident) {
  const Repair fresh{incident, Stage::kNotBegun, incident.began + detection_time(incident),
                     incident.event};
  Repair& repair = repairs_.try_emplace(incident.number, fresh).first->second;
  while (take_step(repair)) {
  }
  return repair.stage == Stage::kFixed;
}

EventId AutoRepair::close(const kube::Incident& incident) {
  const auto found = repairs_.extract(incident.number);
  if (found.empty()) return incident.event;
  if (found.mapped().holds_lock() && cluster_.nodes.contains(incident.node))
    cluster_.nodes.unlock(incident.node);
  return found.mapped().last_event;
}

bool AutoRepair::take_step(Repair& repair) {
  if (is_any_of(repair.stage, Stage::kFixed, Stage::kFailed)) return false;
  if (repair.stage == Stage::kDraining) return reboot_once_drained(repair);
  if (!wakeups_.wait_until(repair.due)) return false;
  if (repair.stage == Stage::kNotBegun) return begin(repair);

  const NodeId id = repair.incident.node;
  const std::optional<NodeFault>& fault = repair.incident.fault;
  const bool has_rebooted = repair.stage == Stage::kRebooting;
  if (fault && (has_rebooted ? fault->is_fixed_by_reboot() : fault->is_fixed_by_restart())) {
    repair.stage = Stage::kFixed;
  } else if (!has_rebooted && management_of(cluster_, id).repair_reboots) {
    cluster_.nodes.cordon(id);
    enter(repair, Stage::kDraining, kRepairDrainLimit);
  } else {
    give_up(repair);
  }
  return true;
}

bool AutoRepair::begin(Repair& repair) {
  const NodeId id = repair.incident.node;
  const kube::KubeNode& node = cluster_.nodes[id];
  if (!management_of(cluster_, id).auto_repair || node.is_locked || is_halted(node.pool))
    return false;
  cluster_.nodes.lock(id);
  record(repair, ClusterEvent::Kind::kRepairBegan);
  enter(repair, Stage::kRestarting, cluster_.world.assume.time(OwnAssumption::kRepairTime));
  return true;
}

bool AutoRepair::reboot_once_drained(Repair& repair) {
  const NodeId id = repair.incident.node;
  if (const std::optional<kube::DrainObstacle> obstacle =
          cluster_.pods.drain(id, repair.last_event)) {
    if (!wakeups_.wait_until(repair.due)) return false;
    // A disruption budget only delays the reboot.
    repair.last_event = cluster_.record_stuck_drain(id, *obstacle, repair.last_event);
  }
  record(repair, ClusterEvent::Kind::kReboot);
  enter(repair, Stage::kRebooting, cluster_.world.assume.time(Assumption::kNodeRestartTime));
  return true;
}

void AutoRepair::give_up(Repair& repair) {
  cluster_.nodes.unlock(repair.incident.node);
  repair.stage = Stage::kFailed;
  record(repair, ClusterEvent::Kind::kRepairFailed);
}

void AutoRepair::enter(Repair& repair, Stage stage, Duration length) const {
  repair.stage = stage;
  repair.due = cluster_.now() + length;
}

void AutoRepair::record(Repair& repair, ClusterEvent::Kind kind) {
  repair.last_event = cluster_.record(kind, repair.incident.node, repair.last_event);
}

bool AutoRepair::is_halted(GroupId pool) const {
  return std::ranges::any_of(repairs_, [&](const auto& entry) {
    const Repair& other = entry.second;
    return other.stage == Stage::kFailed && other.incident.is_ongoing(cluster_) &&
           cluster_.nodes[other.incident.node].pool == pool;
  });
}

}  // namespace fleetsim::alibaba
