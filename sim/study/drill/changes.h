#pragma once

// Whether a plan makes a drill better or worse.

#include "sim/study/drill/drill.h"

namespace fleetsim {

/// Of one fault's rows, the side that sinks lowest, and the one that is slowest.
struct WorstSides {
  const DrillRow* deepest = nullptr;
  const DrillRow* slowest = nullptr;
};

WorstSides worst_of(std::span<const DrillRow> rows, DrillFault fault,
                    std::optional<DrillSide> DrillRow::*which);

/// Whether it drops clearly more requests, or leaves clearly more pods pending. Capacity cannot
/// show that a plan takes a group's scaling away, as each side is held against its own desired
/// capacity.
bool serves_less(const DrillSide& side, const DrillSide& other, double tolerance);

/// Sets each row's `change`. The rows are those of one group.
void compare_sides(std::span<DrillRow> rows, double tolerance);

}  // namespace fleetsim
