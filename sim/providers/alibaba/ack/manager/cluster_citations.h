#pragma once

#include "sim/run/explain/cluster_citation_rules.h"

namespace fleetsim {

const ClusterCitationRules& cluster_citation_rules();

}  // namespace fleetsim
