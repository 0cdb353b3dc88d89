#pragma once

#include <string>

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"
#include "sim/study/optimize/optimizer.h"

namespace fleetsim::api {

struct OptimizeRequest {
  study::StudyInputs inputs;
  /// What to minimise: a metric's name, an expression, or `NAME=EXPRESSION`.
  std::string objective = "cost";
};

/// Finds the combination of the variations that meets the expectations with the least objective.
study::Optimum optimize_settings(study::StudyContext& context, const OptimizeRequest& request);

}  // namespace fleetsim::api
