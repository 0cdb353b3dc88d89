#pragma once

// What a drill notes of every workload in one run.

#include <set>

#include "sim/study/drill/trace.h"

namespace fleetsim::study {

struct WorkloadTrace {
  LevelHistory running;
  LevelHistory pending;
  /// From each moment at which the reason changes.
  std::vector<std::pair<Time, PodWait>> waits;
  /// Its evictions from the strike on.
  std::vector<std::pair<Time, ClusterReason>> evictions;
  std::set<GroupId> evicted_from;
  /// From the strike on.
  double requests = 0;
  double requests_lost = 0;
  /// Why it holds up the drain at which a rollout fails.
  ClusterReason blocks_drain = ClusterReason::kNone;

  double wanted_at(Time time) const { return running.at(time) + pending.at(time); }
};

struct ClusterTrace {
  Table<WorkloadId, WorkloadTrace> workloads;
  /// The node pools that have spot nodes at the strike.
  std::vector<GroupId> spot_pools;
  std::vector<observe::RefreshRecord> rollouts;
  /// By the expectation's position.
  std::vector<bool> held;
  AssumptionSet assumptions_used;
  Time end{};
};

/// Throws Interrupted.
ClusterTrace trace_cluster(const ScenarioSpec& scenario, const run::RunId& id, Time strike,
                           const run::RunOptions& options);

}  // namespace fleetsim::study
