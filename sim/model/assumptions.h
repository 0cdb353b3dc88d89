#pragma once

#include <array>
#include <bitset>
#include <string>
#include <vector>

#include "sim/base/time.h"
#include "sim/model/vocabulary.h"

namespace fleetsim {

/// Behaviour that the vendor leaves undocumented. `describe` has the details of each.
enum class Assumption : std::uint8_t {
  kCheckInterval,
  kCheckCountsPending,
  kRetryBackoff,
  kSystemSuspendAfter,
  kBootTime,
  kRemoveTime,
  kSpotStrategyInherits,
  kZoneTieBreak,
  kBestEffortFallback,
  kRebalanceMinSkew,
  kRebalanceWaves,
  kAutoRebalanceInterval,
  kDrainDroppedZones,
  kOnDemandRounding,
  kMixNeedsSpotConfig,
  kCompensateUnderComposable,
  kRemedyUnderComposable,
  kRemedyRemovesOld,
  kSpotReplaceInterval,
  kDefaultSpotPools,
  kReclaimDetection,
  kInitialSpotProtected,
  kCapacityOptionsWin,
  kRemovalTieBreak,
  kScaleInOrder,
  kPriorityScaleIn,
  kHealthGrace,
  kBlockedScaleInStatus,
  kLifetimeBatch,
  kLifetimeOrder,
  kScaleInBlocksHealth,
  kLbAttachDelay,
  kLbDrainDelay,
  kContainerSpotNotice,
  kContainerLaunchTime,
  kNodeBootTime,
  kNodeRestartTime,
  kMemoryOverhead,
  kLargeMemoryOverhead,
  kDefaultMaxParallelism,
  kInPlaceTime,
  kDiskReplaceTime,
  kRepairTime,
  kLaunchFailuresReported,
  kNodePoolBackoff,
  kPodPlacement,
  kSetOrder,
  kEnforcePreconditions,
  kBatchMode,
  kBatchGap,
  kSurgeAboveMaxSize,
  kRefreshReady,
  kPauseAt100,
  kStallTimeout,
  kMaxDuration,
  kCeilingCapsGroup,
  kCooldownStartedBy,
  kCooldownAllRuleTypes,
  kScaleInRatio,
  kDayBeforeForecast,
  kMetricDelay,
  kLaunchTimeAlwaysFires,
  kScheduleRequiresDesired,
  kScaleOutHookResult,
};
inline constexpr std::size_t kGuessCount = index_of(Assumption::kScaleOutHookResult) + 1;

// The readings of the guesses that are choices. The first of each is the default.
enum class ZoneTieBreak : std::uint8_t { kListed, kRandom };
enum class Fallback : std::uint8_t { kEmptiest, kListed };
enum class Rounding : std::uint8_t { kUp, kNearest, kDown };
enum class RemedyRemoval : std::uint8_t { kWhenReady, kAtReclaim };
enum class ReclaimDetection : std::uint8_t { kHealthCheck, kImmediate };
enum class RemovalTieBreak : std::uint8_t { kRandom, kLowestId };
enum class ScaleInOrder : std::uint8_t { kZoneFirst, kBillingFirst };
enum class PriorityScaleIn : std::uint8_t { kIgnoreZones, kLastZoneFirst, kFirstZoneFirst };
enum class BlockedStatus : std::uint8_t { kFailed, kRejected };
enum class LifetimeOrder : std::uint8_t { kLaunchFirst, kRemoveFirst };
enum class PodPlacement : std::uint8_t { kSpread, kPack };
enum class SetOrder : std::uint8_t { kInput, kProviderHash };
enum class BatchMode : std::uint8_t { kOverlap, kLaunchFirst };
enum class RefreshReady : std::uint8_t { kInService, kHealthy };
enum class CooldownStarter : std::uint8_t { kAlarm, kAnyRule };
enum class DayBeforeForecast : std::uint8_t { kPeak, kMean };
enum class HookDecider : std::uint8_t { kLast, kAnyAbandon };

struct AssumptionInfo {
  enum class Kind : std::uint8_t { kFlag, kChoice, kTime, kInteger, kNumber };

  Assumption assumption;
  std::string_view name;
  std::string_view rule;
  Kind kind;
  /// A flag is 0 or 1, a choice is its position, and a time is in seconds.
  double standard;
  std::string_view meaning;
  std::vector<std::string_view> choices = {};
  double min = 0;
  double max = 0;
};

const AssumptionInfo& describe(Assumption assumption);
/// A value of the guess as a scenario writes it.
std::string format_assumption(Assumption assumption, double value);

using AssumptionValues = std::array<double, kGuessCount>;
using AssumptionSet = std::bitset<kGuessCount>;

AssumptionValues default_assumptions();

/// A run's view of the assumptions. It notes each one that is read, so that the result can say
/// which guesses it rests on; read one only where it can matter.
class Assumptions {
 public:
  explicit Assumptions(const AssumptionValues& values) : values_(values) {
    for (std::size_t index = 0; index < kGuessCount; ++index) {
      times_[index] = from_seconds(values[index]);
    }
  }

  double number(Assumption assumption) const {
    note(assumption);
    return values_[index_of(assumption)];
  }
  Duration time(Assumption assumption) const {
    note(assumption);
    return times_[index_of(assumption)];
  }
  bool flag(Assumption assumption) const { return number(assumption) != 0; }
  int integer(Assumption assumption) const { return static_cast<int>(number(assumption)); }
  template <class Choice>
  bool is(Assumption assumption, Choice choice) const {
    return integer(assumption) == static_cast<int>(choice);
  }

  /// A time limit, noted only once `elapsed` comes close enough for a smaller one to matter.
  bool has_run_out(Assumption limit, Duration elapsed) const {
    const Duration length = times_[index_of(limit)];
    if (2 * elapsed >= length) note(limit);
    return elapsed >= length;
  }
  /// Without noting it: for a shortcut, or a timer whose handler asks `has_run_out`.
  Duration peek(Assumption limit) const { return times_[index_of(limit)]; }

  const AssumptionSet& noted() const { return noted_; }

 private:
  void note(Assumption assumption) const { noted_[index_of(assumption)] = true; }

  AssumptionValues values_;
  std::array<Duration, kGuessCount> times_{};
  mutable AssumptionSet noted_;
};

}  // namespace fleetsim
