#pragma once

// The kinds of resource that only this provider has.

#include "sim/import/inventory/resource_kind.h"

namespace fleetsim {

inline constexpr ResourceKind kConfigurationKind{.name = "configuration", .is_group_member = true};
inline constexpr ResourceKind kContainerConfigurationKind{.name = "container configuration",
                                                          .is_group_member = true};
inline constexpr ResourceKind kServerGroupKind{.name = "server group", .is_group_member = true};
inline constexpr ResourceKind kSuspensionKind{.name = "suspension", .is_group_member = true};
inline constexpr ResourceKind kAutoscalerKind{"autoscaler"};
inline constexpr ResourceKind kClusterKind{"cluster"};

}  // namespace fleetsim
