#pragma once

#include "sim/input/scenario/context.h"

namespace fleetsim::input {

/// The name, the requests, and the nodes that a workload's or a DaemonSet's pods may run on.
PodSpec read_pod_spec(const Context& context, const Node& node);

/// Reads `topology_spread` and `pod_anti_affinity`. They may name later workloads, so call it once
/// all have been added to the scenario.
void read_topology_rules(Context& context, std::span<const Node> workloads);

}  // namespace fleetsim::input
