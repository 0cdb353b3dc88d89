#include "sim/observe/metrics/pod_metrics.h"

namespace fleetsim::observe {

void PodMetrics::take(const ClusterEvent& eviction) {
  tracks_.step(tracks_.routes(present(eviction.workload)), Metric::kPodsEvicted, eviction.count);
}

void PodMetrics::take(const PodCounts& pods) {
  const auto [workload, running, pending, cause] = pods;
  tracks_.set_cause(cause);
  const Routes& routes = tracks_.routes(workload);
  WorkloadRow& row = workloads_[workload];
  // While pods are pending, even a step of 0 is taken, so that the tracks have the latest cause.
  if (running != row.running || pending > 0)
    tracks_.step(routes, Metric::kPodsRunning, running - std::exchange(row.running, running));
  if (pending != row.pending || pending > 0)
    tracks_.step(routes, Metric::kPodsPending, pending - std::exchange(row.pending, pending));
}

}  // namespace fleetsim::observe
