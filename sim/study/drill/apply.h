#pragma once

// What applying a plan does to the groups that it disturbs, apart from their new settings.

#include "sim/study/drill/group_drill.h"

namespace fleetsim::study {

/// The row for a group that the plan replaces or shrinks; none for any other.
std::optional<DrillRow> drill_apply(const DrillSetup& drilled, GroupDrill& before,
                                    GroupDrill& after);

std::vector<DrillFinding> find_apply_effects(const DrillSetup& drilled,
                                             std::span<const DrillRow> rows);

}  // namespace fleetsim::study
