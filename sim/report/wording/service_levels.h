#pragma once

// What a fleet's users saw, with which the terminal's report and the HTML report both begin.

#include <string>
#include <vector>

#include "sim/study/runner/result.h"

namespace fleetsim::report {

struct ServiceLevel {
  std::string label;
  std::string value;
  /// What the value means, or is made of. It reads on from the value.
  std::string note;
};

/// Availability, latency and error budget where there is a load, and then the figures of any jobs.
/// Over several runs, they are means.
std::vector<ServiceLevel> service_levels(const study::Result& result);

}  // namespace fleetsim::report
