#pragma once

#include "sim/kube/cluster.h"
#include "sim/run/explain/query.h"

namespace fleetsim::run {

/// How a workload's pods stand against its load, and what its HPA makes of that. It is asked as
/// "why" if requests are dropped, fail or are slow. None if the workload has no `load`, or, with
/// `only_trouble`, if there is none of those.
std::optional<Query> how_workload_serves(const kube::Cluster& cluster, WorkloadId id,
                                         bool only_trouble);

}  // namespace fleetsim::run
