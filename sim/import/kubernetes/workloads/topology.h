#pragma once

#include "sim/import/kubernetes/workloads/selectors.h"

namespace fleetsim::import::kubernetes {

/// Writes `topology_spread` and `pod_anti_affinity`, with their selectors resolved to workloads.
void write_topology(WorkloadDraft& workload, PodIndex& index);

}  // namespace fleetsim::import::kubernetes
