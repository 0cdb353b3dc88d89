#pragma once

#include "sim/input/expressions/reach.h"
#include "sim/input/scenario/context.h"

namespace fleetsim::input {

/// Warns of HPAs that cannot scale, and of spread that the pools' nodes cannot give.
void advise_on_workloads(const Context& context, const Node& root,
                         const Table<GroupId, Reach>& reach);

}  // namespace fleetsim::input
