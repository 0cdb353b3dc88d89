#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sim/model/event.h"

namespace fleetsim::observe {

/// A metric over a whole run. All four are NaN if it was ever unknown.
struct Stats {
  double min = 0;
  double max = 0;
  double mean = 0;
  double final = 0;
};

/// Turns an amount a second into a slope.
inline constexpr double kPerSecond = 1.0 / 1000;

/// A quantity from its last change on: constant, or changing at a steady rate as a cost does.
struct Line {
  double value = 0;
  double slope = 0;  // The change in each millisecond, which may be negative.
  Time since{};
  /// The latest event that moved it.
  EventId cause = kNoEvent;
  /// For a ratio of two running totals: the share by which the divisor grows in each millisecond.
  double growth = 0;

  double at(Time time) const {
    const auto elapsed = static_cast<double>((time - since).count());
    return (value + slope * elapsed) / (1 + growth * elapsed);
  }
  bool moves() const { return growth == 0 ? slope != 0 : slope != value * growth; }
};

/// One selector's value, with statistics that are exact over time. A value counts only once time
/// has passed, so the states between two events of one instant never show.
class Track {
 public:
  const Line& line() const { return line_; }
  /// Changes with every change, so that a reader can tell when to look again.
  std::uint64_t version() const { return version_; }

  void add(Time now, double change, EventId cause) {
    touch(now, cause);
    line_.value += change;
  }
  /// The same for a quantity that has no slope. This runs a dozen times for each instance, and
  /// the processor cannot predict whether time has passed, so that is only tested when the value
  /// would be a new minimum or maximum.
  void step(Time now, double change, EventId cause) {
    const Duration elapsed = now - std::exchange(line_.since, now);
    if (line_.value < min_ || line_.value > max_) [[unlikely]] {
      if (elapsed > Duration{}) {
        min_ = std::min(min_, line_.value);
        max_ = std::max(max_, line_.value);
      }
    }
    integral_ += line_.value * static_cast<double>(elapsed.count());
    line_.value += change;
    line_.cause = cause;
    ++version_;
  }
  void set(Time now, double value, EventId cause) {
    touch(now, cause);
    line_.value = value;
  }
  void set_slope(Time now, double slope, EventId cause) {
    touch(now, cause);
    line_.slope = slope;
  }
  /// For a track that is always set this way. While nothing has been counted, the ratio is that of
  /// the slopes or, without those, `otherwise`.
  void set_ratio(Time now, const Line& part, const Line& whole, double otherwise, EventId cause) {
    follow_ratio(now);
    touch(now, cause);
    const double total = whole.at(now);
    if (total > 0) {
      line_ = {part.at(now) / total, part.slope / total, now, cause, whole.slope / total};
    } else {
      line_ = {whole.slope > 0 ? part.slope / whole.slope : otherwise, 0, now, cause};
    }
  }

  Stats finish(Time end) {
    follow_ratio(end);
    touch(end, line_.cause);
    const double final = line_.value;
    if (std::isnan(final + integral_))
      return {final + integral_, final + integral_, integral_, final};
    return {std::min(min_, final), std::max(max_, final),
            integral_ / static_cast<double>(end.count()), final};
  }

 private:
  void follow_ratio(Time now) {
    if (line_.growth == 0 || now == line_.since) return;
    const auto elapsed = static_cast<double>((now - line_.since).count());
    const double before = line_.value;
    integral_ += before * elapsed;
    if (line_.moves()) {
      const double limit = line_.slope / line_.growth;
      integral_ += (limit - before) * (elapsed - std::log1p(line_.growth * elapsed) / line_.growth);
      line_.value = line_.at(now);
    }
    min_ = std::min({min_, before, line_.value});
    max_ = std::max({max_, before, line_.value});
    line_.since = now;
  }
  void touch(Time now, EventId cause) {
    ++version_;
    line_.cause = cause;
    if (now == line_.since) return;
    const auto elapsed = static_cast<double>((now - line_.since).count());
    const double rise = line_.slope * elapsed;
    const double before = std::exchange(line_.value, line_.value + rise);
    integral_ += (before + rise / 2) * elapsed;
    min_ = std::min(min_, std::min(before, line_.value));
    max_ = std::max(max_, std::max(line_.value, before));
    line_.since = now;
  }

  Line line_;
  std::uint64_t version_ = 1;
  double min_ = std::numeric_limits<double>::infinity();
  double max_ = -std::numeric_limits<double>::infinity();
  double integral_ = 0;
};

}  // namespace fleetsim::observe
