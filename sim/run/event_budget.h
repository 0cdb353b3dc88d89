#pragma once

#include <algorithm>

#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::run {

/// Stops a run that is heading past its limit of events. After each fiftieth of the limit, a lap,
/// it projects that lap's pace to the end of the run. So the user hears within seconds, rather than
/// once all the events are spent.
class EventBudget {
 public:
  EventBudget(const ScenarioSpec& scenario, std::size_t limit)
      : scenario_(scenario),
        limit_(limit),
        lap_(std::max<std::size_t>(1, limit / 50)),
        left_(lap_) {}

  /// Throws OverLimit.
  void spend(Time now) {
    if (--left_ == 0) [[unlikely]] {
      judge_lap(now);
    }
  }

 private:
  void judge_lap(Time now);

  const ScenarioSpec& scenario_;
  std::size_t limit_;
  std::size_t lap_;
  std::size_t left_;
  std::size_t spent_ = 0;
  Time lap_began_{};
};

}  // namespace fleetsim::run
