#pragma once

#include <optional>

#include "sim/base/time.h"
#include "sim/model/states.h"

namespace fleetsim::kube {

// A rollout's checks return why it cannot go on, and it acts on those same answers. `explain` only
// puts them into words, so the two cannot disagree.

enum class RolloutBlocker : std::uint8_t {
  /// Nothing keeps it from starting a batch.
  kNone,

  // Why it starts no batch.
  kPausedByOperator,
  kPausedByPolicy,
  kOtherPool,
  /// The pool has more nodes than it is asked to have, and its group has yet to remove them.
  kScaleIn,
  kBatchInterval,
  kMaintenanceWindow,
  kSurgeStarting,
  /// These two are about the nodes that have not had their turn.
  kNodesStarting,
  kNodesLocked,

  // Why its batch has not ended.
  kDisruptionBudget,
  kNodesUpdating,
  /// As `kDisruptionBudget`, for a node that is drained to take the surge back.
  kSurgeDraining,
  /// A drain has evicted every pod, and some have yet to stop.
  kGracePeriod,
};

/// A blocker, with the figures that go with it.
struct RolloutWait {
  RolloutBlocker blocker = RolloutBlocker::kNone;
  /// When it ends by itself. For a drain, when that is given up.
  Time until = kNever;
  /// How many nodes it is about.
  int nodes = 0;
  /// For `kOtherPool`, the pool whose rollout has the turn.
  std::optional<GroupId> pool;
  /// For a drain, the workload whose disruption budget or grace period is in the way.
  std::optional<WorkloadId> workload;

  bool blocks() const { return blocker != RolloutBlocker::kNone; }
};

/// The first thing that went wrong in a rollout. It ends as Failed once its batch has ended.
struct RolloutFailure {
  enum class Cause : std::uint8_t { kDrainTimedOut, kSlowToStop, kBrokenImage, kStillNotReady };

  Cause cause{};
  Time at{};
  InstanceName node{};
  /// For a drain, the workload whose budget or grace period was in the way, and for how long.
  std::optional<WorkloadId> workload;
  Duration drain_time{};
};

}  // namespace fleetsim::kube
