#include "sim/scaling/adjustments.h"

#include <algorithm>
#include <cmath>

namespace fleetsim::scaling {

std::optional<int> step_for(const Rule& rule, double breach, bool points_up) {
  // The breach is a difference, so its rounding noise is absolute: 90.1 - 80.1 must be 10.
  const double rounded = std::round(breach * 1e9) / 1e9;
  for (const RuleStep& step : rule.steps) {
    if (points_up ? step.lower <= rounded && rounded < step.upper
                  : step.lower < rounded && rounded <= step.upper) {
      return step.adjustment;
    }
  }
  return std::nullopt;
}

int tracking_change(const Rule& rule, int serving, double value) {
  const int base = rule.signal.grows_from_zero() ? std::max(1, serving) : serving;
  return round_up_whole(base * value / rule.target) - serving;
}

}  // namespace fleetsim::scaling
