#pragma once

#include <array>
#include <bitset>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sim/base/table.h"
#include "sim/base/time.h"

namespace fleetsim::inline model {

/// Behaviour that vendors leave undocumented, and that shared code depends on. Each provider's
/// `AssumptionTable` gives these their names and defaults, and adds assumptions of its own. One
/// that a table leaves out is 0.
enum class Assumption : std::uint8_t {
  kCheckInterval,
  kRetryBackoff,
  kBootTime,
  kRemoveTime,
  kZoneTieBreak,
  kBestEffortFallback,
  kDrainDroppedZones,
  kReclaimDetection,
  kInitialSpotProtected,
  kRemovalTieBreak,
  kHealthGrace,
  kBlockedScaleInStatus,
  kLbAttachDelay,
  kLbDrainDelay,
  kContainerSpotNotice,
  kContainerLaunchTime,
  kNodeBootTime,
  kNodeRestartTime,
  kLaunchFailuresReported,
  kNodePoolBackoff,
  kPodPlacement,
  kBatchMode,
  kSurgeAboveMaxSize,
  kRefreshReady,
  kScaleInRatio,
  kDayBeforeForecast,
  kMetricDelay,
  kLaunchTimeAlwaysFires,
  kScaleOutHookResult,
  kEjectAfter,
  kJobPlacement,
  kSpotPriceSampling,
  kReclaimRateFactor,
  kRiskWarningLead,
  kSparseMetric,
  kAlarmLookback,
  kRebalanceMinSkew,
  kSystemSuspendAfter,
  kGracePeriodUsed,
  kLostZoneKeepsNodes,
  kAutoscalerKnowsZones,
  kPodMetricsInterval,
  kPodCpuBurst,
  /// A provider's own enumeration continues from here.
  kFirstOfProvider,
};
inline constexpr std::size_t kAssumptionsMax = 128;

/// One of `Assumption`, or one of the provider's own.
struct AssumptionId {
  AssumptionId() = default;
  template <class Enum>
    requires std::is_enum_v<Enum>
  constexpr AssumptionId(Enum value) : index(static_cast<std::uint8_t>(value)) {}
  bool operator==(const AssumptionId&) const = default;

  std::uint8_t index = 0;
};

// The values of the assumptions that are choices, in the order of `AssumptionInfo::choices`.
enum class ZoneTieBreak : std::uint8_t { kListed, kRandom };
enum class Fallback : std::uint8_t { kEmptiest, kListed };
enum class ReclaimDetection : std::uint8_t { kHealthCheck, kImmediate };
enum class RemovalTieBreak : std::uint8_t { kRandom, kLowestId };
enum class BlockedStatus : std::uint8_t { kFailed, kRejected };
enum class PodPlacement : std::uint8_t { kSpread, kPack };
enum class JobPlacement : std::uint8_t { kSpread, kPack };
enum class BatchMode : std::uint8_t { kOverlap, kLaunchFirst };
enum class RefreshReady : std::uint8_t { kInService, kHealthy };
enum class DayBeforeForecast : std::uint8_t { kPeak, kMean };
enum class HookDecider : std::uint8_t { kLast, kAnyAbandon };
enum class PriceSampling : std::uint8_t { kHourly, kContinuous };
enum class SparseMetric : std::uint8_t { kHold, kGaps };

struct AssumptionInfo {
  enum class Kind : std::uint8_t { kFlag, kChoice, kTime, kInteger, kNumber };

  /// A value as a scenario writes it.
  std::string format(double value) const;

  AssumptionId id;
  std::string_view name;
  /// The rule in docs/model that it belongs to.
  std::string_view rule;
  Kind kind;
  /// A flag is 0 or 1, a choice is its position, and a time is in seconds.
  double default_value;
  std::string_view meaning;
  std::vector<std::string_view> choices = {};
  double min = 0;
  double max = 0;
};

/// A provider's assumptions, in the order that results and the manual list them.
using AssumptionTable = std::vector<AssumptionInfo>;

/// These make the rows of a table.
namespace assumption_rows {

using Text = std::string_view;
AssumptionInfo flag(AssumptionId id, Text name, Text rule, bool by_default, Text meaning);
/// `by_default` is a position among the choices.
AssumptionInfo choice(AssumptionId id, Text name, Text rule, std::vector<Text> choices,
                      Text meaning, int by_default = 0);
AssumptionInfo time(AssumptionId id, Text name, Text rule, Duration by_default, Text meaning);
/// A time that must not be 0.
AssumptionInfo period(AssumptionId id, Text name, Text rule, Duration by_default, Text meaning);
AssumptionInfo count(AssumptionId id, Text name, Text rule, int by_default, int min, int max,
                     Text meaning);
AssumptionInfo share(AssumptionId id, Text name, Text rule, double by_default, double max,
                     Text meaning);
/// A number from 1 on.
AssumptionInfo factor(AssumptionId id, Text name, Text rule, double by_default, double max,
                      Text meaning);

}  // namespace assumption_rows

/// The value that a scenario gives to each assumption of its provider.
class AssumptionValues {
 public:
  /// Without any assumption.
  AssumptionValues();
  /// With the defaults. The table must outlive this.
  explicit AssumptionValues(const AssumptionTable& table);

  const AssumptionTable& table() const { return *table_; }
  const AssumptionInfo& info(AssumptionId id) const;
  /// The value as a scenario writes it.
  std::string text(AssumptionId id) const { return info(id).format((*this)[id]); }
  double operator[](AssumptionId id) const { return values_[id.index]; }
  double& operator[](AssumptionId id) { return values_[id.index]; }

 private:
  const AssumptionTable* table_;
  std::array<double, kAssumptionsMax> values_{};
};

/// By `AssumptionId::index`.
using AssumptionSet = std::bitset<kAssumptionsMax>;

/// A run's view of the assumptions. It notes each one that is read, so that the result can say
/// which it rests on; read one only where it can matter.
class Assumptions {
 public:
  explicit Assumptions(const AssumptionValues& values) : values_(values) {
    for (const AssumptionInfo& info : values.table())
      times_[info.id.index] = from_seconds(values[info.id]);
  }

  double number(AssumptionId id) const {
    note(id);
    return values_[id];
  }
  Duration time(AssumptionId id) const {
    note(id);
    return times_[id.index];
  }
  bool flag(AssumptionId id) const { return number(id) != 0; }
  int integer(AssumptionId id) const { return static_cast<int>(number(id)); }
  template <class Choice>
  bool is(AssumptionId id, Choice choice) const {
    return integer(id) == static_cast<int>(choice);
  }

  /// Whether a time limit has passed. It is noted only once half of it has, since a study of
  /// assumptions tries half the limit, and before then even that would change nothing.
  bool has_run_out(AssumptionId limit, Duration elapsed) const {
    const Duration length = times_[limit.index];
    if (2 * elapsed >= length) note(limit);
    return elapsed >= length;
  }
  /// Without noting it: for a shortcut, or a timer whose handler asks `has_run_out`.
  Duration peek(AssumptionId limit) const { return times_[limit.index]; }

  const AssumptionSet& noted() const { return noted_; }

 private:
  void note(AssumptionId id) const { noted_[id.index] = true; }

  AssumptionValues values_;
  std::array<Duration, kAssumptionsMax> times_{};
  mutable AssumptionSet noted_;
};

}  // namespace fleetsim::inline model
