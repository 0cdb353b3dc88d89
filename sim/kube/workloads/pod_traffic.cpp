#include "sim/kube/workloads/pod_traffic.h"

#include <algorithm>

namespace fleetsim::kube {
namespace {

/// Releases of an application are not simulated, so all pods run one image that has no flaw.
const Table<ImageId, Image>& pod_images() {
  static const Table<ImageId, Image> images(1);
  return images;
}

double burst_of(const Workload& workload, const Assumptions& assume) {
  // A pod whose limit is its request cannot burst, so its results do not list the assumption.
  return workload.burst_limit() > 1 ? workload.burst(assume.number(Assumption::kPodCpuBurst)) : 1;
}

LoadSpec with_burst(LoadSpec load, double burst) {
  load.per_instance *= burst;
  return load;
}

}  // namespace

PodTraffic::PodTraffic(cloud::World& world, const Pods& pods, WorkloadId id, Turn turn,
                       TrafficBatch& batch)
    : world_(world),
      pods_(pods),
      id_(id),
      turn_(turn),
      batch_(batch),
      burst_(burst_of(pods.spec(id), world.assume)),
      load_(with_burst(present(pods.spec(id).load), burst_)),
      lost_seen_(world.scenario.cloud.zones.size()),
      flow_(world,
            {id, load_, pod_images(), world.random_key.of("workload").of(pods.spec(id).name), turn},
            *this, *this) {
  for (const ZoneId zone : lost_seen_.ids()) {
    for (const TargetStatus status : {TargetStatus::kWarm, TargetStatus::kDown})
      targets_.push_back({.zone = zone, .status = status});
  }
}

void PodTraffic::note_losses() {
  const Time now = world_.now();
  for (const ZoneId zone : lost_seen_.ids()) {
    const auto lost = static_cast<int>(pods_.lost_in(id_, zone) - lost_seen_[zone]);
    if (lost == 0) continue;
    lost_seen_[zone] += lost;
    const std::optional<Duration>& given = present(load_.balancer).eject_after;
    const Time ejected_at = now + (given ? *given : world_.assume.time(Assumption::kEjectAfter));
    losses_.push_back({ejected_at, zone, lost});
    dead_in(zone) += lost;
    world_.scheduler.at<&PodTraffic::follow_pods>(ejected_at, turn_, this);
  }
}

void PodTraffic::follow_pods() {
  bool has_changed = !std::exchange(has_begun_, true);
  bool has_shrunk = false;
  for (const ZoneId zone : lost_seen_.ids()) {
    const int running = pods_.running_in(id_, zone);
    const int before = std::exchange(targets_[2 * index_of(zone)].instances, running);
    const bool has_lost = load_.balancer && pods_.lost_in(id_, zone) != lost_seen_[zone];
    has_changed = has_changed || running != before || has_lost;
    has_shrunk = has_shrunk || running < before || has_lost;
  }
  if (load_.balancer) note_losses();
  for (; !losses_.empty() && losses_.front().ejected_at <= world_.now(); losses_.pop_front()) {
    dead_in(losses_.front().zone) -= losses_.front().pods;
    has_changed = true;
  }
  if (has_shrunk) harm_ = pods_.last_event(id_);
  if (has_changed) flow_.follow_targets();
  on_change();
}

}  // namespace fleetsim::kube
