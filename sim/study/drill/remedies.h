#pragma once

// What to change in a group, so that it fares better in a drill.

#include "sim/study/drill/drill.h"

namespace fleetsim {

std::string remedy_for(const DrillSide& side, DrillFault fault);

}  // namespace fleetsim
