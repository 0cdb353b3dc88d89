#pragma once

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

inline const Image& image_of(const Group& group, MemberId id) {
  return group.world.scenario.cloud.images[group.fleet.cohort_of(id).labels.image];
}

inline const Configuration& configuration_of(const Group& group, MemberId id) {
  return group.sources[group.fleet.cohort_of(id).source].configuration;
}

/// The draw depends on the member alone, so the answer is the same at its launch and after its
/// boot.
inline bool fails_to_start(const Group& group, MemberId id) {
  const double rate = image_of(group, id).failure_rate;
  return rate > 0 && group.fleet[id].random_key.of("failure").fraction() < rate;
}

}  // namespace fleetsim::fleet
