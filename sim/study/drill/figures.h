#pragma once

// The faults, and the figures that the drills of groups and of workloads have in common.

#include <optional>
#include <utility>
#include <vector>

#include "sim/base/check.h"
#include "sim/base/names.h"
#include "sim/base/time.h"

namespace fleetsim::study {

enum class DrillFault : std::uint8_t {
  kNone,
  kApply,
  kZoneLoss,
  kStockOut,
  kSpotReclaim,
  kDoubling,
  kRefresh,
  kBrokenImage,
  kFailingRelease,
  kSlowRelease,
  /// For workloads: the refresh of every node pool.
  kUpgrade,
  /// It names the one finding about all the faults that take a workload's only pod.
  kSingleReplica,
};
constexpr auto names(DrillFault) {
  return words("no-fault", "apply", "zone-loss", "stock-out", "spot-reclaim", "doubling", "refresh",
               "broken-image", "failing-release", "slow-release", "upgrade", "single-replica");
}
/// These two only report. They came after the first release, whose gates they must not fail.
constexpr bool is_bad_release(DrillFault fault) {
  return is_any_of(fault, DrillFault::kFailingRelease, DrillFault::kSlowRelease);
}
constexpr bool is_refresh(DrillFault fault) {
  return is_any_of(fault, DrillFault::kRefresh, DrillFault::kBrokenImage) || is_bad_release(fault);
}
inline constexpr double kDrillErrorRate = 0.2;
inline constexpr double kDrillSlowdown = 1.4;

/// When faults strike a group whose load has no peak, and the earliest that they strike any.
inline constexpr Time kDrillStart = 10 * kMinute;
/// How long outages and shortages last.
inline constexpr Duration kDrillFaultLength = kHour;
/// A recovery that takes longer than this is a finding.
inline constexpr Duration kSlowRecovery = 30 * kMinute;

/// A metric's value from each moment at which it changes.
struct LevelHistory {
  std::vector<std::pair<Time, double>> steps;

  double at(Time time) const;
};

/// The capacity that a fault costs a group.
struct Damage {
  /// The capacity that the group has, or is asked for, when the fault strikes.
  double target = 0;
  /// The capacity at the worst moment, and what it should have been at that moment.
  double lowest = 0;
  double needed_at_lowest = 0;
  Time lowest_at{};
  /// The share of the needed capacity at the end of the run; 1 once the group has recovered.
  double final_share = 1;
  /// From the first shortfall to the end of the last; none if the group never recovers.
  std::optional<Duration> recovery = Duration{};
  /// The part of `recovery` that lies between two shortfalls, as during a refresh's pauses.
  Duration time_whole{};
  /// The shortfall ended because less capacity was needed, so a real recovery would take longer.
  bool ended_by_scale_in = false;

  double lowest_share() const { return lowest < needed_at_lowest ? lowest / needed_at_lowest : 1; }
  Duration recovery_time() const { return recovery.value_or(kNever); }
};

/// Against the same drill before the plan.
enum class DrillChange : std::uint8_t { kSame, kBetter, kWorse };
constexpr auto names(DrillChange) { return words("same", "better", "worse"); }

}  // namespace fleetsim::study
