#pragma once

#include "sim/study/drill/drill.h"

namespace fleetsim {

/// "0% (0 of 6)".
std::string describe_lowest(const DrillSide& side);
/// "3m", "never", or "-" if nothing was lost.
std::string describe_recovery(const DrillSide& side);

/// What is weak or worse in one group's rows, and what would mend it.
std::vector<DrillFinding> find_weaknesses(std::span<const DrillRow> rows);

/// What applying the plan does to each group that it disturbs.
std::vector<DrillFinding> find_apply_effects(const DrillRequest& request,
                                             std::span<const DrillRow> rows);

}  // namespace fleetsim
