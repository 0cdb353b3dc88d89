#include "sim/providers/alibaba/ack/manager/repairs.h"

#include <algorithm>

#include "sim/providers/alibaba/assumptions.h"

namespace fleetsim {
namespace {

constexpr Duration kRepairDrainLimit = 30 * kMinute;
constexpr Duration kNotReadyNoticed = 180 * kSecond;
constexpr Duration kDeadRuntimeNoticed = 90 * kSecond;

}  // namespace

void Repairs::afflict(NodeId id, const NodeFault& fault, Duration length, EventId cause) {
  const Duration unnoticed = fault.is_runtime ? kDeadRuntimeNoticed : kNotReadyNoticed;
  cluster_.nodes.notes(id).is_ailing = true;
  cluster_.nodes.notes(id).cure = fault.cure;
  cluster_.tell_group(id, Reason::kHealth, cause);
  cases_.push_back({id, fault.cure, cluster_.now() + length, Stage::kUnnoticed,
                    cluster_.now() + unnoticed, cluster_.nodes[id].last_event});
}

void Repairs::note_broken(NodeId id) {
  const auto is_known = [id](const Case& other) { return other.node == id && other.is_of_image; };
  if (std::ranges::any_of(cases_, is_known)) return;
  cases_.push_back({id, NodeFault::Cure::kNothing, kNever, Stage::kUnnoticed,
                    cluster_.now() + kNotReadyNoticed, cluster_.nodes[id].last_event, true});
}

bool Repairs::is_unwell(const Case& patient) const {
  return patient.is_of_image ? cluster_.is_broken(patient.node)
                             : cluster_.nodes[patient.node].is_ailing;
}

bool Repairs::is_halted(GroupId pool) const {
  return std::ranges::any_of(cases_, [&](const Case& other) {
    return other.stage == Stage::kFailed && cluster_.nodes.contains(other.node) &&
           cluster_.nodes[other.node].pool == pool && is_unwell(other);
  });
}

void Repairs::discharge(const Case& patient) {
  if (patient.stage != Stage::kUnnoticed && patient.stage != Stage::kFailed)
    cluster_.unclaim(patient.node);
  if (patient.is_of_image) return;
  cluster_.nodes.notes(patient.node).is_ailing = false;
  cluster_.tell_group(patient.node, Reason::kRepair, patient.last_event);
}

void Repairs::give_up(Case& patient) {
  cluster_.unclaim(patient.node);
  patient.stage = Stage::kFailed;
  patient.last_event =
      cluster_.record(ClusterEvent::Kind::kRepairFailed, patient.node, patient.last_event);
}

/// Moves on by one stage, if it can.
bool Repairs::take_step(Case& patient) {
  const NodeId id = patient.node;
  const Management& management = cluster_.pool_of(id).settings.management;
  const auto enter = [&](Stage stage, Duration length) {
    patient.stage = stage;
    patient.due = cluster_.now() + length;
  };
  const bool is_drained =
      patient.stage == Stage::kDraining && cluster_.pods.drain(id, patient.last_event);
  if (patient.stage == Stage::kFailed || (!is_drained && !cluster_.has_come(patient.due)))
    return false;

  if (patient.stage == Stage::kUnnoticed) {
    if (!management.auto_repair || cluster_.nodes[id].is_claimed ||
        is_halted(cluster_.nodes[id].pool))
      return false;
    cluster_.claim(id, false);
    patient.last_event = cluster_.record(ClusterEvent::Kind::kRepairBegan, id, patient.last_event);
    enter(Stage::kRestarting, cluster_.world.assume.time(OwnAssumption::kRepairTime));
  } else if (patient.stage == Stage::kDraining) {
    if (!is_drained) patient.last_event = cluster_.record_stuck_drain(id, patient.last_event);
    patient.last_event = cluster_.record(ClusterEvent::Kind::kReboot, id, patient.last_event);
    enter(Stage::kRebooting, cluster_.world.assume.time(Assumption::kNodeRestartTime));
  } else if (patient.cure <= (patient.stage == Stage::kRestarting ? NodeFault::Cure::kRestart
                                                                  : NodeFault::Cure::kReboot)) {
    patient.heals = cluster_.now();
  } else if (patient.stage == Stage::kRestarting && management.repair_reboots) {
    cluster_.claim(id, true);
    enter(Stage::kDraining, kRepairDrainLimit);
  } else {
    give_up(patient);
  }
  return true;
}

bool Repairs::advance(Case& patient) {
  if (!cluster_.nodes.contains(patient.node)) return true;
  while (is_unwell(patient) && !cluster_.has_come(patient.heals)) {
    if (!take_step(patient)) return false;
  }
  discharge(patient);
  return true;
}

void Repairs::advance() {
  for (std::size_t index = 0; index < cases_.size();) {
    if (advance(cases_[index])) {
      cases_.erase(cases_.begin() + static_cast<std::ptrdiff_t>(index));
    } else {
      ++index;
    }
  }
}

}  // namespace fleetsim
