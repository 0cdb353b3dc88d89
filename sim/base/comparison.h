#pragma once

#include <algorithm>
#include <cmath>

#include "sim/base/names.h"

namespace fleetsim::inline base {

enum class Comparison : std::uint8_t { kAtLeast, kAtMost, kAbove, kBelow, kEqual, kUnequal };
constexpr auto names(Comparison) { return words(">=", "<=", ">", "<", "==", "!="); }

/// -1, 0 or 1. Numbers that differ only by rounding noise are equal, so 0.1 + 0.2 == 0.3.
inline int order_of(double left, double right) {
  constexpr double kRelativeNoise = 1e-11;
  if (left == right) return 0;
  const double scale = std::min(std::abs(left), std::abs(right));
  if (std::abs(left - right) <= kRelativeNoise * scale) return 0;
  return left < right ? -1 : 1;
}

/// An unknown (NaN) side makes every comparison false.
inline bool holds(double left, Comparison comparison, double right) {
  if (std::isnan(left) || std::isnan(right)) return false;
  const int order = order_of(left, right);
  switch (comparison) {
    case Comparison::kAtLeast:
      return order >= 0;
    case Comparison::kAtMost:
      return order <= 0;
    case Comparison::kAbove:
      return order > 0;
    case Comparison::kBelow:
      return order < 0;
    case Comparison::kEqual:
      return order == 0;
    case Comparison::kUnequal:
      break;
  }
  return order != 0;
}

constexpr bool points_up(Comparison comparison) {
  return comparison == Comparison::kAtLeast || comparison == Comparison::kAbove;
}

/// Rounds up, but not for noise: 3 * 0.1 / 0.1 is 3.
inline int round_up_whole(double value) {
  constexpr double kLargest = 1e9;
  const double bounded = std::clamp(value, -kLargest, kLargest);
  const double nearest = std::round(bounded);
  return static_cast<int>(order_of(bounded, nearest) == 0 ? nearest : std::ceil(bounded));
}
inline int round_down_whole(double value) { return -round_up_whole(-value); }

}  // namespace fleetsim::inline base
