#pragma once

#include <string>

#include "sim/model/kube/cluster_event.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::observe {

std::string_view explain(ClusterReason why);

/// One event in plain words or, given the sum of their counts, several alike.
std::string cluster_words(const ScenarioSpec& scenario, const ClusterEvent& event,
                          std::optional<std::int64_t> total = std::nullopt);

}  // namespace fleetsim::observe
