#pragma once

#include "sim/import/kubernetes/workloads/workload_draft.h"

namespace fleetsim::import::kubernetes {

/// Writes `node_selector`, `node_affinity` and `tolerations`. `scheduling` is what the pod's
/// RuntimeClass adds to them.
void write_node_rules(WorkloadDraft& workload, const Field& scheduling);

}  // namespace fleetsim::import::kubernetes
