#pragma once

#include "tests/property/coverage.h"
#include "tests/property/draw/generator.h"

namespace fleetsim {

/// Plays the scenario under every invariant, and again with every check at every tick. Throws with
/// the first promise that is broken.
void audit(const RandomScenario& drawn, Coverage& coverage);

}  // namespace fleetsim
