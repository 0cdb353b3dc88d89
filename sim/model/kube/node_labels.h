#pragma once

#include <span>

#include "sim/model/spec/scenario_spec.h"

namespace fleetsim {

/// Whether the instance type of that name has Arm processors.
bool is_arm(std::string_view type);

/// POOL-14: the labels that a node of any of these types, in any of these zones, is sure to have.
/// They are the pool's `own`, and the standard ones that those do not override.
Labels labels_of_node(const ScenarioSpec& scenario, GroupId pool, Labels own,
                      std::span<const TypeId> types, std::span<const ZoneId> zones);

}  // namespace fleetsim
