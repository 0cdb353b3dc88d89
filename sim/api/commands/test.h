#pragma once

#include <vector>

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"
#include "sim/study/runner/suite.h"

namespace fleetsim::api {

struct TestRequest {
  study::StudyInputs inputs;
  /// Only loads the files, as `check` does.
  bool only_checks = false;
  /// Also finds the verdicts that another value of an assumption would flip.
  bool varies_assumptions = false;
};

struct TestResponse {
  study::Suite suite;
  /// Every trial that was loaded, whether or not it came to a result.
  std::vector<study::Trial> trials;
};

/// Judges the expectations in files and folders. An invalid file is reported, and the rest go on.
TestResponse test_scenarios(study::StudyContext& context, const TestRequest& request);

/// Adds the result of each trial that has a finished run. If the study is strict, one with a
/// warning is rejected instead.
void add_results_to_suite(study::StudyContext& context, std::span<const study::Trial> trials,
                          study::Suite& suite);

}  // namespace fleetsim::api
