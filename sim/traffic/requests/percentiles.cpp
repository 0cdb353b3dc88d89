#include "sim/traffic/requests/percentiles.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fleetsim::traffic {
namespace {

using Values = Percentiles::Values;
constexpr std::size_t kLast = Percentiles::kBuckets - 1;

/// The first and the last bucket stretch from the outermost percentile to the end of the range, so
/// they are mostly empty space. One that is wider than this many of its neighbour is taken as such.
constexpr double kOuterBucketReach = 3;

struct Levels {
  /// The share of the requests below each bucket's upper edge.
  Values below{};
  Values share{};
  /// The share of the requests that the upper edge stands for. The last bucket's edge is the
  /// timeout, which stands for none.
  Values weight{};
};

/// The levels are evenly spaced in log-odds, so that both tails are resolved.
const Levels& levels() {
  static const Levels table = [] {
    constexpr double kSpacing = 0.5;
    Levels made;
    for (std::size_t edge = 0; edge < kLast; ++edge)
      made.below[edge] =
          1 / (1 + std::exp(kSpacing * ((kLast - 1) / 2.0 - static_cast<double>(edge))));
    made.below[kLast] = 1;
    std::adjacent_difference(made.below.begin(), made.below.end(), made.share.begin());
    // With the logarithmic mean as each bucket's middle, an exponential tail is exactly at rest.
    const auto log_mean = [](double a, double b) { return (a - b) / std::log(a / b); };
    Values middle{};
    for (std::size_t bucket = 1; bucket < kLast; ++bucket) {
      const double low = made.below[bucket - 1];
      const double high = made.below[bucket];
      middle[bucket] = low < 0.5 ? log_mean(low, high) : 1 - log_mean(1 - low, 1 - high);
    }
    middle[kLast] = 1;
    for (std::size_t edge = 0; edge < kLast; ++edge)
      made.weight[edge] = middle[edge + 1] - middle[edge];
    return made;
  }();
  return table;
}

/// Solves (diagonal + L) x = right, where L couples each bucket to the next by `coupling`. The
/// elimination only ever adds positive terms, which keeps it exact when their sizes differ widely.
Values solve_chain(Values diagonal, const Values& coupling, Values right) {
  Values passed_on{};
  for (std::size_t row = 0; row < kLast; ++row) {
    const double scale = 1 / (diagonal[row] + coupling[row]);
    passed_on[row] = coupling[row] * scale;
    diagonal[row + 1] += diagonal[row] * passed_on[row];
    right[row + 1] += right[row] * passed_on[row];
    right[row] *= scale;
  }
  right[kLast] /= diagonal[kLast];
  for (std::size_t row = kLast; row-- > 0;) right[row] += passed_on[row] * right[row + 1];
  return right;
}

}  // namespace

Percentiles::Percentiles(const SteadyWait& wait) {
  const double decay = std::abs(wait.decay);
  const double cut_off = -std::expm1(-decay * wait.timeout);
  double previous = 0;
  for (std::size_t edge = 0; edge < kLast; ++edge) {
    const double level = levels().below[edge];
    const double next =
        cut_off < 1e-9 ? level * wait.timeout : -std::log1p(-level * cut_off) / decay;
    widths_[edge] = next - previous;
    previous = next;
  }
  widths_[kLast] = wait.timeout - previous;
  if (wait.decay < 0) std::ranges::reverse(widths_);
}

