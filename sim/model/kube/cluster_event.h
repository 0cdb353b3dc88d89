#pragma once

#include <optional>

#include "sim/model/states.h"

namespace fleetsim::inline model {

/// Why pods wait, a node stays, or pods had to leave.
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
};
constexpr auto names(ClusterReason) {
  return words("none", "no_match", "too_large", "no_room", "awaiting_scan", "nodes_coming",
               "not_from_zero", "at_max_size", "backing_off", "halted", "budget", "system_pod",
               "opted_out", "local_storage", "few_replicas", "no_room_elsewhere", "at_min_size",
               "scale_down_off", "rolling_out", "launch_failed", "never_registered", "drained",
               "node_gone", "node_not_ready", "node_changed");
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
  };

  Kind kind{};
  ClusterReason why = ClusterReason::kNone;
  std::optional<GroupId> pool;
  std::optional<InstanceName> node;
  std::optional<WorkloadId> workload;
  /// A number of pods or of nodes or, for a back-off, its length in seconds.
  int count = 0;
};
constexpr auto names(ClusterEvent::Kind) {
  return words("replicas", "pods_pending", "pods_placed", "pods_evicted", "scale_up", "back_off",
               "scale_down", "node_kept", "batch", "drain_stuck", "repair_began", "reboot",
               "repair_failed");
}

}  // namespace fleetsim::inline model
