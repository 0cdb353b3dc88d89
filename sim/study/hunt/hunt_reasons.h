#pragma once

#include "sim/study/hunt/hunt.h"

namespace fleetsim::study {

/// Runs the weakness's trial, and says why its faults strike when they do and how they do harm.
/// `hunted` is the trial without them. Throws Interrupted.
void explain_weakness(Weakness& weakness, const Trial& hunted, Duration rest, Runner runner);

}  // namespace fleetsim::study
