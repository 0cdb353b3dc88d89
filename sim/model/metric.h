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
};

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
};
constexpr auto names(Label) {
  return words("group", "zone", "market", "instance_type", "configuration", "image", "refreshed",
               "reason", "status", "checkpoint", "workload");
}

struct MetricInfo {
  /// What the metric is about, which settles the labels that can narrow it.
  enum class Scope : std::uint8_t { kInstances, kGroup, kLoad, kPods };
  /// Reports quote the mean of a level, and the last value of a running total.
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
  });
}();
static_assert(is_in_order(kMetrics, &MetricInfo::metric));

constexpr auto names(Metric) { return names_in_table(kMetrics); }
constexpr const MetricInfo& info_of(Metric metric) { return kMetrics.at(index_of(metric)); }

constexpr bool is_about_instances(Metric metric) {
  return info_of(metric).scope == MetricInfo::Scope::kInstances;
}
constexpr bool is_about_load(Metric metric) {
  return info_of(metric).scope == MetricInfo::Scope::kLoad;
}
constexpr bool is_about_pods(Metric metric) {
  return info_of(metric).scope == MetricInfo::Scope::kPods;
}
constexpr bool is_running_total(Metric metric) {
  return info_of(metric).kind == MetricInfo::Kind::kRunningTotal;
}

constexpr bool has_label(Metric metric, Label label) {
  using enum Label;
  if (label == info_of(metric).own_label) return true;
  if (is_about_pods(metric)) return label == kWorkload;
  return label == kGroup ||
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
  bool operator==(const Selector&) const = default;
};

}  // namespace fleetsim::inline model
