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

/// The service makes several launches one after another, so its checks and its back-off decide when
/// any that are left over start. A result lists both, whether or not any were left over.
inline void note_retry_assumptions(const fleet::Group& group) {
  group.assume.time(Assumption::kCheckInterval);
  group.activities.retry_time();
}

}  // namespace fleetsim::alibaba
