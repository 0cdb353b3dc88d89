#pragma once

// When the drills' faults strike, and how long their runs last.

#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::study {

struct DrillTiming {
  /// At the peak of each group's load or arriving jobs; for a node pool, of the pods' CPU requests.
  Table<GroupId, Time> strikes;
  /// Long enough for every group to recover from a fault at its peak.
  Duration duration{};
};

DrillTiming time_drills(const ScenarioSpec& scenario);

}  // namespace fleetsim::study
