#pragma once

#include <optional>

#include "sim/model/spec/policy_spec.h"

namespace fleetsim::scaling {

/// The adjustment of the step that covers `breach`, the metric less its threshold. A step holds its
/// lower bound for an alarm that points up, and its upper bound otherwise.
std::optional<int> step_for(const Rule& rule, double breach, bool points_up);

/// The change that brings `value` to the rule's target, rounded towards more capacity.
int tracking_change(const Rule& rule, int serving, double value);

}  // namespace fleetsim::scaling
