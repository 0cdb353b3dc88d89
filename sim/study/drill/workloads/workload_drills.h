#pragma once

// The part of a drill that answers in pods.

#include "sim/study/drill/fixes/fix_search.h"
#include "sim/study/drill/timing.h"
#include "sim/study/drill/workloads/workload_changes.h"

namespace fleetsim::study {

/// Both methods may throw Interrupted.
class WorkloadDriller {
 public:
  WorkloadDriller(const DrillSetup& drilled, const DrillInput& after,
                  const std::optional<DrillInput>& before, const DrillTiming& timing,
                  const Runner& runner);
  /// Its pairs point to its own members.
  WorkloadDriller(const WorkloadDriller&) = delete;
  WorkloadDriller& operator=(const WorkloadDriller&) = delete;

  /// Adds the workloads and their findings. The groups' rows must be there already.
  void drill(Drill& drill);
  /// For those findings that are not accepted, in their order.
  void find_fixes(Drill& drill, const LoadDrillInput& load);

 private:
  const DrillOptions& options_;
  const Runner& runner_;
  bool waits_for_cluster_;
  ClusterDrill after_;
  std::optional<ClusterDrill> before_;
  /// By the workload's id.
  std::vector<WorkloadPair> pairs_;
};

}  // namespace fleetsim::study
