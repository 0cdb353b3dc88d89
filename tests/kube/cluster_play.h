#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/play.h"

namespace fleetsim {

/// Nodes of 4 cores and 8 GiB offer 3920m and 7109Mi here; those of twice that, 7910m and 15301Mi.
inline constexpr const char* kClusterBase = R"({
    "duration": "3h",
    "cloud": {
      "zones": ["a", "b"],
      "instance_types": {
        "four": {"vcpu": 4, "memory_gib": 8, "price": 0.2, "spot_price": 0.05, "monthly_price": 100},
        "eight": {"vcpu": 8, "memory_gib": 16, "price": 0.4, "spot_price": 0.1},
        "gpu": {"vcpu": 8, "memory_gib": 16, "gpu": 2, "price": 3}
      }
    },
    "assumptions": {"memory_overhead": 0},
    "node_pools": {"main": {"instance_types": ["four"], "kubelet_configuration": {"max_pods": "48"}}}
  })";

inline Play play_cluster(const std::string& fields, std::vector<std::string> settings = {}) {
  return Play({kClusterBase, "{" + fields + "}"}, std::move(settings));
}

/// "SECONDS:COUNT" for each event of a kind.
inline std::string happenings(const Play& run, ClusterEvent::Kind kind) {
  std::string text;
  for (const auto& [at, event] : run.all<ClusterEvent>()) {
    if (event.kind == kind)
      text += fmt::format("{}{}:{}", text.empty() ? "" : " ", to_seconds(at), event.count);
  }
  return text;
}

inline ClusterReason last_why(const Play& run, ClusterEvent::Kind kind) {
  ClusterReason why = ClusterReason::kNone;
  for (const auto& [at, event] : run.all<ClusterEvent>()) {
    if (event.kind == kind) why = event.why;
  }
  return why;
}

using Happening = ClusterEvent::Kind;

}  // namespace fleetsim
