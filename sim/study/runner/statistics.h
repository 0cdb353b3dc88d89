#pragma once

#include <optional>
#include <span>
#include <vector>

namespace fleetsim::study {

struct Interval {
  double low = 0;
  double high = 0;
};

/// What some runs say of one figure. Everything is NaN if one run's value is unknown.
struct Estimate {
  double mean = 0;
  /// For the mean, by Student's t. One run gives none.
  std::optional<Interval> ci95;
  double p5 = 0;
  double p50 = 0;
  double p95 = 0;

  bool is_clearly_nonzero() const { return ci95 && (ci95->low > 0 || ci95->high < 0); }
};

/// Equal samples give exactly their value.
double mean_of(std::span<const double> samples);

/// Needs two samples or more.
Interval mean_interval(std::span<const double> samples, double confidence = 0.95);

/// Percentiles interpolate between neighbouring samples.
Estimate estimate(std::vector<double> samples);

/// `other` less `baseline`, run by run, as far as both go.
std::vector<double> paired_differences(std::span<const double> baseline,
                                       std::span<const double> other);

/// For a share. Unlike the normal interval, it has a width when nothing or everything succeeds.
Interval wilson_interval(int successes, int trials, double confidence = 0.95);

}  // namespace fleetsim::study
