#pragma once

// The service's names for the values of the shared enumerations, in their order.

#include "sim/base/names.h"

namespace fleetsim::aws {

inline constexpr auto kPolicyTypeNames =
    words("SimpleScaling", "StepScaling", "TargetTrackingScaling", "PredictiveScaling");
inline constexpr auto kAdjustmentTypeNames =
    words("ChangeInCapacity", "PercentChangeInCapacity", "ExactCapacity");
inline constexpr auto kStatisticNames = words("Average", "Minimum", "Maximum", "Sum");
inline constexpr auto kComparisonNames =
    words("GreaterThanOrEqualToThreshold", "LessThanOrEqualToThreshold", "GreaterThanThreshold",
          "LessThanThreshold");
inline constexpr auto kMissingDataNames = words("missing", "ignore", "breaching", "notBreaching");
inline constexpr auto kHookResultNames = words("CONTINUE", "ABANDON");
inline constexpr auto kTransitionNames =
    words("autoscaling:EC2_INSTANCE_LAUNCHING", "autoscaling:EC2_INSTANCE_TERMINATING");
inline constexpr auto kProcessNames =
    words("Launch", "Terminate", "HealthCheck", "AlarmNotification", "ScheduledActions",
          "ReplaceUnhealthy", "AZRebalance", "InstanceRefresh", "AddToLoadBalancer");
inline constexpr std::string_view kBestEffortName = "balanced-best-effort";
inline constexpr std::string_view kBalancedOnlyName = "balanced-only";

}  // namespace fleetsim::aws
