#pragma once

// What a scaling configuration and a launch template have in common: types, weights and bids.

#include "sim/import/translation/translation.h"

namespace fleetsim {

/// The arguments of a configuration, or of one version of a template.
Node translate_launch_settings(Translation& translation, const Resource& resource,
                               const std::string& path, bool containers);

/// Gives a weight to every type if some have one. `overrides` may be null.
void settle_weights(Draft& draft, const Resource& resource, Node* overrides,
                    const std::string& path, bool provider_sends_zero);
/// Rounds to two decimals, as the provider does. `bid` may be null.
void round_bid(Draft& draft, const Resource& resource, Node* bid, const std::string& path);

/// Gives a guessed instance type to a configuration, a version or a node pool that names none.
void ensure_types(Translation& translation, const Resource& resource, Node& node,
                  const std::string& path);

}  // namespace fleetsim
