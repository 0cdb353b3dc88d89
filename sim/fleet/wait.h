#pragma once

#include "sim/model/assumptions.h"
#include "sim/model/event.h"

namespace fleetsim::fleet {

// A controller's checks return why they cannot act, and it acts on those same answers. `explain`
// only puts them into words, so the two cannot disagree.

/// What keeps a controller from doing something now.
enum class Blocker : std::uint8_t {
  /// Nothing does: there is nothing to do, or it is being done at this instant.
  kNone,

  kDisabled,
  kNothingToLaunchFrom,
  /// The service has stopped trying after too long a run of failures.
  kGaveUp,
  kLaunchSuspended,
  kTerminateSuspended,
  kHealthCheckSuspended,
  kAlarmsSuspended,
  kReplaceUnhealthySuspended,
  kRebalanceSuspended,
  kRefreshSuspended,
  kOtherActivity,
  /// An open refresh caps the size of the whole group.
  kRefreshCeiling,
  /// There is work, which the next periodic check will do.
  kNextCheck,

  // Why an unhealthy instance stays.
  kUnseenByHealthCheck,
  kProtected,
  kOnStandby,
  kGracePeriod,
  kZonalShift,
  /// The service replaces only so many at a time.
  kWaitingItsTurn,

  // Why no policy adds capacity.
  kAtMaxSize,
  kNoPolicy,
  kNotAskedYet,
  kCooldown,
  kWarmup,

  // Why a refresh starts no batch.
  kCheckpointPause,
  kPausedByOperator,
  kBatchRunning,
  kBatchGap,
  /// Enough has been launched for the next checkpoint, but not all of it is ready.
  kCheckpointNotReady,
  kNoCandidateInService,
  kNoRoomInHealthyPercentages,
  kNoRoomUnderMaxSize,
  /// All that is left to replace is protected or on standby.
  kOnlyProtectedLeft,
  kAlarmLacksData,
  kRefreshingWarmPool,
  kBaking,

  // Why the zones stay uneven.
  kNotBalanced,
  kRebalanceRunning,
  kRebalanceOnlyOnRequest,
  kRebalanceNeedsStrictBalance,
  kGroupShort,
  kEvenEnough,
  kNoRoomToRebalance,
  kNothingToLaunchThere,
  kRefreshOpen,
};

/// The earliest time at which a periodic check has work or, if it has none, what blocks it.
struct Due {
  static constexpr Due at_once() { return {Time{}}; }
  static constexpr Due idle() { return {kNever}; }
  static constexpr Due blocked_by(Blocker blocker) { return {kNever, blocker}; }

  Time at;
  Blocker blocker = Blocker::kNone;
};

/// A blocker, with the figures that go with it.
struct Wait {
  Blocker blocker = Blocker::kNone;
  /// When it ends by itself.
  Time until = kNever;
  /// For a policy that was turned down, when it last asked, and the event that says so.
  std::optional<Time> asked_at;
  EventId event = kNoEvent;
  /// For `kOtherActivity`, the kind of one that is in the way.
  std::optional<Reason> activity;
  /// For `kCheckpointPause`, in percent.
  int checkpoint = 0;
  /// For a lack of room: the capacity that must serve and that does, and that which may exist and
  /// that does or is about to.
  int floor = 0;
  int serving = 0;
  int ceiling = 0;
  int existing = 0;
};

/// What a group may be waiting for.
enum class Awaited : std::uint8_t { kLaunch, kScaleOutByPolicy, kRefresh, kRebalance };

}  // namespace fleetsim::fleet
