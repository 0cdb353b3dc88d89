#pragma once

#include "sim/input/scenario/context.h"

namespace fleetsim::input {

/// Reads the scenario's `workloads` and `daemon_sets`. Call it once the autoscaler has been read.
void read_workloads(Context& context, const Node& root);

}  // namespace fleetsim::input
