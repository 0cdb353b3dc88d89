#pragma once

#include <optional>

#include "sim/model/spec/policy_spec.h"

namespace fleetsim::scaling {

/// How the size of a percentage change becomes whole. `kNearest` takes halves up: 25% of 10 is 3,
/// and -25% is -3.
enum class PercentRounding : std::uint8_t { kNearest, kDownButAtLeastOne };

/// The change that an adjustment asks of a group of size `base`, before clamping.
int change_by(const Rule& rule, int adjustment, int base, PercentRounding rounding);

/// The adjustment of the step that covers `breach`, the metric less its threshold. A step holds its
/// lower bound for an alarm that points up, and its upper bound otherwise.
std::optional<int> step_for(const Rule& rule, double breach, bool points_up);

/// The change that brings `value` to the rule's target, rounded towards more capacity.
int tracking_change(const Rule& rule, int serving, double value);

}  // namespace fleetsim::scaling
