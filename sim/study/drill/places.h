#pragma once

#include "sim/input/loading/origins.h"
#include "sim/study/drill/drill.h"

namespace fleetsim::study {

/// The line of a Terraform file that a finding is most likely due to. `scenario` is the one that
/// the origins are of. The place has no file if the group is not written in such a file.
SourcePlace place_to_blame(const DrillFinding& finding, const ScenarioSpec& scenario,
                           const input::Origins& origins);

}  // namespace fleetsim::study
