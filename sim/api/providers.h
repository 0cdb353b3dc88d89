#pragma once

#include <span>

#include "sim/model/provider.h"

namespace fleetsim::api {

/// Every provider. The first is the one that a scenario gets if it names none.
std::span<const Provider* const> providers();

}  // namespace fleetsim::api
