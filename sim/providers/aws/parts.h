#pragma once

// The parts of the provider. Each is defined in the subfolder for its job.

#include "sim/model/provider.h"

namespace fleetsim::aws {

const run::ControllerFactory& controller_factory();
const run::CitationRules& citation_rules();
const input::ScenarioFormat& scenario_format();
const import::Translator& translator();
const study::DrillAdvisor& drill_advisor();

}  // namespace fleetsim::aws
