#pragma once

#include <span>

#include "sim/input/schema/conform.h"
#include "sim/model/provider.h"

namespace fleetsim::input {

/// Recognises a key that `own` lacks as a field of another of `all`, and names the one to write
/// instead. Both arguments must outlive the result.
KeyAdvisor advise_on_other_providers(const Provider& own, std::span<const Provider* const> all);

}  // namespace fleetsim::input
