#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fleetsim/policy.h"
#include "sim/base/calendar.h"
#include "sim/base/comparison.h"
#include "sim/model/metric.h"
#include "sim/model/spec/cloud_spec.h"

namespace fleetsim::inline model {

/// What an alarm watches.
struct Signal {
  enum class Kind : std::uint8_t {
    kCpu,
    kRequestsPerInstance,
    kDemand,
    kSeries,
    /// One of the simulator's own, which `selector` names.
    kMetric,
    kJobsWaitingPerInstance,
    kJobsPerInstance,
    /// Attempts a second that instances answer with an error, and that none answers.
    kInstanceErrors,
    kUnanswered,
    kMeanLatency,
    /// Counts of instances.
    kServing,
    kNotServing,
  };

  /// Whether it is about the work that waits or fails, and so can ask an empty group to grow.
  bool grows_from_zero() const {
    return is_any_of(kind, Kind::kMetric, Kind::kJobsWaitingPerInstance, Kind::kJobsPerInstance);
  }

  std::string name;
  Kind kind = Kind::kCpu;
  SharedSeries series;
  /// A system metric has no data while no instance reports it; a custom one always has.
  bool needs_instances = true;
  Selector selector;
  /// Multiplies each reading, as for a rate that is counted by the minute.
  double scale = 1;
  /// The instances report it themselves, at their `metric_interval`.
  bool is_sampled = false;
};

enum class RuleType : std::uint8_t { kSimple, kStep, kTargetTracking, kPredictive };

enum class AdjustmentType : std::uint8_t { kQuantity, kPercent, kTotal };

enum class PredictiveBehavior : std::uint8_t { kKeepMax, kRaiseMax, kRaiseMaxWithBuffer };

/// The bounds are offsets from the alarm's threshold.
struct RuleStep {
  double lower = -kNoLimit;
  double upper = kNoLimit;
  int adjustment = 0;
};

struct Prediction {
  bool scales = true;
  SharedSeries forecast;  // Capacity. Null: work it out from the day before.
  int initial_max = 0;
  PredictiveBehavior behavior = PredictiveBehavior::kKeepMax;
  int buffer_percent = 0;
  Duration lead{};
};

struct Rule {
  std::string name;
  RuleType type = RuleType::kSimple;
  AdjustmentType adjustment_type = AdjustmentType::kQuantity;
  int adjustment = 0;
  int min_magnitude = 0;
  std::optional<Duration> cooldown;
  std::vector<RuleStep> steps;
  Duration warmup{};

  Signal signal;
  double target = 0;
  Duration period = kMinute;
  bool scales_in = true;
  int scale_out_count = 0;
  int scale_in_count = 0;

  Prediction prediction;
  bool enabled = true;
  /// Whether `warmup` is the rule's own, and not to be taken from the group.
  bool has_own_warmup = true;
};

enum class Statistic : std::uint8_t { kAverage, kMinimum, kMaximum, kSum };

struct AlarmCondition {
  Signal signal;
  Duration period{};
  Statistic statistic = Statistic::kAverage;
  Comparison comparison = Comparison::kAtLeast;
  double threshold = 0;
};

enum class MissingData : std::uint8_t { kMissing, kIgnore, kBreaching, kNotBreaching };

/// For an alarm that is judged every minute, on the periods that end then.
struct SlidingRule {
  /// How many of the last `evaluation_count` periods must breach.
  int breaches = 1;
  MissingData missing_data = MissingData::kMissing;
};

struct Alarm {
  std::string name;
  bool enabled = true;
  std::vector<AlarmCondition> conditions;
  bool needs_all = true;
  int evaluation_count = 0;
  std::optional<EffectiveWindow> effective;
  std::vector<RuleId> rules;
  /// Without it, periods follow the clock, and breaches must come in a row.
  std::optional<SlidingRule> sliding;
};

struct ScheduledTask {
  std::string name;
  bool enabled = true;
  Recurrence recurrence;
  Duration retry_window{};
  std::optional<RuleId> rule;
  std::optional<int> min_size;
  std::optional<int> max_size;
  std::optional<int> desired;
};

enum class HookResult : std::uint8_t { kContinue, kAbandon, kRollback };

enum class Transition : std::uint8_t { kScaleOut, kScaleIn };

struct Hook {
  struct Heartbeat {
    Duration after;
    Duration timeout;
  };

  std::string name;
  Duration timeout{};
  /// Heartbeats cannot prolong the wait beyond this.
  Duration wait_max = kNever;
  HookResult default_result = HookResult::kContinue;
  std::optional<RandomTime> completes_after;
  HookResult completes_with = HookResult::kContinue;
  std::vector<Heartbeat> heartbeats;
};

struct CustomPolicy {
  std::string name;
  PolicyFactory make;
  Parameters parameters;
  Duration period{};
};

}  // namespace fleetsim::inline model
