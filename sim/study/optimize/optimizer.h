#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/study/runner/result.h"
#include "sim/study/runner/runner.h"

namespace fleetsim::study {

/// One point of the grid: a trial for each case that it must pass.
using Candidate = std::vector<Trial>;

/// How a candidate fared. Figures are means over its cases.
struct Standing {
  std::vector<Result> cases;
  /// One for each case, so that the candidate can be run again.
  std::vector<std::shared_ptr<const ScenarioSpec>> scenarios;
  Estimate objective;
  Estimate cost;
  Estimate risk;

  bool passed() const { return std::ranges::all_of(cases, &Result::passed); }
  /// The first case that fails, or else the first.
  const Result& representative_case() const;
  const std::vector<Setting>& settings() const { return cases[0].subject.settings; }
  bool has_settings(const std::vector<Setting>& others) const {
    return std::ranges::equal(settings(), others, {}, &Setting::value, &Setting::value);
  }
};

struct Optimum {
  std::string objective;
  /// The error budget where requests can fail by error, and those dropped where there is any other
  /// load. Otherwise the hours of waiting jobs, of pending pods or of shortfall.
  Metric risk = Metric::kShortfall;
  const char* risk_label() const {
    if (risk == Metric::kErrorBudgetUsed) return "Error budgets used";
    if (risk == Metric::kUnserved) return "Requests dropped";
    if (risk == Metric::kJobsWaiting) return "Job-hours waiting";
    return risk == Metric::kPodsPending ? "Pod-hours pending" : "Hours of shortfall";
  }
  /// Then the risk would only repeat the objective.
  bool minimises_budget() const {
    return risk == Metric::kErrorBudgetUsed && objective == name_of(risk);
  }
  /// Measured on runs that the search never saw.
  std::optional<Standing> best;
  std::optional<Standing> nearest_miss;
  /// The winner or, without one, the nearest miss.
  const std::optional<Standing>& answer() const { return best ? best : nearest_miss; }
  /// Lowest objective first: the candidates that no other beats on both objective and risk.
  std::vector<Standing> front;
  /// The candidates one step from the answer in one setting, and the next on either side of it by
  /// objective.
  std::vector<Standing> neighbours;
  /// Those that won the search and then failed on fresh runs.
  std::vector<Standing> unconfirmed;

  std::size_t candidates = 0;
  std::size_t simulations = 0;
  std::size_t exhaustive_simulations = 0;
  bool is_partial = false;
};

/// Finds the candidate with the least `objective`, a figure's name, that meets its expectations.
/// All get a few runs; then, best first, each gets more until it is hopeless, beaten or complete.
Optimum optimize(std::vector<Candidate> candidates, const std::string& objective, Runner& runner);

}  // namespace fleetsim::study
