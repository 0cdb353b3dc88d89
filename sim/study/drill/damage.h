#pragma once

// What a drill does to a group, against the same run without the fault.

#include "sim/study/drill/drill.h"

namespace fleetsim {

/// A group's capacity and desired capacity, from each moment at which one changes.
struct CapacityStep {
  Time at{};
  double capacity = 0;
  double desired = 0;
};
using CapacityTrace = std::vector<CapacityStep>;

/// Plays one job, and keeps its outcome in the trial.
CapacityTrace trace_capacity(Trial& trial, std::size_t job, GroupId group,
                             const RunOptions& options);

/// The capacity that a trace has, or should have, when the faults strike.
double size_when_struck(const CapacityTrace& calm);

/// Fills in the side's figures from each run and from the same run without the fault.
void measure_drill(DrillSide& side, DrillFault fault, std::span<const CapacityTrace> struck,
                   std::span<const CapacityTrace> calm);

}  // namespace fleetsim
