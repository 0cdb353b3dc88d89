#pragma once

#include <optional>
#include <vector>

#include "sim/base/names.h"
#include "sim/base/time.h"

namespace fleetsim::inline model {

/// How far an HPA may move the replicas in one period.
struct HpaPolicy {
  enum class Type : std::uint8_t { kPods, kPercent };

  Type type{};
  int value = 0;
  Duration period{};
};
constexpr auto names(HpaPolicy::Type) { return words("Pods", "Percent"); }

/// One direction of an HPA's `behavior`, with Kubernetes' defaults filled in.
struct HpaRules {
  enum class Select : std::uint8_t { kMax, kMin, kDisabled };

  Duration stabilization_window{};
  Select select = Select::kMax;
  /// A ratio of use to target that is within this of 1 changes nothing.
  double tolerance = 0;
  std::vector<HpaPolicy> policies;
};
constexpr auto names(HpaRules::Select) { return words("Max", "Min", "Disabled"); }

/// A Horizontal Pod Autoscaler on CPU.
struct HpaSpec {
  int min_replicas = 1;
  int max_replicas = 1;
  /// In percent of the pods' request.
  double target = 0;
  Duration sync_period{};
  /// Without a `behavior`, Kubernetes takes an older path, which has no policies (HPA-5).
  bool has_behavior = false;
  HpaRules up;
  HpaRules down;
};

}  // namespace fleetsim::inline model
