#pragma once

// What each report with charts shows beyond the result. A run keeps no events, so each function
// here replays some runs, and may throw Interrupted.

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "sim/study/charts/percentile_bands.h"
#include "sim/study/charts/recording.h"
#include "sim/study/charts/sketch.h"
#include "sim/study/drill/drill.h"
#include "sim/study/hunt/hunt.h"
#include "sim/study/optimize/optimizer.h"
#include "sim/study/runner/suite.h"

namespace fleetsim::study {

/// Why each failed expectation failed in its worst run, by the expectation's position.
using FailureAccounts = std::map<std::size_t, std::vector<run::Account>>;

/// One scenario, with one of its runs in full.
struct RunCharts {
  std::shared_ptr<const ScenarioSpec> scenario;
  RunName run;
  Recording recording;
  FailureAccounts failures;
  /// With `"zone": "each"`, the worst run with each zone. Empty if there is only one.
  std::vector<Sketch> zones;
  /// Empty if there is only one run.
  SpreadOverTime spread;
};
RunCharts chart_run(const Trial& trial, const Result& result, std::size_t job,
                    const Runner& runner);

/// Of the weakness or, if none was found, of `hunted`, the trial with no fault added.
RunCharts chart_hunt(const Hunt& hunt, const Trial& hunted, const Runner& runner);

/// One of a suite's results, which it points to.
struct SuiteEntry {
  const Result* result = nullptr;
  Sketch sketch;
  /// In a suite with very many failures, only the first scenarios have these.
  FailureAccounts failures;
};
/// The scenarios that failed come first.
std::vector<SuiteEntry> chart_suite(const Suite& suite, std::span<const Trial> trials,
                                    const Runner& runner);

/// The worst run of each trial.
std::vector<Sketch> sketch_comparison(std::span<const Result> results,
                                      std::span<const Trial> trials, const Runner& runner);

/// For each row that was tested: the side before the plan if it has one, then the side after.
std::vector<Sketch> sketch_drill(const Drill& drill, const Runner& runner);

struct OptimumCharts {
  /// The answer and its nearest neighbours, each in every case, run again on the same seeds. The
  /// search gave them unequal runs, which cannot be compared run by run.
  std::vector<Result> rivals;
  /// The position among them of the answer's representative case, and the charts of that case.
  std::size_t shown = 0;
  RunCharts charts;
};
/// The optimum must have an answer.
OptimumCharts chart_optimum(const Optimum& optimum, Runner runner);

}  // namespace fleetsim::study
