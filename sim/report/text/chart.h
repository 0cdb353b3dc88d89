#pragma once

#include <string>
#include <vector>

#include "sim/run/story.h"

namespace fleetsim::report {

/// Capacity over the run, its shortfall on top, and utilisation below if there is load. Each column
/// shows the worst of its slice of time, so that no dip is lost.
std::vector<std::string> draw_chart(const run::Story& story, Duration duration, bool has_load);

}  // namespace fleetsim::report
