#pragma once

#include <string>

#include "sim/fleet/group.h"

namespace fleetsim::run {

/// Puts a controller's answer into words. It looks at the group only for names. Empty for
/// `Blocker::kNone`.
std::string wait_words(const fleet::Group& group, fleet::Awaited awaited, const fleet::Wait& wait);

/// The process whose suspension the blocker is, if it is one.
std::optional<Process> suspended_process(fleet::Blocker blocker);

/// What follows "2 instances are", of unhealthy ones that wait for this.
std::string unhealthy_words(fleet::Blocker blocker);

}  // namespace fleetsim::run
