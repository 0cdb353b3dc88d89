#pragma once

#include "sim/input/expressions/reach.h"
#include "sim/input/scenario/context.h"

namespace fleetsim {

// These warn of set-ups that are valid but unlikely to do what their author means. They need a
// scenario that was read from `root` without errors.

/// Zones, the spot mix, health checks and load balancers.
void advise_on_groups(const Context& context, const Node& root, const Table<GroupId, Reach>& reach);
/// Node pools and their workloads.
void advise_on_cluster(const Context& context, const Node& root,
                       const Table<GroupId, Reach>& reach);
/// Refreshes, alarms and schedules.
void advise_on_policies(const Context& context, const Node& root);
/// How a load meets the alarms, the schedules and the expectations.
void advise_on_load(const Context& context, const Node& root);

}  // namespace fleetsim
