#pragma once

#include <string>

#include "sim/model/event.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::observe {

/// What a fault or an operator did, without the name of the group.
std::string action_words(const ScenarioSpec& scenario, const ActionTaken& action);

/// " of TYPE in zone a", or as much of it as the entry narrows.
std::string place_words(const ScenarioSpec& scenario, const TimelineEntry& entry,
                        std::optional<ZoneId> zone);

}  // namespace fleetsim::observe
