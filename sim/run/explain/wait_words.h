#pragma once

#include <string>

#include "sim/fleet/group.h"

namespace fleetsim {

/// Puts a controller's answer into words. It looks at the group only for names. Empty for
/// `Blocker::kNone`.
std::string wait_words(const Group& group, Awaited awaited, const Wait& wait);

/// What follows "2 instances are", of unhealthy ones that wait for this.
std::string unhealthy_words(Blocker blocker);

}  // namespace fleetsim
