#pragma once

#include <vector>

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"

namespace fleetsim::api {

struct CompareResponse {
  /// Case by case, and within a case variant by variant. The first of each case is its baseline.
  std::vector<study::Trial> trials;
  /// One for each trial.
  std::vector<study::Result> results;
};

/// Runs each variant on the same seeds, and measures its differences from the first.
CompareResponse compare_variants(study::StudyContext& context, const study::StudyInputs& inputs);

}  // namespace fleetsim::api
