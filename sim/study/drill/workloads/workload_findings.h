#pragma once

// Which of a workload's drills are findings, and how they are worded.

#include <tuple>

#include "sim/study/drill/drill.h"

namespace fleetsim::study {

class WorkloadPair;

/// Whether the side is a finding by its own figures, whatever the plan or the expectations.
bool is_weak(const WorkloadSide& side);

/// Orders sides, from the least harm to the most.
using PodHarm = std::tuple<bool, bool, bool, bool, std::size_t, double, Duration, double>;
PodHarm harm_of(const WorkloadSide& side);

/// "losing zone a leaves 4 of 6 pods running, and it recovers in 45s".
std::string describe_side(const WorkloadSide& side);

/// The faults whose rows a finding is about: its own, or all for a single replica.
std::vector<DrillFault> faults_behind(DrillFault finding);

/// What is weak, worse or broken in those rows. It is also none for a fault that only takes the
/// workload's single replica, as one finding covers all of those.
std::optional<DrillFinding> find_weakness(const WorkloadPair& workload, DrillFault fault);

}  // namespace fleetsim::study
