#pragma once

#include <optional>
#include <vector>

#include "sim/scaling/readings.h"

namespace fleetsim::scaling {

enum class SubscriberId : std::uint32_t {};

/// What a signal did over one period.
struct PeriodSummary {
  double mean = 0;
  double min = kNoLimit;
  double max = -kNoLimit;
  /// Of one reading a minute.
  double sum = 0;
  // Work is the signal times the capacity that served. Dividing it by a target gives the capacity
  // that would have met the target.
  double peak_work = 0;
  double mean_work = 0;

  double statistic(Statistic which) const {
    if (which == Statistic::kSum) return sum;
    if (which == Statistic::kAverage) return mean;
    return which == Statistic::kMinimum ? min : max;
  }
};

/// The metrics that a group's policies watch, summed up period by period.
class Signals final : private ChangeListener {
 public:
  Signals(fleet::Group& group, traffic::Traffic& traffic) : group_(group), traffic_(traffic) {}

  /// Starts collecting a signal for one reader.
  SubscriberId subscribe(const Signal& signal);
  /// False at a moment when instances that report only now and then have nothing new.
  bool has_news(SubscriberId id) const;
  /// What was collected since the last call; none if there was no data.
  std::optional<PeriodSummary> take(SubscriberId id);

 private:
  struct Subscriber {
    const Signal* signal = nullptr;
    SeriesCursor cursor;
    /// As it was at `collected_until_`.
    std::optional<Reading> reading;
    PeriodSummary summary;
    double integral = 0;
    double work_integral = 0;
    Duration covered{};
  };

  /// Takes in the fleet and its traffic as they are now.
  void on_change() override;
  void collect();
  void step_series(SubscriberId id);
  std::optional<Reading> reading_of(const Subscriber& subscriber) const;

  fleet::Group& group_;
  traffic::Traffic& traffic_;
  int serving_ = 0;
  Table<SubscriberId, Subscriber> subscribers_;
  Time collected_until_{};
};

}  // namespace fleetsim::scaling
