#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/base/table.h"

namespace fleetsim {

enum class ZoneId : std::uint8_t {};
enum class SubnetId : std::uint16_t {};
enum class TypeId : std::uint16_t {};
enum class ImageId : std::uint16_t {};
enum class TemplateId : std::uint16_t {};
/// The name of a scaling configuration or of a launch template's version.
enum class ConfigurationId : std::uint16_t {};
enum class GroupId : std::uint16_t {};
enum class RuleId : std::uint16_t {};
enum class WorkloadId : std::uint16_t {};
enum class EntryId : std::uint32_t {};
/// One (zone, instance type, market).
enum class CapacityPoolId : std::uint32_t {};
/// Positive: the instance's launch number in its group. Otherwise minus its position in
/// `GroupSpec::instance_names`.
enum class InstanceName : std::int32_t {};

/// A set of zones, a bit for each.
using ZoneSet = std::uint64_t;
inline constexpr std::size_t kZonesMax = 64;
constexpr ZoneSet zone_bit(ZoneId zone) { return ZoneSet{1} << index_of(zone); }

template <class... Words>
constexpr auto words(Words... word) {
  return std::array<std::string_view, sizeof...(Words)>{word...};
}

/// Each enumeration that users see has a `names(E)` listing its spellings in order.
template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names(Enum{})[index_of(value)];
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  const auto all = names(Enum{});
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (all[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

template <class Enum>
inline constexpr std::size_t kCountOf = names(Enum{}).size();

enum class Market : std::uint8_t { kOnDemand, kSpot, kSubscription };
constexpr auto names(Market) { return words("on_demand", "spot", "subscription"); }

/// `kUnhealthy` is never the service's view: it marks a member that serves nothing.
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
};
constexpr auto names(State) {
  return words("Pending", "Pending:Wait", "InService", "Protected", "Standby", "Unhealthy",
               "Removing:Wait", "Removing", "Stopped", "Terminated");
}
constexpr bool is_starting(State state) { return state <= State::kPendingWait; }
constexpr bool is_serving(State state) {
  return state == State::kInService || state == State::kProtected;
}
constexpr bool is_stable(State state) { return is_serving(state) || state == State::kStandby; }
constexpr bool is_committed(State state) { return state <= State::kStandby; }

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
};
constexpr auto names(Reason) {
  return words("initial", "scale_out", "scale_in", "health", "refresh", "rebalance", "reclaim",
               "remedy", "spot_return", "lifetime", "failed_start", "attach", "detach", "manual",
               "rollout", "repair");
}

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
};
constexpr auto names(RefreshStatus) {
  return words("Pending", "InProgress", "Paused", "CheckpointPause", "Cancelling",
               "RollbackInProgress", "Successful", "Failed", "Cancelled", "RollbackSuccessful",
               "RollbackFailed");
}
constexpr bool is_open(RefreshStatus status) { return status < RefreshStatus::kSuccessful; }

enum class Process : std::uint8_t {
  kScaleOut,
  kScaleIn,
  kHealthCheck,
  kAlarmNotification,
  kScheduledAction,
};
constexpr auto names(Process) {
  return words("ScaleOut", "ScaleIn", "HealthCheck", "AlarmNotification", "ScheduledAction");
}

}  // namespace fleetsim
