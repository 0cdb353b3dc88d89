#pragma once

#include "sim/kube/cluster_state.h"
#include "sim/run/explain/citations/citations.h"

namespace fleetsim::run {

/// As in "workloads.web.startup_time=20s".
std::string workload_setting(const Workload& workload, std::string_view field,
                             std::string_view value);

/// The settings, and any assumptions, by which `why` holds for a workload's pods.
Citations cite_workload(const kube::ClusterState& cluster, WorkloadId id, ClusterReason why);

}  // namespace fleetsim::run
