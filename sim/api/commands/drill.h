#pragma once

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"
#include "sim/study/drill/drill.h"

namespace fleetsim::api {

struct DrillRequest {
  study::StudyInputs inputs;
  study::DrillOptions options;
};

/// Puts each group through the standard faults; for a plan, both before and after it.
study::Drill drill_input(study::StudyContext& context, const DrillRequest& request);

}  // namespace fleetsim::api
