#include "sim/study/charts/report_charts.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "sim/study/worst/worst_time.h"

namespace fleetsim::study {
namespace {

FailureAccounts explain_failed_expectations(const Trial& trial, const Result& result,
                                            const run::RunOptions& options) {
  FailureAccounts failures;
  for (std::size_t index = 0; index < result.expectations.size(); ++index) {
    if (result.expectations[index].passed) continue;
    const std::size_t job = present(worst_failure(trial, index, trial.outcomes.size()));
    failures[index] = run::explain_verdict({*trial.scenario, trial.id_of(job), options}, index,
                                           result.expectations[index].verdict);
  }
  return failures;
}

std::vector<Sketch> sketch_zones(const Trial& trial, const Result& result, const Runner& runner) {
  const int worst_run = result.worst_run.run - 1 - trial.subject.first_run;
  std::vector<SketchRequest> requests;
  for (std::size_t zone = 0; zone < result.zones.size(); ++zone)
    requests.push_back({&trial, trial.job_of(worst_run, zone)});
  return sketch_runs(requests, runner);
}

/// A drill's chart ends soon after the recovery. Over a whole day, a dip of minutes would not show.
Time end_of_chart(const DrillRow& row) {
  Time end = present(row.after).struck_at + kDrillFaultLength;
  for (const std::optional<DrillSide>* side : {&row.before, &row.after}) {
    if (*side) end = std::max(end, (*side)->struck_at + (*side)->recovery.value_or(Duration{}));
  }
  return round_up(end + kDrillStart, 30 * kMinute);
}

/// The answer, then the neighbours that come closest to it in the objective.
std::vector<const Standing*> rivals_of(const Standing& shown, const Optimum& optimum) {
  constexpr std::size_t kRivalsMax = 6;
  std::vector<const Standing*> rivals;
  for (const Standing& standing : optimum.neighbours) rivals.push_back(&standing);
  const auto distance = [&](const Standing* rival) {
    return std::abs(rival->objective.mean - shown.objective.mean);
  };
  while (rivals.size() > kRivalsMax)
    rivals.erase(distance(rivals.front()) > distance(rivals.back()) ? rivals.begin()
                                                                    : rivals.end() - 1);
  rivals.insert(rivals.begin(), &shown);
  return rivals;
}

/// Runs each candidate in full, on the seeds and at the fault times of the first.
std::vector<Trial> run_on_same_seeds(std::span<const Standing* const> standings, Runner& runner) {
  std::vector<Trial> trials;
  for (const Standing* standing : standings) {
    for (std::size_t index = 0; index < standing->cases.size(); ++index) {
      Trial& trial = trials.emplace_back();
      trial.scenario = standing->scenarios[index];
      trial.subject = standing->cases[index].subject;
      trial.subject.first_run = standings[0]->cases[0].subject.first_run;
      const std::vector<WorstTime>& times = standings[0]->cases[index].subject.worst_times;
      if (std::ranges::equal(times, trial.subject.worst_times, {}, &WorstTime::path,
                             &WorstTime::path))
        use_worst_times(trial, times);
    }
  }
  runner.run(trials);
  if (runner.was_interrupted()) throw run::Interrupted();
  return trials;
}

}  // namespace

RunCharts chart_run(const Trial& trial, const Result& result, std::size_t job,
                    const Runner& runner) {
  const run::RunOptions& options = runner.run_options();
  RunCharts charts{.scenario = trial.scenario, .run = trial.name_of_job(job)};
  charts.recording =
      record_run({*trial.scenario, trial.id_of(job), options}, present(trial.outcomes[job]));
  charts.failures = explain_failed_expectations(trial, result, options);
  if (result.zones.size() > 1) charts.zones = sketch_zones(trial, result, runner);
  if (result.runs > 1) charts.spread = spread_over_time(trial, result.worst_zone, runner);
  return charts;
}

RunCharts chart_hunt(const Hunt& hunt, const Trial& hunted, const Runner& runner) {
  if (const std::optional<Weakness>& weakness = hunt.weakness)
    return chart_run(weakness->trial, weakness->result, weakness->job, runner);
  return chart_run(hunted, hunt.baseline, hunt.baseline.worst_job, runner);
}

std::vector<SuiteEntry> chart_suite(const Suite& suite, std::span<const Trial> trials,
                                    const Runner& runner) {
  std::vector<SuiteEntry> entries;
  for (const Result& result : suite.results) entries.push_back({&result});
  const auto passing = std::ranges::stable_partition(
      entries, [](const SuiteEntry& entry) { return !entry.result->passed; });
  const std::size_t failed = entries.size() - passing.size();

  std::vector<SketchRequest> requests;
  for (const SuiteEntry& entry : entries) {
    const auto trial = std::ranges::find_if(trials, [&](const Trial& each) {
      const Subject& wanted = entry.result->subject;
      return each.subject.file == wanted.file && each.subject.case_name == wanted.case_name;
    });
    requests.push_back({&*trial, entry.result->worst_job});
  }
  std::vector<Sketch> sketches = sketch_runs(requests, runner);
  for (std::size_t index = 0; index < entries.size(); ++index)
    entries[index].sketch = std::move(sketches[index]);

  constexpr std::size_t kExplainedMax = 100;
  runner.in_parallel(std::min(failed, kExplainedMax), [&](std::size_t index) {
    entries[index].failures = explain_failed_expectations(
        *requests[index].trial, *entries[index].result, runner.run_options());
  });
  if (runner.was_interrupted()) throw run::Interrupted();
  return entries;
}

std::vector<Sketch> sketch_comparison(std::span<const Result> results,
                                      std::span<const Trial> trials, const Runner& runner) {
  std::vector<SketchRequest> requests;
  for (std::size_t index = 0; index < trials.size(); ++index)
    requests.push_back({&trials[index], results[index].worst_job});
  return sketch_runs(requests, runner);
}

std::vector<Sketch> sketch_drill(const Drill& drill, const Runner& runner) {
  std::vector<SketchRequest> requests;
  std::deque<Trial> trials;
  for (const DrillRow& row : drill.rows) {
    for (const std::optional<DrillSide>* side : {&row.before, &row.after}) {
      if (!row.after || !*side) continue;
      Trial* trial = nullptr;
      if (requests.size() < kSketchesMax) {
        trial = &trials.emplace_back((*side)->trial);
        trial->scenario = (*side)->make_scenario();
      }
      requests.push_back({trial, (*side)->worst_job, (*side)->played_group, end_of_chart(row),
                          std::max(Time{}, (*side)->struck_at - kDrillStart)});
    }
  }
  return sketch_runs(requests, runner);
}

OptimumCharts chart_optimum(const Optimum& optimum, Runner runner) {
  const Standing& answer = present(optimum.answer());
  const std::vector<Trial> trials = run_on_same_seeds(rivals_of(answer, optimum), runner);
  std::vector<Result> rivals = compare(trials);
  const std::size_t shown = index_of(&answer.representative_case() - answer.cases.data());
  RunCharts charts = chart_run(trials[shown], rivals[shown], rivals[shown].worst_job, runner);
  return {std::move(rivals), shown, std::move(charts)};
}

}  // namespace fleetsim::study