/// One implicit step. Each edge moves with the drift, and is pushed by the difference between the
/// densities on its two sides. The unknowns are those densities: each must be its bucket's share
/// over its new width. That system is concave, so Newton's method climbs to its root from below.
Percentiles Percentiles::after(double drift, double diffusion) const {
  constexpr int kStepsMax = 100;
  const Levels& table = levels();
  Values coupling{};
  for (std::size_t edge = 0; edge < kLast; ++edge) coupling[edge] = diffusion / table.weight[edge];
  Values unpushed = widths_;
  unpushed[0] += drift;
  unpushed[kLast] -= drift;

  Percentiles later;
  std::ranges::transform(widths_, unpushed, later.widths_.begin(),
                         [](double one, double other) { return std::max(one, other); });
  for (int step = 0; step < kStepsMax; ++step) {
    Values diagonal;
    Values right;
    for (std::size_t bucket = 0; bucket <= kLast; ++bucket) {
      const double width = later.widths_[bucket];
      diagonal[bucket] = width * width / table.share[bucket];
      right[bucket] = 2 * width - unpushed[bucket];
    }
    const Values density = solve_chain(diagonal, coupling, right);
    double change = 0;
    for (std::size_t bucket = 0; bucket <= kLast; ++bucket) {
      const double width = table.share[bucket] / density[bucket];
      change = std::max(change, std::abs(width / later.widths_[bucket] - 1));
      later.widths_[bucket] = width;
    }
    // The error that remains is about the square of the last change.
    if (change < 1e-4) break;
  }
  return later;
}

Percentiles Percentiles::halfway_to(const Percentiles& later) const {
  Percentiles middle;
  std::ranges::transform(widths_, later.widths_, middle.widths_.begin(),
                         [](double one, double other) { return (one + other) / 2; });
  return middle;
}

Percentiles Percentiles::scaled_by(double factor) const {
  const double timeout = std::accumulate(widths_.begin(), widths_.end(), 0.0);
  Percentiles scaled;
  double room = timeout;
  for (std::size_t bucket = 0; bucket < kLast; ++bucket) {
    // What would pass the timeout is squeezed in just under it, since no bucket may be empty.
    const double least = 1e-6 * widths_[bucket];
    scaled.widths_[bucket] = std::max(least, std::min(factor * widths_[bucket], room));
    room -= scaled.widths_[bucket];
  }
  scaled.widths_[kLast] = std::max(1e-6 * widths_[kLast], room);
  return scaled;
}

double Percentiles::mean() const {
  double edge = 0;
  double sum = 0;
  for (std::size_t bucket = 0; bucket < kLast; ++bucket) {
    edge += widths_[bucket];
    sum += levels().weight[bucket] * edge;
  }
  return sum;
}

double Percentiles::spread() const {
  double offset = -mean();
  double variance = 0;
  for (std::size_t bucket = 0; bucket < kLast; ++bucket) {
    offset += widths_[bucket];
    variance += levels().weight[bucket] * offset * offset;
  }
  return std::sqrt(variance);
}

double Percentiles::distance_to(const Percentiles& other) const {
  double offset = 0;
  double sum = 0;
  for (std::size_t bucket = 0; bucket < kLast; ++bucket) {
    offset += widths_[bucket] - other.widths_[bucket];
    sum += levels().weight[bucket] * std::abs(offset);
  }
  return sum;
}

double Percentiles::density_at_zero() const { return levels().share[0] / widths_[0]; }

double Percentiles::density_at_timeout() const {
  const bool is_near = widths_[kLast] < kOuterBucketReach * widths_[kLast - 1];
  return is_near ? levels().share[kLast] / widths_[kLast] : 0;
}

std::vector<WaitTime::Bucket> Percentiles::histogram() const {
  std::vector<WaitTime::Bucket> buckets(kBuckets);
  double edge = 0;
  for (std::size_t bucket = 0; bucket <= kLast; ++bucket) {
    buckets[bucket] = {edge, edge + widths_[bucket], levels().share[bucket]};
    edge = buckets[bucket].until;
  }
  buckets[0].from = std::max(0.0, buckets[0].until - kOuterBucketReach * widths_[1]);
  buckets[kLast].until =
      std::min(edge, buckets[kLast].from + kOuterBucketReach * widths_[kLast - 1]);
  return buckets;
}

}  // namespace fleetsim::traffic
