#include "sim/model/traffic/service_time.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "sim/engine/random.h"

namespace fleetsim::inline model {
namespace {

/// A double's exponent and the first 8 bits of its fraction number a bucket, as in a log-linear
/// histogram. So there are 256 knots to each doubling, at most 0.4% apart.
constexpr unsigned kBitsInsideBucket = 52 - 8;

std::uint64_t bucket_of(double seconds) {
  return std::bit_cast<std::uint64_t>(seconds) >> kBitsInsideBucket;
}
double start_of_bucket(std::uint64_t bucket) {
  return std::bit_cast<double>(bucket << kBitsInsideBucket);
}

}  // namespace

ServiceTime ServiceTime::exponential(double mean) { return {mean, 2 * mean * mean}; }

ServiceTime ServiceTime::lognormal(double median, double p95) {
  if (median == p95) return uniform(median, median);
  const double sigma = std::log(p95 / median) / kNormal95thPercentile;
  ServiceTime time(median * std::exp(sigma * sigma / 2),
                   median * median * std::exp(2 * sigma * sigma));
  // One request in a billion lies beyond six standard deviations.
  time.tabulate(median * std::exp(-6 * sigma), median * std::exp(6 * sigma), [&](double seconds) {
    return std::erfc(std::log(seconds / median) / (sigma * std::numbers::sqrt2)) / 2;
  });
  return time;
}

ServiceTime ServiceTime::uniform(double min, double max) {
  ServiceTime time((min + max) / 2, (min * min + min * max + max * max) / 3);
  time.tabulate(min, max,
                [&](double seconds) { return seconds < min ? 1 : (max - seconds) / (max - min); });
  return time;
}

ServiceTime ServiceTime::empirical(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto count = static_cast<double>(samples.size());
  double sum = 0;
  double sum_of_squares = 0;
  for (const double sample : samples) {
    sum += sample;
    sum_of_squares += sample * sample;
  }
  ServiceTime time(sum / count, sum_of_squares / count);
  time.tabulate(samples.front(), samples.back(), [&](double seconds) {
    return static_cast<double>(samples.end() - std::ranges::upper_bound(samples, seconds)) / count;
  });
  return time;
}

void ServiceTime::tabulate(double least, double most,
                           const std::function<double(double)>& share_above) {
  constexpr double kShortest = 1e-8;
  constexpr double kLongest = 1e9;
  most = std::clamp(most, kShortest, kLongest);
  first_bucket_ = bucket_of(std::clamp(least, kShortest, most)) - 1;
  for (std::uint64_t bucket = first_bucket_; bucket <= bucket_of(most) + 1; ++bucket) {
    const double seconds = start_of_bucket(bucket);
    knots_.push_back({seconds, seconds < most ? share_above(seconds) : 0, 0, 0});
  }
  knots_.front().share_above = 1;
  for (std::size_t index = knots_.size() - 1; index-- > 0;) {
    Knot& knot = knots_[index];
    const Knot& next = knots_[index + 1];
    const double width = next.seconds - knot.seconds;
    knot.slope = (next.share_above - knot.share_above) / width;
    knot.mean_excess = next.mean_excess + width * (knot.share_above + next.share_above) / 2;
  }
}

const ServiceTime::Knot& ServiceTime::knot_below(double seconds) const {
  return knots_[std::min<std::size_t>(bucket_of(seconds) - first_bucket_, knots_.size() - 1)];
}

double ServiceTime::share_above(double seconds) const {
  if (is_exponential()) return seconds <= 0 ? 1 : std::exp(-seconds / mean_);
  if (seconds <= knots_.front().seconds) return 1;
  const Knot& knot = knot_below(seconds);
  return knot.share_above + knot.slope * (seconds - knot.seconds);
}

double ServiceTime::mean_excess(double seconds) const {
  if (is_exponential()) return seconds <= 0 ? mean_ - seconds : mean_ * std::exp(-seconds / mean_);
  const Knot& first = knots_.front();
  if (seconds <= first.seconds) return first.mean_excess + (first.seconds - seconds);
  const Knot& knot = knot_below(seconds);
  const double beyond = seconds - knot.seconds;
  return knot.mean_excess - beyond * (knot.share_above + knot.slope * beyond / 2);
}

}  // namespace fleetsim::inline model
