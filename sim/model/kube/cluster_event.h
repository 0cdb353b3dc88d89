#pragma once

#include <optional>

#include "sim/model/states.h"

namespace fleetsim::inline model {

/// Why pods wait, a node stays, pods had to leave, or an HPA acted.
enum class ClusterReason : std::uint8_t {
  kNone,
  kNoMatch,
  kTooLarge,
  kNoRoom,
  kAwaitingScan,
  kNodesComing,
  kNotFromZero,
  kAtMaxSize,
  kBackingOff,
  kHalted,
  kBudget,
  kSystemPod,
  kOptedOut,
  kLocalStorage,
  kFewReplicas,
  kNoRoomElsewhere,
  kAtMinSize,
  kScaleDownOff,
  kRollingOut,
  kLaunchFailed,
  kNeverRegistered,
  kDrained,
  kNodeGone,
  kNodeNotReady,
  kNodeChanged,
  kTopologySpread,
  kAntiAffinity,
  kVolumeZone,
  kEarlierPod,
  kGracePeriod,
  kExpendable,
  kPreempted,
  kCpuAboveTarget,
  kCpuBelowTarget,
};
constexpr auto names(ClusterReason) {
  return words("none", "no_match", "too_large", "no_room", "awaiting_scan", "nodes_coming",
               "not_from_zero", "at_max_size", "backing_off", "halted", "budget", "system_pod",
               "opted_out", "local_storage", "few_replicas", "no_room_elsewhere", "at_min_size",
               "scale_down_off", "rolling_out", "launch_failed", "never_registered", "drained",
               "node_gone", "node_not_ready", "node_changed", "topology_spread", "anti_affinity",
               "volume_zone", "earlier_pod", "grace_period", "expendable", "preempted",
               "cpu_above_target", "cpu_below_target");
}

/// Something that Kubernetes, its autoscaler or a managed pool did, or could not do.
struct ClusterEvent {
  enum class Kind : std::uint8_t {
    kReplicas,
    kPodsPending,
    kPodsPlaced,
    kPodsEvicted,
    kScaleUp,
    kBackOff,
    kScaleDown,
    kNodeKept,
    kBatch,
    kDrainStuck,
    kRepairBegan,
    kReboot,
    kRepairFailed,
    kHpaScaled,
    kHpaAtMax,
  };

  Kind kind{};
  ClusterReason why = ClusterReason::kNone;
  std::optional<GroupId> pool;
  std::optional<InstanceName> node;
  std::optional<WorkloadId> workload;
  /// A number of pods or of nodes or, for a back-off, its length in seconds. For an HPA it is the
  /// new replicas or, at its maximum, those that it would like.
  int count = 0;
  /// For pending pods, the rule that keeps them off the nodes that have room, if one does.
  ClusterReason constraint = ClusterReason::kNone;
  /// For an eviction, the zone of the node.
  ZoneId zone{};
  /// For an HPA, the replicas until now, and the CPU that it saw, in percent of the request.
  int replicas_before = 0;
  int cpu_percent = 0;
};
constexpr auto names(ClusterEvent::Kind) {
  return words("replicas", "pods_pending", "pods_placed", "pods_evicted", "scale_up", "back_off",
               "scale_down", "node_kept", "batch", "drain_stuck", "repair_began", "reboot",
               "repair_failed", "hpa_scaled", "hpa_at_max");
}

}  // namespace fleetsim::inline model
