#pragma once

#include <array>
#include <optional>

#include "sim/scaling/scaling_target.h"
#include "sim/scaling/signals.h"

namespace fleetsim::scaling {

/// A predictive rule: ahead of each hour, it tells the controller what that hour needs.
class Predictor {
 public:
  Predictor(fleet::Group& group, Signals& signals, ScalingTarget& target, RuleId rule);

 private:
  static constexpr std::size_t kHoursPerDay = 24;

  std::size_t hour_of_day(Time time) const;
  int need_of(const PeriodSummary& hour) const;
  void remember_hour();
  std::optional<int> forecast_for(Time hour);
  void prepare_hour();

  fleet::Group& group_;
  Signals& signals_;
  ScalingTarget& target_;
  RuleId id_;
  const Rule& rule_;
  Time next_hour_;
  SeriesCursor forecast_;
  SubscriberId subscriber_{};
  std::array<std::optional<int>, kHoursPerDay> yesterday_{};
};

}  // namespace fleetsim::scaling
