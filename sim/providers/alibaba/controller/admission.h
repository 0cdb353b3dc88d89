#pragma once

#include "sim/fleet/group.h"
#include "sim/providers/alibaba/refusals.h"

namespace fleetsim::alibaba {

/// No activity adds or removes more instances than this.
inline constexpr int kInstancesPerActivityMax = 1000;

/// Activities overlap only in a group that has a desired capacity.
inline bool admits(const fleet::Group& group, fleet::Overlap overlap) {
  return group.activities.admits(group.settings().desired ? overlap : fleet::Overlap::kExclusive);
}

/// Why an activity cannot start now, if it cannot.
inline std::optional<Refusal> refuse_activity(const fleet::Group& group, fleet::Overlap overlap) {
  if (!group.processes.is_enabled()) return refusal::kInactive;
  if (!admits(group, overlap)) return refusal::kBusy;
  return std::nullopt;
}

/// A request from an operator makes the service try again after it has given up.
inline void start_trying_again(fleet::Group& group) {
  group.processes.set_given_up(false);
  group.activities.forget_failures();
}

}  // namespace fleetsim::alibaba
