#pragma once

#include <array>

#include "sim/model/traffic/wait_time.h"

namespace fleetsim::traffic {

/// The waits in a queue that is growing or draining, as the distances between fixed percentiles,
/// from 0 to the timeout.
///
/// The wait follows the diffusion approximation: it drifts, spreads out, and is reflected at both
/// ends. A histogram with fixed edges would smear a backlog as it moved, and could not resolve one
/// that is pressed against the timeout. Percentiles move with the backlog, so they do neither.
class Percentiles {
 public:
  /// The outermost percentiles leave one request in 100,000 on either side.
  static constexpr std::size_t kBuckets = 48;
  using Values = std::array<double, kBuckets>;

  explicit Percentiles(const SteadyWait& wait);

  /// The state after a time in which the wait has moved by `drift` and, if it were free, would have
  /// gained twice `diffusion` in variance. The step may be of any length.
  Percentiles after(double drift, double diffusion) const;
  Percentiles halfway_to(const Percentiles& later) const;
  /// With every wait multiplied, and the same timeout.
  Percentiles scaled_by(double factor) const;

  double mean() const;
  double spread() const;
  /// The mean distance between each percentile and the other's.
  double distance_to(const Percentiles& other) const;
  double density_at_zero() const;
  /// 0 until the highest percentile is near the timeout.
  double density_at_timeout() const;
  std::vector<WaitTime::Bucket> histogram() const;

 private:
  Percentiles() = default;

  Values widths_{};
};

}  // namespace fleetsim::traffic
