#pragma once

// Which drills are findings, and how they are worded.

#include "sim/study/drill/drill.h"

namespace fleetsim::study {

/// "0% (0 of 6)".
std::string describe_lowest(const Damage& damage);
/// "3m", "never", or "-" if nothing was lost.
std::string describe_recovery(const Damage& damage);
/// "drops 3% of its requests"; empty without a load or pods.
std::string describe_unserved(const DrillSide& side);
/// "losing zone a leaves 50% (3 of 6) for 1m30s".
std::string describe_row(const DrillRow& row);

/// Whether the side is a finding by its own figures, whatever the plan or the expectations.
bool is_weak(const DrillSide& side, DrillFault fault);

/// Of one fault's rows for one group, the one that a finding would quote.
const DrillRow& worst_row(std::span<const DrillRow> rows);

/// What is weak, worse or broken in one fault's rows for one group.
std::optional<DrillFinding> find_weakness(std::span<const DrillRow> rows);

}  // namespace fleetsim::study
