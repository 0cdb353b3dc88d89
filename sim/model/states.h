#pragma once

#include <cstdint>

#include "sim/base/names.h"
#include "sim/model/ids.h"

namespace fleetsim::inline model {

// The states and reasons that events carry. Their names are those of the event log and of metric
// labels, which are the same for every provider.

enum class Market : std::uint8_t { kOnDemand, kSpot, kSubscription };
constexpr auto names(Market) { return words("on_demand", "spot", "subscription"); }

/// Two are never the service's view: `kUnhealthy` marks a member that serves nothing, and
/// `kInitializing` one that is in service before its application has started.
enum class State : std::uint8_t {
  kPending,
  kPendingWait,
  kInService,
  kProtected,
  kStandby,
  kUnhealthy,
  kRemovingWait,
  kRemoving,
  kStopped,
  kTerminated,
  kInitializing,
  kWarmedPending,
  kWarmedStopped,
  kWarmedRunning,
};
constexpr auto names(State) {
  return words("Pending", "Pending:Wait", "InService", "Protected", "Standby", "Unhealthy",
               "Removing:Wait", "Removing", "Stopped", "Terminated", "InService:Initial",
               "Warmed:Pending", "Warmed:Stopped", "Warmed:Running");
}
constexpr bool is_starting(State state) {
  return is_any_of(state, State::kPending, State::kPendingWait, State::kInitializing);
}
/// It is in the warm pool, outside the group's size.
constexpr bool is_warmed(State state) {
  return is_any_of(state, State::kWarmedPending, State::kWarmedStopped, State::kWarmedRunning);
}
constexpr bool is_serving(State state) {
  return state == State::kInService || state == State::kProtected;
}
/// It has joined the group, and has not begun to leave.
constexpr bool is_stable(State state) { return is_serving(state) || state == State::kStandby; }
/// It counts towards the group's size.
constexpr bool is_committed(State state) { return is_starting(state) || is_stable(state); }

/// Why an instance came, went or changed; also the kind of an activity.
enum class Reason : std::uint8_t {
  kInitial,
  kScaleOut,
  kScaleIn,
  kHealth,
  kRefresh,
  kRebalance,
  kReclaim,
  kRemedy,
  kSpotReturn,
  kLifetime,
  kFailedStart,
  kAttach,
  kDetach,
  kManual,
  kRollout,
  kRepair,
  kWarmPool,
  kSpotShare,
};
constexpr auto names(Reason) {
  return words("initial", "scale_out", "scale_in", "health", "refresh", "rebalance", "reclaim",
               "remedy", "spot_return", "lifetime", "failed_start", "attach", "detach", "manual",
               "rollout", "repair", "warm_pool", "spot_share");
}

/// Why a launch failed, or a removal found nothing to remove.
enum class Failure : std::uint8_t {
  kNone,
  kStock,
  kOutage,
  kNotSold,
  kAddresses,
  kPrice,
  kQuota,
  kImage,
  kHook,
  kLost,
  kNoCandidate,
};
constexpr auto names(Failure) {
  return words("none", "stock", "outage", "not_sold", "addresses", "price", "quota", "image",
               "hook", "lost", "no_candidate");
}

enum class ActivityStatus : std::uint8_t { kInProgress, kSuccessful, kWarning, kFailed, kRejected };
constexpr auto names(ActivityStatus) {
  return words("InProgress", "Successful", "Warning", "Failed", "Rejected");
}

enum class RefreshStatus : std::uint8_t {
  kPending,
  kInProgress,
  kPaused,
  kCheckpointPause,
  kCancelling,
  kRollbackInProgress,
  kSuccessful,
  kFailed,
  kCancelled,
  kRollbackSuccessful,
  kRollbackFailed,
  kBaking,
};
constexpr auto names(RefreshStatus) {
  return words("Pending", "InProgress", "Paused", "CheckpointPause", "Cancelling",
               "RollbackInProgress", "Successful", "Failed", "Cancelled", "RollbackSuccessful",
               "RollbackFailed", "Baking");
}
/// A switch without a default, so that the compiler asks about each status that is added.
constexpr bool is_open(RefreshStatus status) {
  switch (status) {
    case RefreshStatus::kPending:
    case RefreshStatus::kInProgress:
    case RefreshStatus::kPaused:
    case RefreshStatus::kCheckpointPause:
    case RefreshStatus::kCancelling:
    case RefreshStatus::kRollbackInProgress:
    case RefreshStatus::kBaking:
      return true;
    case RefreshStatus::kSuccessful:
    case RefreshStatus::kFailed:
    case RefreshStatus::kCancelled:
    case RefreshStatus::kRollbackSuccessful:
    case RefreshStatus::kRollbackFailed:
      break;
  }
  return false;
}
constexpr bool has_failed(RefreshStatus status) {
  return is_any_of(status, RefreshStatus::kFailed, RefreshStatus::kRollbackFailed);
}

/// What an operator can suspend in a group. `ProviderWords` has the service's names for them.
enum class Process : std::uint8_t {
  kLaunch,
  kTerminate,
  kHealthCheck,
  kAlarms,
  kSchedules,
  kReplaceUnhealthy,
  kRebalance,
  kRefresh,
  kRegistration,
};
inline constexpr std::size_t kProcessCount = 9;

}  // namespace fleetsim::inline model
