#pragma once

#include <vector>

#include "sim/observe/story/narrator.h"
#include "sim/run/simulation.h"

namespace fleetsim::run {

/// The moment and the event in a run at which the search for a verdict's causes begins.
struct Focus {
  /// This is the verdict's own origin, unless the expectation counts failed or slow requests, or
  /// the waits of jobs. Such a count is judged long after the harm, so then it is the moment when
  /// the harm was greatest.
  observe::Origin origin;
  /// The few rejected requests that bear most on it, in order of time.
  std::vector<observe::RejectedRequest> rejected;
};
Focus focus_of(const ScenarioSpec& scenario, const RunId& id, const Expectation& expectation,
               const observe::Verdict& verdict, const RunOptions& options);

/// The events behind a verdict, root causes first. Events are forgotten as they happen, so this
/// replays the run.
std::vector<observe::Sentence> explain(const ScenarioSpec& scenario, const RunId& id,
                                       const Expectation& expectation,
                                       const observe::Verdict& verdict,
                                       const RunOptions& options = {});

/// For a condition on failed requests: the `when` entries that were refused, and so are used up.
std::vector<observe::Sentence> spent_alerts(const ScenarioSpec& scenario,
                                            const Expression& condition, const Outcome& outcome);

}  // namespace fleetsim::run
