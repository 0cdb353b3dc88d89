#pragma once

#include <optional>
#include <vector>

#include "sim/fleet/group_state.h"

namespace fleetsim {

enum class TapId : std::uint32_t {};

/// What a signal did over one period.
struct Reading {
  double mean = 0;
  double min = kNoLimit;
  double max = -kNoLimit;
  // Work is the signal times the capacity that served: what is to be shared out.
  double peak_work = 0;
  double mean_work = 0;

  double statistic(Statistic which) const {
    if (which == Statistic::kAverage) return mean;
    return which == Statistic::kMinimum ? min : max;
  }
};

/// A group's load, and the metrics that its alarms watch. Demand spreads over the serving
/// instances by their size, so all show one utilisation and nothing here visits them.
class Signals {
 public:
  explicit Signals(GroupState& group);

  /// Starts collecting a signal for one reader.
  TapId tap(const Signal& signal);
  /// What was collected since the last call; none if there was no data.
  std::optional<Reading> take(TapId id);

  bool is_idle() const { return is_idle_; }
  /// Takes in the fleet as it is now.
  void update();

 private:
  struct Tap {
    const Signal* signal = nullptr;
    SeriesCursor cursor;
    std::optional<double> value;
    Reading reading;
    double integral = 0;
    double work_integral = 0;
    Duration covered{};
  };

  void collect();
  void step_demand();
  void step_series(TapId id);
  std::optional<double> value_of(const Tap& tap) const;

  GroupState& group_;
  bool is_idle_;  // Neither load nor taps.
  SeriesCursor demand_;
  double capacity_ = 0;  // Requests a second.
  int serving_ = 0;
  Table<TapId, Tap> taps_;
  Time collected_until_{};
};

}  // namespace fleetsim
