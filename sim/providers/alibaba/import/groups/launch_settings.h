#pragma once

// What a scaling configuration and a launch template have in common: types, weights and bids.

#include "sim/import/translation/translation.h"

namespace fleetsim::alibaba {

/// The arguments of a configuration, or of one version of a template.
input::Node translate_launch_settings(import::Translation& translation,
                                      const import::Resource& resource, const std::string& path,
                                      bool containers);

/// Gives a weight to every type if some have one. `overrides` may be null.
void settle_weights(import::Draft& draft, const import::Resource& resource, input::Node* overrides,
                    const std::string& path, bool provider_sends_zero);
/// Rounds to two decimals, as the provider does. `bid` may be null.
void round_bid(import::Draft& draft, const import::Resource& resource, input::Node* bid,
               const std::string& path);

/// Gives a guessed instance type to a configuration, a version or a node pool that names none.
void ensure_types(import::Translation& translation, const import::Resource& resource,
                  input::Node& node, const std::string& path);

}  // namespace fleetsim::alibaba
