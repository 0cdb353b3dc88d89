#include "sim/study/runner/statistics.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "sim/base/check.h"

namespace fleetsim::study {
namespace {

/// Boost would work in long double, whose width differs between processors.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double percentile(std::span<const double> sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const double next = sorted[std::min(below + 1, sorted.size() - 1)];
  return std::lerp(sorted[below], next, position - static_cast<double>(below));
}

}  // namespace

double mean_of(std::span<const double> samples) {
  check(!samples.empty(), "a mean of nothing");
  const double origin = std::isfinite(samples[0]) ? samples[0] : 0;
  double offsets = 0;
  for (const double sample : samples) offsets += sample - origin;
  return origin + offsets / static_cast<double>(samples.size());
}

Interval mean_interval(std::span<const double> samples, double confidence) {
  check(samples.size() > 1, "an interval needs two samples");
  const double mean = mean_of(samples);
  const auto count = static_cast<double>(samples.size());
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  if (squares == 0) return {mean, mean};
  const double t = boost::math::quantile(
      boost::math::students_t_distribution<double, InDoubles>(count - 1), (1 + confidence) / 2);
  const double half_width = t * std::sqrt(squares / (count - 1) / count);
  return {mean - half_width, mean + half_width};
}

Estimate estimate(std::vector<double> samples) {
  const double mean = mean_of(samples);
  Estimate result{.mean = mean, .p5 = mean, .p50 = mean, .p95 = mean};
  if (samples.size() > 1) result.ci95 = mean_interval(samples);
  if (std::isnan(mean)) return result;
  std::ranges::sort(samples);
  result.p5 = percentile(samples, 0.05);
  result.p50 = percentile(samples, 0.5);
  result.p95 = percentile(samples, 0.95);
  return result;
}

std::vector<double> paired_differences(std::span<const double> baseline,
                                       std::span<const double> other) {
  std::vector<double> differences(std::min(baseline.size(), other.size()));
  for (std::size_t run = 0; run < differences.size(); ++run)
    differences[run] = other[run] - baseline[run];
  return differences;
}

Interval wilson_interval(int successes, int trials, double confidence) {
  const double z = boost::math::quantile(boost::math::normal_distribution<double, InDoubles>(),
                                         (1 + confidence) / 2);
  const double n = trials;
  const double p = successes / n;
  const double centre = p + z * z / (2 * n);
  const double reach = z * std::sqrt(p * (1 - p) / n + z * z / (4 * n * n));
  const double scale = 1 + z * z / n;
  return {successes == 0 ? 0 : (centre - reach) / scale,
          successes == trials ? 1 : (centre + reach) / scale};
}

}  // namespace fleetsim::study
