#pragma once

#include <memory>
#include <vector>

#include "sim/base/time.h"
#include "sim/engine/random.h"

namespace fleetsim::inline model {

/// A value over time. Each step holds until the next; the first is at time 0.
struct Series {
  struct Step {
    Time at;
    double value;
  };

  std::vector<Step> steps;
  Duration period = kNever;  // The steps repeat after this long.
  double noise = 0;          // Standard deviation, as a share of the value.
  Duration noise_step = kNever;

  bool is_constant() const { return steps.size() == 1 && noise == 0; }
};

using SharedSeries = std::shared_ptr<const Series>;

SharedSeries constant_series(double value);

/// Walks a series forward, one change at a time.
class SeriesCursor {
 public:
  SeriesCursor() = default;
  SeriesCursor(const Series& series, RandomKey random_key)
      : series_(&series), random_key_(random_key) {
    advance();
  }

  double value() const { return value_; }
  /// When the value next changes, or `kNever`.
  Time next_time() const { return next_time_; }
  /// Moves to `next_time()`.
  void advance();

 private:
  Time time_of_next_step() const;

  const Series* series_ = nullptr;
  RandomKey random_key_;
  std::size_t next_step_ = 0;
  Time lap_start_{};
  Time next_time_{};
  double plain_value_ = 0;
  double value_ = 0;
};

}  // namespace fleetsim::inline model
