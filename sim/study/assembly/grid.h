#pragma once

#include <vector>

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"
#include "sim/study/optimize/optimizer.h"

namespace fleetsim::study {

/// Each file at each combination of the variations, in each case, all with the same seeds. An
/// invalid combination is reported and skipped. Throws InputError.
std::vector<Candidate> load_grid(StudyContext& context, const StudyInputs& inputs);

/// The same trials case by case, as `compare` takes them. There must be something to compare.
std::vector<Trial> load_comparison(StudyContext& context, const StudyInputs& inputs);

}  // namespace fleetsim::study
