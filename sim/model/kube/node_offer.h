#pragma once

// How much room a node has for pods, and which pods it takes.

#include <optional>
#include <span>

#include "sim/model/kube/kubernetes_rules.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::inline model {

/// The configuration that a new node of the pool gets.
NodeTemplate node_template_of(const ScenarioSpec& scenario, const NodePoolSettings& pool);

/// The pool's settings at time 0, then after each update.
std::vector<NodePoolSettings> settings_over_time(const ScenarioSpec& scenario, GroupId id);

/// POOL-10: the capacity, less what the kubelet keeps back from pods.
Resources allocatable_of(const Resources& capacity, const Kubelet& kubelet,
                         const Reservations& defaults);

/// What the operating system sees of a machine, with POOL-13's limit on pods.
Resources capacity_of(const KubernetesRules& rules, const InstanceType& type,
                      const ClusterSpec& cluster, const Kubelet& kubelet, double memory_overhead);

/// What a node's labels and taints mean for the pods of one workload.
struct PodFit {
  /// The scheduler may put new pods there. Those that are there already may stay either way.
  bool is_schedulable = true;
  /// It does so only if no other node has room.
  bool is_last_resort = false;
  /// Those that are there must leave.
  bool is_evicted = false;
  /// The two halves of `is_schedulable`, which decide whether a spread constraint counts the node.
  bool is_selected = true;
  bool is_tolerated = true;
};

struct NodeOffer {
  Resources capacity;
  Resources allocatable;
  /// Allocatable, less the DaemonSets.
  Resources room;
  Table<WorkloadId, PodFit> fits;

  bool takes(WorkloadId workload) const { return fits[workload].is_schedulable; }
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
Duration not_ready_stay_time(const Workload& workload);

}  // namespace fleetsim::inline model
