#pragma once

#include <array>
#include <optional>

#include "sim/model/states.h"

namespace fleetsim::inline model {

enum class Metric : std::uint8_t {
  kInService,
  kPending,
  kTotal,
  kCapacity,
  kVcpus,
  kDesired,
  kShortfall,
  kZoneSkew,
  kRefreshes,
  kRefreshPercent,
  kDemand,
  kUtilization,
  kCost,
  kReclaimed,
  kLaunched,
  kTerminated,
  kFailedLaunches,
  kRefreshSeconds,
  kRefreshPauses,
  kRequests,
  kUnserved,
  kMinSize,
  kMaxSize,
  kReversals,
  kPrepaid,
  kPodsRunning,
  kPodsPending,
  kPodsEvicted,
  kErrors,
  kErrorRate,
  kAvailability,
  kErrorBudgetUsed,
  kRetries,
  kLatency,
  kSlowRequests,
  kBacklog,
  kJobsWaiting,
  kJobsRunning,
  kOldestJobAge,
  kJobsArrived,
  kJobsStarted,
  kJobsDone,
  kJobsRestarted,
  kJobWaitSeconds,
  kLostWorkSeconds,
  kSlowJobs,
  kWarmPool,
};
/// So many came with the first release. A user may have named a `--metric` like any later one.
inline constexpr std::size_t kMetricsOfVersion1 = 28;

enum class Label : std::uint8_t {
  kGroup,
  kZone,
  kMarket,
  kType,
  kConfiguration,
  kImage,
  kRefreshed,
  kReason,
  kStatus,
  kCheckpoint,
  kWorkload,
  /// These two are stored in millionths: of 1, and of a second.
  kQuantile,
  kOver,
};
inline constexpr double kLabelMillionths = 1e6;
constexpr auto names(Label) {
  return words("group", "zone", "market", "instance_type", "configuration", "image", "refreshed",
               "reason", "status", "checkpoint", "workload", "quantile", "over");
}

struct MetricInfo {
  /// What the metric is about, which settles the labels that can narrow it.
  enum class Scope : std::uint8_t {
    kInstances,
    kGroup,
    kLoad,
    /// About a load, and narrowed by the zone and the image that requests are sent to.
    kTargets,
    /// The same, for a load that has a service time.
    kQueues,
    kJobs,
    kPods,
  };
  /// Reports quote the mean of a level, and the last value of a running total or of a ratio of two.
  enum class Kind : std::uint8_t { kLevel, kRunningTotal };

