#pragma once

// When the drills' faults strike, and how long their runs last.

#include "sim/study/drill/drill.h"

namespace fleetsim::study {

struct DrillTiming {
  /// At the peak of each group's load or arriving jobs; for a node pool, of the pods' CPU requests.
  Table<GroupId, Time> strikes;
  /// Long enough for every group to recover from a fault at its peak.
  Duration duration{};
  /// The groups whose faults wait until they have grown from their first size to their load.
  std::vector<std::string> late_groups;
};

/// Throws Interrupted.
DrillTiming time_drills(const DrillSetup& drilled, const Runner& runner);

}  // namespace fleetsim::study
