#include "sim/run/event_budget.h"

#include <fmt/core.h>

#include "sim/base/limits.h"
#include "sim/base/text/text.h"

namespace fleetsim::run {

void EventBudget::judge_lap(Time now) {
  spent_ += lap_;
  const double laps_to_go =
      to_seconds(scenario_.duration - now) / to_seconds(std::max(now - lap_began_, Duration{1}));
  const double expected = static_cast<double>(spent_) + laps_to_go * static_cast<double>(lap_);
  if (expected > static_cast<double>(limit_)) {
    throw OverLimit(scenario_.file,
                    fmt::format("{} by {}: at this pace the run goes {}",
                                count_of(static_cast<long long>(spent_), "event"),
                                format_duration(now), over_limit(limit_, "events")),
                    "shorten `duration`, or lengthen a series' step, an `every` or a `lifetime`");
  }
  left_ = lap_;
  lap_began_ = now;
}

}  // namespace fleetsim::run
