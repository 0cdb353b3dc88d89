#include "sim/observe/metrics/pod_metrics.h"

namespace fleetsim::observe {

void PodMetrics::take(const ClusterEvent& eviction) {
  for (SelectorTrack* each : tracks_.route(Metric::kPodsEvicted, present(eviction.workload))) {
    if (each->selector.admits(Label::kZone, eviction.zone))
      each->track.step(tracks_.now(), eviction.count, tracks_.cause());
  }
}

void PodMetrics::take(const PodCounts& pods) {
  tracks_.set_cause(pods.cause);
  WorkloadRow& row = workloads_[pods.workload];
  if (row.by_zone.empty()) row.by_zone = Table<ZoneId, PodTally>(pods.by_zone->size());
  follow(pods, Metric::kPodsRunning, &PodTally::running);
  follow(pods, Metric::kPodsPending, &PodTally::pending);
  row.all = pods.all;
  row.by_zone = *pods.by_zone;
}

void PodMetrics::follow(const PodCounts& pods, Metric metric, int PodTally::*count) {
  const WorkloadRow& row = workloads_[pods.workload];
  for (SelectorTrack* each : tracks_.route(metric, pods.workload)) {
    const std::optional<std::size_t>& label = each->selector.labels[index_of(Label::kZone)];
    const auto zone = static_cast<ZoneId>(label.value_or(0));
    const int change = label ? (*pods.by_zone)[zone].*count - row.by_zone[zone].*count
                             : pods.all.*count - row.all.*count;
    // While pods are pending, even a step of 0 is taken, so that the tracks have the latest cause.
    if (change != 0 || pods.all.pending > 0) each->track.step(tracks_.now(), change, pods.cause);
  }
}

}  // namespace fleetsim::observe
