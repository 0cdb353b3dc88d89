#include "sim/scaling/adjustments.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace fleetsim::scaling {

int change_by(const Rule& rule, int adjustment, int base, PercentRounding rounding) {
  if (rule.adjustment_type == AdjustmentType::kQuantity) return adjustment;
  if (rule.adjustment_type == AdjustmentType::kTotal) return adjustment - base;
  if (adjustment == 0) return 0;
  const std::int64_t hundredths = std::int64_t{base} * std::abs(adjustment);
  const std::int64_t whole = rounding == PercentRounding::kNearest
                                 ? (hundredths + 50) / 100
                                 : std::max<std::int64_t>(1, hundredths / 100);
  // No group is this large, so the cut changes no goal, and adding the base cannot overflow.
  constexpr std::int64_t kLargest = 1'000'000'000;
  const int magnitude = std::max(static_cast<int>(std::min(whole, kLargest)), rule.min_magnitude);
  return adjustment < 0 ? -magnitude : magnitude;
}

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
