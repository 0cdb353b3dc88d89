#pragma once

#include <optional>

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

/// What a refresh launches from. None if the request names a version that does not exist.
std::optional<LaunchSourceId> resolve_target(Group& group, const RefreshRequest& request);

/// Whether `skip_matching` lets the refresh keep these members.
bool matches_target(const Cohort& cohort, const RefreshRequest& request,
                    const LaunchSource& target);

/// Makes the target of a refresh that has succeeded the group's own, along with `settings`.
/// `origin` is what the group launched from when the refresh began.
void adopt_target(Group& group, GroupSettings settings, const RefreshRequest& request,
                  LaunchSourceId origin, EventId cause);

}  // namespace fleetsim::fleet
