#pragma once

#include "sim/observe/metrics/tracks.h"

namespace fleetsim::observe {

/// The metrics of each workload's pods.
class PodMetrics {
 public:
  PodMetrics(const ScenarioSpec& scenario, Tracks& tracks)
      : tracks_(tracks), workloads_(scenario.cluster.workloads.size()) {}

  /// The event must be an eviction.
  void take(const ClusterEvent& eviction);
  void take(const PodCounts& pods);

 private:
  struct WorkloadRow {
    PodTally all;
    Table<ZoneId, PodTally> by_zone;
  };

  void follow(const PodCounts& pods, Metric metric, int PodTally::*count);

  Tracks& tracks_;
  Table<WorkloadId, WorkloadRow> workloads_;
};

}  // namespace fleetsim::observe
