#pragma once

// The kinds of resource that only this provider has.

#include "sim/import/inventory/resource_kind.h"

namespace fleetsim::alibaba {

inline constexpr import::ResourceKind kConfigurationKind{.name = "configuration",
                                                         .is_group_member = true};
inline constexpr import::ResourceKind kContainerConfigurationKind{.name = "container configuration",
                                                                  .is_group_member = true};
inline constexpr import::ResourceKind kServerGroupKind{.name = "server group",
                                                       .is_group_member = true};
inline constexpr import::ResourceKind kSuspensionKind{.name = "suspension",
                                                      .is_group_member = true};
inline constexpr import::ResourceKind kAutoscalerKind{"autoscaler"};
inline constexpr import::ResourceKind kClusterKind{"cluster"};

}  // namespace fleetsim::alibaba
