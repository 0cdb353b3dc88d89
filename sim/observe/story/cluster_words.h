#pragma once

#include <string>

#include "sim/model/kube/cluster_event.h"
#include "sim/model/spec/scenario.h"

namespace fleetsim {

std::string_view explain(Why why);

/// One event in plain words or, given the sum of their counts, several alike.
std::string cluster_words(const Scenario& scenario, const ClusterEvent& event,
                          std::optional<std::int64_t> total = std::nullopt);

}  // namespace fleetsim
