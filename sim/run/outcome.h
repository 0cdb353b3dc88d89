#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/observe/expressions/watch.h"
#include "sim/observe/metrics/refresh_history.h"

namespace fleetsim::run {

/// Picks one of a scenario's possible runs.
struct RunId {
  std::uint64_t seed = 1;
  int run = 0;  // From 0.
  /// The zone that `"zone": "each"` stands for.
  std::optional<ZoneId> each_zone;
};

/// A timeline action that the service turned down.
struct RefusedAction {
  Time at{};
  std::string path;
  std::string verb;
  std::string code;
  std::string reason;
  bool fails_run = true;
};

/// The results of one run.
struct Outcome {
  /// Every unlabelled metric in the order of `Metric`, then the scenario's extra ones.
  std::vector<observe::Stats> figures;
  std::vector<observe::Verdict> verdicts;
  std::vector<observe::RefreshRecord> refreshes;
  std::vector<RefusedAction> refusals;
  std::vector<Warning> warnings;
  AssumptionSet assumptions_used;
  double spot_cost = 0;
  double subscription_cost = 0;
  /// What the demand would have cost with perfect foresight, if that was asked for.
  std::optional<double> hindsight_cost;

  const observe::Stats& of(Metric metric) const { return figures[index_of(metric)]; }
  bool was_refused() const { return std::ranges::any_of(refusals, &RefusedAction::fails_run); }
};

}  // namespace fleetsim::run
