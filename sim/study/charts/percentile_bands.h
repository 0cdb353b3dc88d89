#pragma once

#include <vector>

#include "sim/study/runner/runner.h"
#include "sim/study/runner/statistics.h"

namespace fleetsim::study {

/// How one metric differs from run to run, in each of some equal slices of time.
struct PercentileBands {
  Metric metric{};
  /// Of each run's worst value in the slice: the lowest capacity, or the highest of the others.
  std::vector<Estimate> slices;
};

struct SpreadOverTime {
  /// How many runs the bands are taken over.
  int runs = 0;
  std::vector<PercentileBands> metrics;
};

/// Replays the trial's first runs, with that zone for "each". Throws Interrupted.
SpreadOverTime spread_over_time(const Trial& trial, std::size_t zone, const Runner& runner);

}  // namespace fleetsim::study
