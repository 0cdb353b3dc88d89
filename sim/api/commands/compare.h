#pragma once

#include <vector>

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"

namespace fleetsim {

struct CompareResponse {
  /// Case by case, and within a case variant by variant. The first of each case is its baseline.
  std::vector<Trial> trials;
  /// One for each trial.
  std::vector<Result> results;
};

/// Runs each variant on the same seeds, and measures its differences from the first.
CompareResponse compare_variants(StudyContext& context, const StudyInputs& inputs);

}  // namespace fleetsim
