#pragma once

#include "sim/input/expressions/reach.h"
#include "sim/input/scenario/context.h"

namespace fleetsim::input {

/// Warns of pools and workloads that are valid, but will not do what their author expects. Its only
/// error is an instance type of which too little is known to say how many pods fit.
void advise_on_cluster(const Context& context, const Node& root,
                       const Table<GroupId, Reach>& reach);

}  // namespace fleetsim::input
