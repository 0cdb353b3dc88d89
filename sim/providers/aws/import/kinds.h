#pragma once

// The kinds of resource that only this provider has.

#include "sim/import/inventory/resource_kind.h"

namespace fleetsim::aws {

inline constexpr import::ResourceKind kLaunchConfigurationKind{"launch configuration"};
/// It belongs to no group: it may run the policies of several, or of none.
inline constexpr import::ResourceKind kMetricAlarmKind{"metric alarm"};
inline constexpr import::ResourceKind kTargetGroupKind{"target group"};
inline constexpr import::ResourceKind kTargetAttributesKind{"target group's attributes"};
inline constexpr import::ResourceKind kBalancerKind{"load balancer"};
inline constexpr import::ResourceKind kListenerKind{"listener"};
inline constexpr import::ResourceKind kAttachmentKind{.name = "attachment",
                                                      .is_group_member = true};
inline constexpr import::ResourceKind kWarmPoolKind{.name = "warm pool", .is_group_member = true};

}  // namespace fleetsim::aws
