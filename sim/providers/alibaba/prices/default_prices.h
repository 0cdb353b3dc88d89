#pragma once

#include "sim/input/scenario/context.h"

namespace fleetsim {

/// Begins the names of the types that are made up for container instances sized by `cpu`.
inline constexpr std::string_view kContainerTypePrefix = "eci.";

/// Prices what the scenario and its catalogue leave unpriced.
void add_default_prices(Context& context);

}  // namespace fleetsim
