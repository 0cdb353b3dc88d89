#pragma once

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"
#include "sim/study/drill/drill.h"

namespace fleetsim::study {

/// Loads the input and, if it has one, its earlier side. The setup loads more
/// scenarios as it tries fixes, so the context's loader must outlive it. Throws InputError.
DrillSetup load_drill(StudyContext& context, const StudyInputs& inputs,
                      const DrillOptions& options);

}  // namespace fleetsim::study
