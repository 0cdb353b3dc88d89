#pragma once

#include "sim/input/scenario/context.h"

namespace fleetsim::alibaba {

/// Begins the names of the types that are made up for container instances sized by `cpu`.
inline constexpr std::string_view kContainerTypePrefix = "eci.";

/// Prices what the scenario and its catalogue leave unpriced.
void add_default_prices(input::Context& context);

}  // namespace fleetsim::alibaba
