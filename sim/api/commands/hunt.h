#pragma once

#include <optional>
#include <string>

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"
#include "sim/study/hunt/hunt.h"

namespace fleetsim::api {

struct HuntRequest {
  study::StudyInputs inputs;
  study::HuntBudget budget;
  /// Replaces the budget's, which is otherwise cut to a quarter of a short scenario.
  std::optional<Duration> rest;
  /// Hunts for this expectation only: its name, its text, or its number from 1.
  std::optional<std::string> expectation;
  /// Where the caller will save the regression scenario, whose paths are relative to that place.
  /// Empty if none is wanted.
  std::string regression_file;
};

struct HuntResponse {
  /// With no fault added.
  study::Trial trial;
  study::Hunt hunt;
  /// A scenario that fails until the weakness is fixed. Empty unless one was found and asked for.
  std::string regression;
};

/// Searches for a few faults that break an expectation.
HuntResponse hunt_faults(study::StudyContext& context, const HuntRequest& request);

}  // namespace fleetsim::api
