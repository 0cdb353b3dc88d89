#pragma once

#include <array>
#include <optional>

#include "sim/model/vocabulary.h"

namespace fleetsim {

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
constexpr auto names(Metric) {
  return words("in_service", "pending", "total", "capacity", "vcpus", "desired", "shortfall",
               "zone_skew", "refreshes", "refresh_percent", "demand", "utilization", "cost",
               "reclaimed", "launched", "terminated", "failed_launches", "refresh_seconds",
               "refresh_pauses", "requests", "unserved", "min_size", "max_size", "reversals",
               "prepaid", "pods_running", "pods_pending", "pods_evicted");
}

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

constexpr bool counts_comings_and_goings(Metric metric) {
  return metric >= Metric::kLaunched && metric <= Metric::kFailedLaunches;
}

constexpr bool is_about_instances(Metric metric) {
  return metric <= Metric::kVcpus || metric == Metric::kCost || metric == Metric::kReclaimed ||
         metric == Metric::kPrepaid || counts_comings_and_goings(metric);
}

constexpr bool is_about_load(Metric metric) {
  return metric == Metric::kDemand || metric == Metric::kUtilization ||
         metric == Metric::kRequests || metric == Metric::kUnserved;
}

constexpr bool is_about_pods(Metric metric) { return metric >= Metric::kPodsRunning; }

constexpr bool is_running_total(Metric metric) {
  return (metric >= Metric::kCost && metric <= Metric::kUnserved) || metric == Metric::kReversals ||
         metric == Metric::kPrepaid || metric == Metric::kPodsEvicted;
}

constexpr bool has_label(Metric metric, Label label) {
  switch (label) {
    case Label::kGroup:
      return !is_about_pods(metric);
    case Label::kWorkload:
      return is_about_pods(metric);
    case Label::kReason:
      return counts_comings_and_goings(metric);
    case Label::kStatus:
      return metric == Metric::kRefreshes;
    case Label::kCheckpoint:
      return metric == Metric::kRefreshPauses;
    default:
      return is_about_instances(metric);
  }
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

}  // namespace fleetsim
