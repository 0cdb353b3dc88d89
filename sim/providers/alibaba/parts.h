#pragma once

#include "sim/model/provider.h"

namespace fleetsim {

// The parts of the provider. Each is defined in the subfolder for its job.

const ControllerFactory& controller_factory();
const CitationRules& citation_rules();
const KubernetesRules& kubernetes_rules();
const PoolManagerFactory& pool_manager_factory();
const ScenarioFormat& scenario_format();
const Translator& translator();
const DrillAdvisor& drill_advisor();

}  // namespace fleetsim
