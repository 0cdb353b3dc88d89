#pragma once

#include <span>

#include "sim/import/kubernetes/workloads/workload_draft.h"

namespace fleetsim::import::kubernetes {

/// Gives each workload the HorizontalPodAutoscaler that names it, and keeps its `replicas` within
/// that one's bounds. Call it once the requests are added up.
void apply_autoscalers(const Objects& objects, std::span<WorkloadDraft> workloads);

}  // namespace fleetsim::import::kubernetes
