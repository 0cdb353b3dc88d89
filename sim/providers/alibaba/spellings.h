#pragma once

#include "sim/base/names.h"

namespace fleetsim::alibaba {

// The service's names for the values of the shared enumerations, in their order.

inline constexpr auto kRuleTypeNames = words("SimpleScalingRule", "StepScalingRule",
                                             "TargetTrackingScalingRule", "PredictiveScalingRule");
inline constexpr auto kAdjustmentTypeNames =
    words("QuantityChangeInCapacity", "PercentChangeInCapacity", "TotalCapacity");
inline constexpr auto kPredictiveBehaviorNames =
    words("MaxOverridePredictiveValue", "PredictiveValueOverrideMax",
          "PredictiveValueOverrideMaxWithBuffer");
inline constexpr auto kStatisticNames = words("Average", "Minimum", "Maximum");
inline constexpr auto kHookResultNames = words("CONTINUE", "ABANDON", "ROLLBACK");
inline constexpr auto kTransitionNames = words("SCALE_OUT", "SCALE_IN");
inline constexpr auto kSpotStrategyNames = words("NoSpot", "SpotAsPriceGo", "SpotWithPriceLimit");
inline constexpr auto kHealthCheckNames = words("NONE", "ECS", "LOAD_BALANCER");
inline constexpr auto kProcessNames =
    words("ScaleOut", "ScaleIn", "HealthCheck", "AlarmNotification", "ScheduledAction");

}  // namespace fleetsim::alibaba
