#pragma once

#include "sim/kube/cluster_state.h"
#include "sim/run/explain/query.h"

namespace fleetsim::run {

/// None if every replica runs.
std::optional<Query> why_pods_wait(const kube::ClusterState& cluster, WorkloadId workload);

}  // namespace fleetsim::run
