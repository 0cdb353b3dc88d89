#pragma once

#include "sim/import/kubernetes/workloads/selectors.h"

namespace fleetsim::import::kubernetes {

/// Gives each workload the disruption budget that selects its pods. Call it once their `replicas`
/// are settled.
void apply_budgets(const Objects& objects, PodIndex& index);

}  // namespace fleetsim::import::kubernetes
