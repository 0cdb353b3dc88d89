#pragma once

// When the drills' faults strike, and how long their runs last.

#include "sim/study/drill/drill.h"

namespace fleetsim::study {

struct DrillTiming {
  /// At the peak of each group's load or arriving jobs; for a node pool, of the pods' CPU requests.
  Table<GroupId, Time> strikes;
  /// At the peak of each workload's demand or replicas, once the cluster has settled.
  Table<WorkloadId, Time> workload_strikes;
  /// Whether those wait for the HPAs and the autoscaler.
  bool waits_for_cluster = false;
  /// Long enough for every group to recover from a fault at its peak.
  Duration duration{};
  /// The groups whose faults wait until they have grown from their first size to their load.
  std::vector<std::string> late_groups;
};

/// How long a run goes on after its fault, at least.
inline constexpr Duration kTimeToRecover = 110 * kMinute;

/// Throws Interrupted.
DrillTiming time_drills(const DrillSetup& drilled, const Runner& runner);

}  // namespace fleetsim::study
