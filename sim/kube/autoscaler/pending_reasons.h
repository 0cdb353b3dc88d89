#pragma once

// Traits of the reasons for which pods have no node.

#include <algorithm>
#include <array>

#include "sim/base/check.h"
#include "sim/model/kube/cluster_event.h"

namespace fleetsim::kube {

/// Whether an autoscaled pool would suit the pods, so that only a scan can change the reason.
constexpr bool is_up_to_autoscaler(ClusterReason why) {
  using enum ClusterReason;
  return is_any_of(why, kAwaitingScan, kNodesComing, kNotFromZero, kAtMaxSize, kBackingOff,
                   kHalted);
}

/// Whether the reason may end with nothing but time passing.
constexpr bool passes_with_time(ClusterReason why) {
  return is_any_of(why, ClusterReason::kNodesComing, ClusterReason::kBackingOff);
}

/// Each pool has its own reason for not taking the pods. The one that is told is that of the pool
/// that comes nearest to taking them.
inline ClusterReason nearest_to_scheduling(ClusterReason one, ClusterReason other) {
  using enum ClusterReason;
  constexpr std::array kNearestFirst{kBackingOff, kAtMaxSize, kNotFromZero, kAwaitingScan,
                                     kNoRoom,     kTooLarge,  kNoMatch};
  const auto found = std::ranges::find_if(
      kNearestFirst, [&](ClusterReason why) { return is_any_of(why, one, other); });
  check(found != kNearestFirst.end(), "a pool gave a reason that is not about pending pods");
  return *found;
}

}  // namespace fleetsim::kube
