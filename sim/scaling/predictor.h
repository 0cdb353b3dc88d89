#pragma once

#include <array>
#include <optional>

#include "sim/scaling/signals.h"

namespace fleetsim {

/// RULE-16: the bounds that a forecast capacity leads to.
SizeRange predicted_bounds(const Prediction& prediction, int forecast);

/// A predictive rule: ahead of each hour, it sets the group's bounds from that hour's forecast.
class Predictor {
 public:
  Predictor(GroupState& group, Signals& signals, RuleId rule);

 private:
  static constexpr std::size_t kHoursPerDay = 24;

  std::size_t hour_of_day(Time time) const;
  int need_of(const Reading& hour) const;
  void remember_hour();
  std::optional<int> forecast_for(Time hour);
  void prepare_hour();

  GroupState& group_;
  Signals& signals_;
  RuleId id_;
  const Rule& rule_;
  Time next_hour_;
  SeriesCursor forecast_;
  TapId tap_{};
  std::array<std::optional<int>, kHoursPerDay> yesterday_{};
};

}  // namespace fleetsim
