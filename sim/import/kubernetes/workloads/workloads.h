#pragma once

#include <vector>

#include "sim/import/kubernetes/workloads/workload_draft.h"

namespace fleetsim::import::kubernetes {

/// The Deployments, StatefulSets and DaemonSets, each joined with the objects that bear on it.
/// Throws InputError.
std::vector<WorkloadDraft> draft_workloads(const Objects& objects);

}  // namespace fleetsim::import::kubernetes
