#pragma once

#include <vector>

#include "sim/model/spec/cloud_spec.h"
#include "sim/observe/metrics/track.h"

namespace fleetsim::observe {

/// A level over a run, thinned for a chart: its extremes in each of some equal slices of time.
/// The level must have no slope, since only its jumps are seen.
class Sparkline {
 public:
  struct Column {
    double min = kNoLimit;
    double max = -kNoLimit;
  };

  /// Also adds up the time spent above `limit`.
  Sparkline(const Track& track, Time end, std::size_t columns, double limit = kNoLimit)
      : track_(track), end_(end), limit_(limit), columns_(columns), column_end_(start_of(1)) {}

  /// Call after the last event of each instant, the run's last included.
  void notice(Time now) {
    const double value = track_.line().value;
    const bool is_nothing_new = now < column_end_ && value >= seen_.min && value <= seen_.max;
    if (!is_nothing_new) [[unlikely]] {
      take(now, value);
    }
    value_ = value;
  }

  const std::vector<Column>& columns() const { return columns_; }
  /// When it first reached its lowest value.
  Time lowest_at() const { return lowest_at_; }
  double lowest() const { return lowest_; }
  Duration time_above() const { return time_above_ + (end_ - since_) * int{value_ > limit_}; }

 private:
  [[gnu::noinline]] void take(Time now, double value) {
    if (now >= column_end_) move_on(now);
    if (value_ > limit_) time_above_ += now - since_;
    since_ = now;
    value_ = value;
    if (value_ < lowest_) {
      lowest_ = value_;
      lowest_at_ = now;
    }
    paint();
    seen_ = columns_[column_];
    if (value_ > limit_) {
      seen_.min = std::max(seen_.min, std::nextafter(limit_, kNoLimit));
    } else {
      seen_.max = std::min(seen_.max, limit_);
    }
  }

  Time start_of(std::size_t column) const {
    const auto count = std::ssize(columns_);
    return column < columns_.size()
               ? Time{(end_.count() * static_cast<Time::rep>(column) + count - 1) / count}
               : kNever;
  }

  void paint() {
    Column& column = columns_[column_];
    column = {std::min(column.min, value_), std::max(column.max, value_)};
  }

  /// The old value fills the columns that began before `now`.
  void move_on(Time now) {
    while (now >= column_end_) {
      const bool began_earlier = column_end_ < now;
      column_end_ = start_of(++column_ + 1);
      if (began_earlier) paint();
    }
  }

  const Track& track_;
  Time end_;
  double limit_;
  std::vector<Column> columns_;
  std::size_t column_ = 0;
  Time column_end_;
  /// The values that this column covers already, on the present side of the limit.
  Column seen_;
  Time since_{};
  double value_ = -kNoLimit;  // Differs from whatever comes first.
  Duration time_above_{};
  double lowest_ = kNoLimit;
  Time lowest_at_{};
};

}  // namespace fleetsim::observe
