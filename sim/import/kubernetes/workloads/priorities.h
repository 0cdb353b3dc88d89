#pragma once

#include <span>

#include "sim/import/kubernetes/workloads/workload_draft.h"

namespace fleetsim::import::kubernetes {

/// Writes `priority` and `preemption_policy`, as admission fills them in from a PriorityClass.
void apply_priorities(const Objects& objects, std::span<WorkloadDraft> workloads);

}  // namespace fleetsim::import::kubernetes
