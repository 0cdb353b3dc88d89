#include "sim/model/traffic/wait_time.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fleetsim::inline model {
namespace {

/// The mean of exp(-x) for x from 0 to `fall`.
double mean_of_decay(double fall) {
  if (fall > 40) return 1 / fall;
  return fall < 1e-9 ? 1 : -std::expm1(-fall) / fall;
}

/// The integral over `width` of a function whose logarithm runs straight from `first` to `last`.
double area_under_exponential(double first, double last, double width) {
  return std::exp(std::max(first, last)) * width * mean_of_decay(std::abs(last - first));
}

/// The density is highest here. Measuring from it keeps every exponent negative.
double commonest_wait(const SteadyWait& wait) { return wait.decay < 0 ? wait.timeout : 0; }

double highest_density(const SteadyWait& wait) {
  return 1 / (wait.timeout * mean_of_decay(std::abs(wait.decay) * wait.timeout));
}

/// With exponential service, the sum of the two times has a closed form.
double share_slower_exactly(const SteadyWait& wait, double seconds, double mean_service) {
  const auto log_density = [&](double at) { return -wait.decay * (at - commonest_wait(wait)); };
  const double reach = std::min(seconds, wait.timeout);
  const double by_wait_alone =
      area_under_exponential(log_density(reach), log_density(wait.timeout), wait.timeout - reach);
  const double with_service =
      area_under_exponential(log_density(0) - seconds / mean_service,
                             log_density(reach) - (seconds - reach) / mean_service, reach);
  return highest_density(wait) * (by_wait_alone + with_service);
}

/// Otherwise the wait is cut into equal buckets. They reach as far as 14 times its mean, which
/// leaves out one request in a million.
template <class Excess>
double share_slower_by_buckets(const SteadyWait& wait, const Excess& excess_after) {
  constexpr int kBuckets = 32;
  const double width = std::min(wait.timeout, 14 / std::abs(wait.decay)) / kBuckets;
  const double ratio = std::exp(-std::abs(wait.decay) * width);
  double edge = commonest_wait(wait);
  double excess = excess_after(edge);
  double weight = 1;
  double weights = 0;
  double sum = 0;
  for (int bucket = 0; bucket < kBuckets; ++bucket) {
    edge += wait.decay < 0 ? -width : width;
    const double next = excess_after(edge);
    sum += weight * std::abs(next - excess);
    weights += weight;
    weight *= ratio;
    excess = next;
  }
  return std::min(1.0, sum / (weights * width));
}

}  // namespace

double SteadyWait::density_at(double wait) const {
  const double fall = decay * (wait - commonest_wait(*this));
  return fall > 700 ? 0 : highest_density(*this) * std::exp(-fall);
}

double SteadyWait::mean() const {
  const double fall = decay * timeout;
  if (fall > 40) return 1 / decay;
  if (std::abs(fall) < 1e-4) return timeout * (0.5 - fall / 12);
  return 1 / decay - timeout / std::expm1(fall);
}

double SteadyWait::spread() const {
  return std::min(1 / std::abs(decay), timeout / (2 * std::numbers::sqrt3));
}

double WaitTime::share_slower_than(double seconds, const ServiceTime& service,
                                   double slowdown) const {
  const double at_once = (1 - share_waiting) * service.share_above(seconds / slowdown);
  if (share_waiting < 1e-9) return at_once;
  // Across a bucket of waits, the slope of this is the share that ends up too slow.
  const double speed = 1 / slowdown;
  const auto excess_after = [&](double wait) {
    return slowdown * service.mean_excess((seconds - wait) * speed);
  };
  if (buckets.empty()) {
    return at_once +
           share_waiting * (service.is_exponential()
                                ? share_slower_exactly(steady, seconds, slowdown * service.mean())
                                : share_slower_by_buckets(steady, excess_after));
  }
  double share = at_once;
  double excess = excess_after(buckets.front().from);
  for (const Bucket& bucket : buckets) {
    const double next = excess_after(bucket.until);
    const double width = bucket.until - bucket.from;
    // Across a very narrow bucket, the difference would be rounding noise.
    share += bucket.share * (width > 1e-9 * bucket.until
                                 ? (next - excess) / width
                                 : service.share_above((seconds - bucket.until) * speed));
    excess = next;
  }
  return share;
}

}  // namespace fleetsim::inline model
