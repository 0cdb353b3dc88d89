#pragma once

// Whether a plan makes a drill better or worse.

#include "sim/study/drill/drill.h"

namespace fleetsim::study {

/// Recoveries that differ by less than about one health check and one boot differ by chance.
inline constexpr Duration kRecoveryNoise = 2 * kMinute;
inline constexpr double kShareNoise = 1e-9;

/// Whether one share of requests lost, or of pods pending, is clearly more than the other.
bool is_clearly_more(double share, double other, double tolerance);

/// Of one fault's rows, the side that sinks lowest, and the one that is slowest.
struct WorstSides {
  const DrillRow* deepest = nullptr;
  const DrillRow* slowest = nullptr;
};

WorstSides worst_of(std::span<const DrillRow> rows, DrillFault fault,
                    std::optional<DrillSide> DrillRow::*which);

/// Of two runs without a fault, whether the first drops clearly more requests, is clearly slower to
/// answer them, or leaves its jobs or pods waiting clearly longer.
bool runs_worse(const DrillSide& side, const DrillSide& other);

/// Sets each row's `change` and `excuse`. The rows are those of one group.
void compare_sides(std::span<DrillRow> rows, double tolerance);

}  // namespace fleetsim::study
