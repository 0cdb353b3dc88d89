#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "sim/study/optimize/search_space.h"
#include "sim/study/runner/result.h"
#include "sim/study/runner/runner.h"

namespace fleetsim::study {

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
  /// A figure's name.
  std::string objective;
  bool maximises = false;
  /// Lower is better. An unknown objective sorts last.
  double score_of(double value) const { return std::fmin(maximises ? -value : value, kNoLimit); }
  /// The error budget where requests can fail by error, and those dropped where there is any other
  /// load. Otherwise the hours of waiting jobs, of pending pods or of shortfall.
  Metric risk = Metric::kShortfall;
  const char* risk_label() const {
    if (risk == Metric::kErrorBudgetUsed) return kErrorBudgetLabel;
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
  /// Best objective first: the candidates that no other beats on both objective and risk.
  std::vector<Standing> front;
  /// The candidates one step from the answer in one setting, and the next on either side of it by
  /// objective.
  std::vector<Standing> neighbours;
  /// The winner's settings that are the first or last of their range, and did better than the next.
  std::vector<Setting> at_range_end;
  /// Those that won the search and then failed on fresh runs.
  std::vector<Standing> unconfirmed;

  /// The combinations of settings, but for those found invalid, and how many of them were run.
  std::size_t candidates = 0;
  std::size_t candidates_tried = 0;
  /// Whether every one was run until it had failed or was beaten.
  bool is_exhaustive = true;
  /// Whether it was the budget that ended the search, and not the limit on the settings tried.
  bool can_use_more_runs = false;
  std::optional<std::size_t> budget;
  std::size_t simulations = 0;
  std::size_t exhaustive_simulations = 0;
  bool is_partial = false;
};

struct Aim {
  /// A figure's name.
  std::string objective;
  bool maximises = false;
  /// In runs. Without it, the search is exhaustive.
  std::optional<std::size_t> budget;
};

/// The runs that one candidate takes in full.
std::size_t job_count_of(const Candidate& candidate);

/// Finds the candidate with the best objective that meets its expectations and, among equals, the
/// cheapest. Each gets a run or a few; then, best first, it gets more until it is hopeless, beaten
/// or complete.
Optimum optimize(SearchSpace space, const Aim& aim, const Runner& runner);

}  // namespace fleetsim::study
