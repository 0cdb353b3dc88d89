#pragma once

#include <string>

#include "sim/model/states.h"

namespace fleetsim::inline model {

/// The kinds of warning. Their names are what a scenario's `allow` list holds.
enum class WarningCode : std::uint8_t {
  kNoEffect,
  kNotModelled,
  kServiceLimit,
  kNoConfiguration,
  kTwinsDiffer,
  kAutoRebalanceNeedsBalancedOnly,
  kSpotGroupAllOnDemand,
  kSpotNeverReclaimed,
  kNoPriceLimit,
  kUnknownPrice,
  kNotSold,
  kZoneNotInCatalog,
  kEstimatedPrice,
  kImportGuess,
  kImportSkipped,
  kProviderSends,
  kSetOrder,
  kTruncatedPage,
  kNoMetricData,
  kSeriesCoverage,
  kSeriesDoubtful,
  kRefreshNeedsPriority,
  kRefreshUnsupported,
  kPauseLooksLikeSeconds,
  kPausesOutlastLimit,
  kBrokenImageUnnoticed,
  kHealthCheckNeedsServerGroup,
  kZeroWeight,
  kAlarmUndoesSchedule,
  kAlarmCannotGrowEmptyGroup,
  kFlapping,
  kTaskNeverRuns,
  kTaskRejected,
  kActionRefused,
  kFaultFellShort,
  kUnknownInstance,
  kServiceGaveUp,
  kAutoscalingToZero,
  kSizeWithAutoscaling,
  kPrepaidAutoscaled,
  kAutoscalerWaitsDiffer,
  kPodsFitNowhere,
  kTermExpired,
  kAddressesExceeded,
  kPooledUtilization,
  kNothingToCompare,
  kEndlessDrain,
  kMetricIgnoresSize,
  kRefreshFailed,
  kRefreshStalled,
  kDrainWithoutHook,
  kPartialRefresh,
  kRollbackRedeploys,
  kNoRefreshStarts,
  kGraceTooShort,
  kRefreshDropsMix,
  kHookNeverCompleted,
  kSpreadInOneZone,
  kStartsOverloaded,
  kBudgetBlocksDrain,
};
constexpr auto names(WarningCode) {
  return words(
      "no-effect", "not-modelled", "service-limit", "no-configuration", "twins-differ",
      "auto-rebalance-needs-balanced-only", "spot-group-all-on-demand", "spot-never-reclaimed",
      "no-price-limit", "unknown-price", "not-sold", "zone-not-in-catalog", "estimated-price",
      "import-guess", "import-skipped", "provider-sends", "set-order", "truncated-page",
      "no-metric-data", "series-coverage", "series-doubtful", "refresh-needs-priority",
      "refresh-unsupported", "pause-looks-like-seconds", "pauses-outlast-limit",
      "broken-image-unnoticed", "health-check-needs-server-group", "zero-weight",
      "alarm-undoes-schedule", "alarm-cannot-grow-empty-group", "flapping", "task-never-runs",
      "task-rejected", "action-refused", "fault-fell-short", "unknown-instance", "service-gave-up",
      "autoscaling-to-zero", "size-with-autoscaling", "prepaid-autoscaled",
      "autoscaler-waits-differ", "pods-fit-nowhere", "term-expired", "addresses-exceeded",
      "pooled-utilization", "nothing-to-compare", "endless-drain", "metric-ignores-size",
      "refresh-failed", "refresh-stalled", "drain-without-hook", "partial-refresh",
      "rollback-redeploys", "no-refresh-starts", "grace-too-short", "refresh-drops-mix",
      "hook-never-completed", "spread-in-one-zone", "starts-overloaded", "budget-blocks-drain");
}

/// A line of a Terraform file or of a manifest. It has no file if the input was of another kind.
struct SourcePlace {
  std::string file;
  int line = 0;
  int column = 0;
  bool operator==(const SourcePlace&) const = default;
};

struct Warning {
  WarningCode code{};
  std::string path;
  /// What is wrong, then what to do about it.
  std::string message;
  SourcePlace place;
  bool operator==(const Warning&) const = default;
};

}  // namespace fleetsim::inline model
