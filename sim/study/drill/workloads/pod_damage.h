#pragma once

// What a fault costs a workload, from the traces of its runs.

#include "sim/study/drill/workloads/cluster_trace.h"

namespace fleetsim::study {

/// What the fault adds to the same run without it or, with no fault, where the pods stay short of
/// the replicas. `side` comes with its fault and its time, and gets the figures of this one run.
void measure_pods(WorkloadSide& side, WorkloadId id, const ClusterTrace& struck,
                  const ClusterTrace& calm);
/// Sets the requests lost to those of the trace, beyond `lost_anyway`.
void count_requests_lost(WorkloadSide& side, const WorkloadTrace& own, double lost_anyway);

/// The deepest dip and the slowest recovery of any run, with the mean of the requests lost.
WorkloadSide worst_of_runs(std::span<const WorkloadSide> runs);

}  // namespace fleetsim::study
