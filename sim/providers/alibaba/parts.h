#pragma once

#include "sim/model/provider.h"

namespace fleetsim::alibaba {

// The parts of the provider. Each is defined in the subfolder for its job.

const run::ControllerFactory& controller_factory();
const run::CitationRules& citation_rules();
const KubernetesRules& kubernetes_rules();
const kube::PoolManagerFactory& pool_manager_factory();
const input::ScenarioFormat& scenario_format();
const import::Translator& translator();
const study::DrillAdvisor& drill_advisor();

}  // namespace fleetsim::alibaba
