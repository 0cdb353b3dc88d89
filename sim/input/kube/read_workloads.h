#pragma once

#include "sim/input/scenario/context.h"

namespace fleetsim::input {

/// Reads the scenario's `workloads`, whose fields are those of `workload_record`.
void read_workloads(Context& context, const Node& root);

}  // namespace fleetsim::input
