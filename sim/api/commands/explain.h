#pragma once

#include <optional>
#include <string>

#include "sim/report/explain_report.h"
#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"

namespace fleetsim {

/// Asks at most one question. With none, it asks about every expectation that fails.
struct ExplainRequest {
  StudyInputs inputs;
  /// Why this instance came and went.
  std::optional<std::string> instance;
  /// How the groups stand at this time or timestamp, and what holds them back.
  std::optional<std::string> moment;
  /// What led to this expectation's verdict: its name, its text, or its number from 1.
  std::optional<std::string> expectation;
};

/// Runs the scenario, and replays its worst run to answer the question.
Explanation explain_run(StudyContext& context, const ExplainRequest& request);

}  // namespace fleetsim
