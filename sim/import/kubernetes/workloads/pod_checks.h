#pragma once

#include "sim/import/kubernetes/workloads/workload_draft.h"

namespace fleetsim::import::kubernetes {

/// Warns of misspelt keys in a workload, and of what in its pods is not simulated.
void check_pods(const WorkloadDraft& workload, const Objects& objects);

}  // namespace fleetsim::import::kubernetes
