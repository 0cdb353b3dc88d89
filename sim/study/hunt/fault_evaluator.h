#pragma once

#include "sim/study/hunt/hunt.h"
#include "sim/study/hunt/survey.h"

namespace fleetsim::study {

/// How one set of faults fared.
struct Attempt {
  Faults faults;
  /// The hunted expectations that failed.
  std::vector<std::size_t> broken;
  /// From 0 to about 1: how much of an expectation's margin the faults used up.
  double pressure = 0;
};

/// One run of a scenario, in which sets of faults are tried. Safe on several threads.
class FaultEvaluator {
 public:
  /// The trial has been run.
  FaultEvaluator(const Trial& trial, std::size_t job, const HuntBudget& budget,
                 const run::RunOptions& options);

  /// Of the run with no fault added.
  const Survey& baseline_survey() const { return baseline_survey_; }
  /// Of the run with these faults, from the last of them on.
  Survey survey_after(const Faults& faults) const;
  /// Every kind and place of fault that can touch the groups, each at its most severe, and every
  /// bad release.
  const Faults& shapes() const { return shapes_; }

  /// Whether the budget allows them together.
  bool allows(const Faults& faults) const;
  Attempt play(Faults faults) const;
  /// The trial with these faults, not yet run.
  Trial trial_with(const Faults& faults) const;

 private:
  /// Each of the scenario's own releases or, if it has none, a new one for each group.
  void add_bad_releases();
  bool is_hunted(std::size_t index, const Faults& faults) const;

  const Trial& trial_;
  const ScenarioSpec& scenario_;
  run::RunId id_;
  const run::Outcome& undisturbed_;
  const HuntBudget& budget_;
  run::RunOptions options_;
  Survey baseline_survey_;
  Faults shapes_;
};

}  // namespace fleetsim::study
