#pragma once

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"
#include "sim/study/drill/drill.h"

namespace fleetsim {

struct DrillRequest {
  StudyInputs inputs;
  DrillOptions options;
};

/// Puts each group through the standard faults; for a plan, both before and after it.
Drill drill_input(StudyContext& context, const DrillRequest& request);

}  // namespace fleetsim
