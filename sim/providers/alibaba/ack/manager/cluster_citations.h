#pragma once

#include "sim/run/explain/citations/cluster_citation_rules.h"

namespace fleetsim::alibaba {

const run::ClusterCitationRules& cluster_citation_rules();

}  // namespace fleetsim::alibaba