  Metric metric;
  std::string_view name;
  Scope scope;
  Kind kind;
  /// A label beyond those of its scope.
  std::optional<Label> own_label = std::nullopt;
};

inline constexpr auto kMetrics = [] {
  using enum MetricInfo::Scope;
  using enum MetricInfo::Kind;
  return std::to_array<MetricInfo>({
      {Metric::kInService, "in_service", kInstances, kLevel},
      {Metric::kPending, "pending", kInstances, kLevel},
      {Metric::kTotal, "total", kInstances, kLevel},
      {Metric::kCapacity, "capacity", kInstances, kLevel},
      {Metric::kVcpus, "vcpus", kInstances, kLevel},
      {Metric::kDesired, "desired", kGroup, kLevel},
      {Metric::kShortfall, "shortfall", kGroup, kLevel},
      {Metric::kZoneSkew, "zone_skew", kGroup, kLevel},
      {Metric::kRefreshes, "refreshes", kGroup, kLevel, Label::kStatus},
      {Metric::kRefreshPercent, "refresh_percent", kGroup, kLevel},
      {Metric::kDemand, "demand", kLoad, kLevel},
      {Metric::kUtilization, "utilization", kLoad, kLevel},
      {Metric::kCost, "cost", kInstances, kRunningTotal},
      {Metric::kReclaimed, "reclaimed", kInstances, kRunningTotal},
      {Metric::kLaunched, "launched", kInstances, kRunningTotal, Label::kReason},
      {Metric::kTerminated, "terminated", kInstances, kRunningTotal, Label::kReason},
      {Metric::kFailedLaunches, "failed_launches", kInstances, kRunningTotal, Label::kReason},
      {Metric::kRefreshSeconds, "refresh_seconds", kGroup, kRunningTotal},
      {Metric::kRefreshPauses, "refresh_pauses", kGroup, kRunningTotal, Label::kCheckpoint},
      {Metric::kRequests, "requests", kLoad, kRunningTotal},
      {Metric::kUnserved, "unserved", kLoad, kRunningTotal},
      {Metric::kMinSize, "min_size", kGroup, kLevel},
      {Metric::kMaxSize, "max_size", kGroup, kLevel},
      {Metric::kReversals, "reversals", kGroup, kRunningTotal},
      {Metric::kPrepaid, "prepaid", kInstances, kRunningTotal},
      {Metric::kPodsRunning, "pods_running", kPods, kLevel},
      {Metric::kPodsPending, "pods_pending", kPods, kLevel},
      {Metric::kPodsEvicted, "pods_evicted", kPods, kRunningTotal},
      {Metric::kErrors, "errors", kTargets, kRunningTotal},
      {Metric::kErrorRate, "error_rate", kTargets, kLevel},
      {Metric::kAvailability, "availability", kLoad, kRunningTotal},
      {Metric::kErrorBudgetUsed, "error_budget_used", kLoad, kRunningTotal},
      {Metric::kRetries, "retries", kLoad, kRunningTotal},
      {Metric::kLatency, "latency", kQueues, kLevel, Label::kQuantile},
      {Metric::kSlowRequests, "slow_requests", kQueues, kRunningTotal, Label::kOver},
      {Metric::kBacklog, "backlog", kQueues, kLevel},
      {Metric::kJobsWaiting, "jobs_waiting", kJobs, kLevel},
      {Metric::kJobsRunning, "jobs_running", kJobs, kLevel},
      {Metric::kOldestJobAge, "oldest_job_age", kJobs, kLevel},
      {Metric::kJobsArrived, "jobs_arrived", kJobs, kRunningTotal},
      {Metric::kJobsStarted, "jobs_started", kJobs, kRunningTotal},
      {Metric::kJobsDone, "jobs_done", kJobs, kRunningTotal},
      {Metric::kJobsRestarted, "jobs_restarted", kJobs, kRunningTotal},
      {Metric::kJobWaitSeconds, "job_wait_seconds", kJobs, kRunningTotal},
      {Metric::kLostWorkSeconds, "lost_work_seconds", kJobs, kRunningTotal},
      {Metric::kSlowJobs, "slow_jobs", kJobs, kRunningTotal, Label::kOver},
      {Metric::kWarmPool, "warm_pool", kInstances, kLevel},
  });
}();
static_assert(is_in_order(kMetrics, &MetricInfo::metric));

constexpr auto names(Metric) { return names_in_table(kMetrics); }
constexpr const MetricInfo& info_of(Metric metric) { return kMetrics.at(index_of(metric)); }

/// None for a name that a user's `--metric` may take.
constexpr std::optional<Metric> reserved_metric(std::string_view name) {
  const std::optional<Metric> metric = from_name<Metric>(name);
  return metric && index_of(*metric) < kMetricsOfVersion1 ? metric : std::nullopt;
}

constexpr bool is_about_instances(Metric metric) {
  return info_of(metric).scope == MetricInfo::Scope::kInstances;
}
constexpr bool is_about_queues(Metric metric) {
  return info_of(metric).scope == MetricInfo::Scope::kQueues;
}
constexpr bool is_about_targets(Metric metric) {
  return info_of(metric).scope == MetricInfo::Scope::kTargets || is_about_queues(metric);
}
constexpr bool is_about_load(Metric metric) {
  return info_of(metric).scope == MetricInfo::Scope::kLoad || is_about_targets(metric);
}
/// Whether errors move it.
constexpr bool is_about_failures(Metric metric) {
  using enum Metric;
  return is_any_of(metric, kErrors, kErrorRate, kAvailability, kErrorBudgetUsed, kRetries);
}
constexpr bool is_about_jobs(Metric metric) {
  return info_of(metric).scope == MetricInfo::Scope::kJobs;
}
constexpr bool is_about_pods(Metric metric) {
  return info_of(metric).scope == MetricInfo::Scope::kPods;
}
constexpr bool is_running_total(Metric metric) {
  return info_of(metric).kind == MetricInfo::Kind::kRunningTotal;
}
/// It counts what took longer than its label `over`, and means nothing without that.
constexpr bool needs_threshold(Metric metric) { return info_of(metric).own_label == Label::kOver; }
constexpr bool is_in_seconds(Metric metric) {
  using enum Metric;
  return is_any_of(metric, kRefreshSeconds, kLatency, kOldestJobAge, kJobWaitSeconds,
                   kLostWorkSeconds);
}

constexpr bool has_label(Metric metric, Label label) {
  using enum Label;
  if (label == info_of(metric).own_label) return true;
  if (is_about_pods(metric)) return is_any_of(label, kWorkload, kZone);
  if (label == kWorkload) return is_about_load(metric);
  return label == kGroup || (is_about_targets(metric) && is_any_of(label, kZone, kImage)) ||
         (is_about_instances(metric) &&
          is_any_of(label, kZone, kMarket, kType, kConfiguration, kImage, kRefreshed));
}

/// A metric, narrowed by labels. A label's value is an id, an enumerator or a number.
struct Selector {
  Metric metric{};
  std::array<std::optional<std::size_t>, kCountOf<Label>> labels{};

  template <class Value>
  Selector with(Label label, Value value) const {
    Selector narrowed = *this;
    narrowed.labels[index_of(label)] = index_of(value);
    return narrowed;
  }
  template <class Value>
  bool admits(Label label, Value value) const {
    return labels[index_of(label)].value_or(index_of(value)) == index_of(value);
  }
  /// The same selector, narrowed to one load.
  Selector of(LoadOwner owner) const {
    const auto* group = std::get_if<GroupId>(&owner);
    return group != nullptr ? with(Label::kGroup, *group)
                            : with(Label::kWorkload, std::get<WorkloadId>(owner));
  }
  /// A workload's load has neither a group nor an image.
  bool admits(LoadOwner owner) const {
    if (const auto* group = std::get_if<GroupId>(&owner))
      return !has(Label::kWorkload) && admits(Label::kGroup, *group);
    return !has(Label::kGroup) && !has(Label::kImage) &&
           admits(Label::kWorkload, std::get<WorkloadId>(owner));
  }
  bool has(Label label) const { return labels[index_of(label)].has_value(); }
  double quantile() const { return millionths(Label::kQuantile).value_or(0.99); }
  /// In seconds.
  std::optional<double> threshold() const { return millionths(Label::kOver); }
  std::optional<double> millionths(Label label) const {
    const std::optional<std::size_t>& value = labels[index_of(label)];
    return value ? std::optional(static_cast<double>(*value) / kLabelMillionths) : std::nullopt;
  }
  bool operator==(const Selector&) const = default;
};

}  // namespace fleetsim::inline model
