#pragma once

#include <vector>

#include "sim/input/loading/loader.h"

namespace fleetsim::study {

/// A warning for each of the request's settings that changes a rule or an alarm which its group's
/// custom policy replaces. `scenario` is what the request loads.
std::vector<input::Diagnostic> warn_of_idle_settings(input::Loader& loader,
                                                     const input::LoadRequest& request,
                                                     const ScenarioSpec& scenario);

}  // namespace fleetsim::study
