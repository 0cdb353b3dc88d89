#pragma once

#include <optional>
#include <string>

#include "sim/report/explain_report.h"
#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"

namespace fleetsim::api {

/// Asks at most one question. With none, it asks about every expectation that fails.
struct ExplainRequest {
  study::StudyInputs inputs;
  /// Why this instance came and went.
  std::optional<std::string> instance;
  /// How the groups stand at this time or timestamp, and what holds them back.
  std::optional<std::string> moment;
  /// What led to this expectation's verdict: its name, its text, or its number from 1.
  std::optional<std::string> expectation;
};

/// Runs the scenario, and replays its worst run to answer the question.
report::Explanation explain_run(study::StudyContext& context, const ExplainRequest& request);

}  // namespace fleetsim::api
