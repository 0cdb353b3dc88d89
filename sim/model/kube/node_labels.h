#pragma once

#include <span>

#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::inline model {

inline constexpr const char* kArchitectureLabel = "kubernetes.io/arch";
inline constexpr const char* kOsLabel = "kubernetes.io/os";
inline constexpr const char* kInstanceTypeLabel = "node.kubernetes.io/instance-type";
inline constexpr const char* kRegionLabel = "topology.kubernetes.io/region";
inline constexpr const char* kZoneLabel = "topology.kubernetes.io/zone";

/// Gives `alias` the value of `key`, if there is one and `alias` has none.
void copy_label(Labels& labels, const std::string& key, const std::string& alias);

/// POOL-14: the labels that a node of any of these types, in any of these zones, is sure to have.
/// They are the pool's `own`, and the standard ones that those do not override.
Labels labels_of_node(const ScenarioSpec& scenario, GroupId pool, Labels own,
                      std::span<const TypeId> types, std::span<const ZoneId> zones);

}  // namespace fleetsim::inline model
