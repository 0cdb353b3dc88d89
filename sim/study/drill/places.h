#pragma once

#include "sim/input/loading/origins.h"
#include "sim/study/drill/drill.h"

namespace fleetsim::study {

/// Gives the finding the line of a Terraform file or a manifest that it is most likely due to, and
/// each edit of its fix the line to change. `scenario` is the one that the origins are of. A place
/// has no file if the group or the workload is not written in such a file.
void place_finding(DrillFinding& finding, const ScenarioSpec& scenario,
                   const input::Origins& origins);

}  // namespace fleetsim::study
