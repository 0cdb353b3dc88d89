#pragma once

#include <optional>

#include "sim/report/json/event_log.h"
#include "sim/run/story.h"
#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"

namespace fleetsim::api {

struct RunRequest {
  study::StudyInputs inputs;
  /// Whether a single run also gets its chart and key moments, which `run_page` shows.
  bool wants_story = false;
  /// Whether no report but `run_page` will be made. The runs then skip the metrics that it omits.
  bool wants_only_text = false;
  /// Where the worst run's event log and CSV go, a line at a time. Either may be empty.
  report::TextSink events;
  report::TextSink series;
};

struct RunResponse {
  study::Trial trial;
  study::Result result;
  std::optional<run::Story> story;
  /// If so, the result is of the runs that had finished, and the sinks may have had nothing.
  bool is_interrupted = false;
};

/// Plays one job of the trial, and writes what the request asks for as it goes. It stores the
/// outcome.
std::optional<run::Story> record_job(study::Trial& trial, std::size_t job,
                                     const RunRequest& request, const run::RunOptions& options);

/// Runs one scenario. Like every command, it throws InputError, OverLimit and Interrupted.
RunResponse run_scenario(study::StudyContext& context, const RunRequest& request);

}  // namespace fleetsim::api
