#pragma once

// Warnings that a refresh, or a pool's rollout, did not do its job. A scenario's expectations can
// all hold on a fleet that was never updated, and would then pass for the wrong reason.

#include <string_view>

#include "sim/cloud/world.h"

namespace fleetsim::fleet {

/// `why` gives the cause and then the fix.
void warn_of_failed_refresh(cloud::World& world, const GroupSpec& group, std::string_view why);

/// For the end of a run. A wait of less than an hour may be an ordinary one, and draws no warning.
void warn_of_stalled_refresh(cloud::World& world, const GroupSpec& group, Time since,
                             std::string_view why);

}  // namespace fleetsim::fleet
