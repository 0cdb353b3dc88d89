#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "sim/study/runner/statistics.h"
#include "sim/study/runner/trial.h"

namespace fleetsim::study {

/// For `error_budget_used` as a plain number, where a run's summary has a percentage.
inline constexpr const char* kErrorBudgetLabel = "Error budget used (1 = all)";

/// How one expectation fared.
struct ExpectationResult {
  bool passed = true;
  /// Runs in which it held; with `"zone": "each"`, in the zone where that is fewest.
  int held = 0;
  double pass_rate = 1;
  Interval ci95;
  /// From its worst failure or, if there is none, from the worst run.
  observe::Verdict verdict;
  RunName run;
  std::vector<observe::Sentence> chain;
};

/// Another value for an assumption, as a scenario writes it.
struct Alternative {
  AssumptionId assumption;
  std::string value;
};

/// A verdict that flips if the service behaves otherwise than assumed.
struct VerdictFlip {
  Alternative alternative;
  /// Which expectation; none for the acceptance of the timeline's actions.
  std::optional<std::size_t> expectation;
};

struct Sensitivity {
  std::vector<Alternative> tried;
  std::vector<VerdictFlip> flips;
};

using Estimates = std::array<Estimate, kCountOf<Stat>>;

/// What the finished runs of a trial come to.
struct Result {
  struct Zone {
    bool passed = true;
    std::vector<Estimates> figures;
  };

  Subject subject;
  int runs = 0;
  bool passed = true;

  /// With `"zone": "each"`, the figures are those of the zone whose loss does most harm.
  std::vector<Zone> zones;
  std::size_t worst_zone = 0;
  Estimate spot_cost;
  Estimate subscription_cost;
  std::optional<double> hindsight_cost;
  /// Against the baseline, run by run; empty for the baseline itself.
  std::vector<std::optional<Estimates>> differences;

  std::vector<ExpectationResult> expectations;
  std::size_t worst_job = 0;
  RunName worst_run;
  std::vector<observe::RefreshRecord> refreshes;  // Of the worst run.
  /// Of the worst zone's runs, those with a refresh that was not Successful at the end.
  int runs_with_unsuccessful_refresh = 0;
  std::vector<std::pair<run::RefusedAction, RunName>> refusals;
  /// The subject's, then those that came up while running.
  std::vector<Warning> warnings;
  AssumptionSet assumptions_used;
  std::optional<Sensitivity> sensitivity;

  bool is_partial() const { return runs < subject.runs; }
  bool has_pods() const {
    return of(Metric::kPodsRunning, Stat::kMax).mean + of(Metric::kPodsPending, Stat::kMax).mean >
           0;
  }
  /// By overload or by error, as a mean over the runs. An older shard has no figure for errors.
  double requests_failed() const {
    return of(Metric::kUnserved, Stat::kFinal).mean +
           std::fmax(of(Metric::kErrors, Stat::kFinal).mean, 0);
  }
  /// Whether the desired capacity moves, so that a low capacity may be no more than a quiet hour.
  bool is_resized() const {
    return of(Metric::kDesired, Stat::kMax).mean > of(Metric::kDesired, Stat::kMin).mean;
  }
  /// Whether there is anything to pass or fail.
  bool is_judged() const { return !expectations.empty() || was_refused(); }
  bool was_refused() const {
    return std::ranges::any_of(refusals,
                               [](const auto& refusal) { return refusal.first.fails_run; });
  }
  const std::vector<Estimates>& figures() const { return zones[worst_zone].figures; }
  const Estimate& of(Metric metric, Stat stat) const {
    return figures()[index_of(metric)][index_of(stat)];
  }
};

/// Needs at least one finished run.
Result summarise(const Trial& trial);

/// Each trial's result, with its differences from the first trial of its case.
std::vector<Result> compare(std::span<const Trial> trials);

/// Whether holding in `held` of `runs` is often enough.
inline bool meets(const ExpectationInfo& expectation, int held, int runs) {
  return static_cast<double>(held) / runs >= expectation.probability;
}

}  // namespace fleetsim::study
