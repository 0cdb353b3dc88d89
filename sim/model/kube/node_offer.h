#pragma once

// What a node offers to pods: how much, and to which.

#include <optional>
#include <span>

#include "sim/model/spec/scenario_spec.h"

namespace fleetsim {

/// POOL-11: what the kubelet and the system keep together, unless told otherwise.
Resources default_reservation(const Resources& capacity, int minor_version);

/// POOL-10.
Resources allocatable_of(const Resources& capacity, const Kubelet& kubelet, int minor_version);

/// POOL-12: the share of a type's memory that the operating system does not see.
double memory_overhead_of(double memory_gib, const Assumptions& assume);

/// What the operating system sees of a machine, with POOL-13's limit on pods.
Resources capacity_of(const InstanceType& type, const ClusterSpec& cluster, const Kubelet& kubelet,
                      double memory_overhead);

/// How a node takes to a workload's pods, from best to worst.
enum class Welcome : std::uint8_t { kYes, kReluctant, kStayOnly, kEvict };

struct NodeOffer {
  Resources capacity;
  Resources allocatable;
  /// Allocatable, less the DaemonSets.
  Resources room;
  Table<WorkloadId, Welcome> welcome;

  bool takes(WorkloadId workload) const { return welcome[workload] <= Welcome::kReluctant; }
  /// Whether an empty node would take one of its pods.
  bool suits(const ClusterSpec& cluster, WorkloadId workload) const {
    return takes(workload) && room.covers(cluster.workloads[workload].requests);
  }
};

/// What a node of any of these types, in any of these zones, is sure to offer.
NodeOffer offer_of(const ScenarioSpec& scenario, GroupId pool, const NodeTemplate& node,
                   std::span<const TypeId> types, std::span<const ZoneId> zones,
                   const Assumptions& assume);

/// How long a workload's pods stay on a node that is not Ready.
Duration patience_of(const Workload& workload);

}  // namespace fleetsim
