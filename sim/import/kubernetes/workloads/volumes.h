#pragma once

#include "sim/import/kubernetes/workloads/workload_draft.h"

namespace fleetsim::import::kubernetes {

/// Writes `zonal_volume` and `local_storage`.
void write_volumes(WorkloadDraft& workload, const Objects& objects);

}  // namespace fleetsim::import::kubernetes
