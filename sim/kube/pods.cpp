#include "sim/kube/pods.h"

#include <algorithm>
#include <cmath>

namespace fleetsim::kube {
namespace {

/// A timer carries one 64-bit argument, so a pod's workload and number are packed into it.
constexpr unsigned kPodNumberBits = 48;

}  // namespace

Pods::Pods(cloud::World& world, Nodes& nodes, Wakeups& wakeups)
    : world_(world), nodes_(nodes), wakeups_(wakeups) {
  for (const Workload& workload : world.scenario.cluster.workloads) {
    follow_replicas(deployments_.add(
        {.cursor =
             SeriesCursor(*workload.replicas, world.random_key.of("workload").of(workload.name))}));
  }
}

void Pods::follow_replicas(WorkloadId id) {
  Deployment& deployment = deployments_[id];
  // A series may ask for 2.3 replicas, which takes 3. The margin absorbs rounding errors.
  deployment.replicas = static_cast<int>(
      std::clamp<double>(std::ceil(deployment.cursor.value() - 1e-9), 0, kReplicasMax));
  world_.scheduler.at<&Pods::step_replicas>(deployment.cursor.next_time(), {Phase::kSeries}, this,
                                            id);
}

void Pods::step_replicas(WorkloadId id) {
  Deployment& deployment = deployments_[id];
  const int before = deployment.replicas;
  deployment.cursor.advance();
  follow_replicas(id);
  if (deployment.replicas == before) return;
  const EventId changed = world_.journal.record(
      ClusterEvent{
          .kind = ClusterEvent::Kind::kReplicas, .workload = id, .count = deployment.replicas},
      kNoEvent);
  if (deployment.why == ClusterReason::kNone) deployment.last_event = changed;
  // Pods that do not run go first, then the newest.
  while (unplaced(id) < 0) {
    auto victim = deployment.pods.rbegin();
    while (victim->second.is_running && deployment.running < std::ssize(deployment.pods)) ++victim;
    unbind({id, victim->first});
  }
  wakeups_.request_now();
}

void Pods::place(bool settled) {
  for (const WorkloadId id : workloads()) place(id, settled);
}

void Pods::place(WorkloadId id, bool settled) {
  Deployment& deployment = deployments_[id];
  while (unplaced(id) > 0 && deployment.stuck_at != nodes_.version()) {
    const std::optional<NodeId> chosen = nodes_.best_for(id);
    if (!chosen) {
      deployment.stuck_at = nodes_.version();
      return;
    }
    const PodName name{id, ++deployment.created};
    deployment.pods.emplace_hint(deployment.pods.end(), name.number, Pod{*chosen});
    nodes_.bind(*chosen, name);
    start(name, settled ? Duration{} : spec(id).startup_time);
  }
}

void Pods::start(PodName name, Duration delay) {
  if (delay == Duration{}) set_running(name, true);
  set_timer(name, delay == Duration{} ? kNever : world_.now() + delay);
}

void Pods::set_running(PodName name, bool is_running) {
  Deployment& deployment = deployments_[name.workload];
  deployment.running +=
      int{is_running} - int{std::exchange(deployment.pods.at(name.number).is_running, is_running)};
}

void Pods::set_timer(PodName name, Time due) {
  deployments_[name.workload].pods.at(name.number).due = due;
  world_.scheduler.at<&Pods::on_timer>(due, {Phase::kCompletion}, this,
                                       index_of(name.workload) << kPodNumberBits | name.number);
}

void Pods::on_timer(std::uint64_t packed_name) {
  const PodName name{static_cast<WorkloadId>(packed_name >> kPodNumberBits),
                     packed_name & ((std::uint64_t{1} << kPodNumberBits) - 1)};
  const auto& pods = deployments_[name.workload].pods;
  const auto pod = pods.find(name.number);
  if (pod == pods.end() || pod->second.due != world_.now()) return;
  const NodeId node = pod->second.node;
  if (nodes_[node].is_ready) {
    set_running(name, true);
  } else {
    evict_if(node, ClusterReason::kNodeNotReady, nodes_[node].last_event, [&](PodName other) {
      return deployments_[other.workload].pods.at(other.number).due == world_.now();
    });
  }
  wakeups_.request_now();
}

void Pods::follow_readiness(NodeId node) {
  for (const PodName name : nodes_[node].pods) {
    deployments_[name.workload].last_event = nodes_[node].last_event;
    if (nodes_[node].is_ready) {
      start(name, spec(name.workload).startup_time);
    } else {
      set_running(name, false);
      set_timer(name, world_.now() + not_ready_stay_time(spec(name.workload)));
    }
  }
}

void Pods::unbind(PodName name) {
  set_running(name, false);
  const NodeId from = deployments_[name.workload].pods.extract(name.number).mapped().node;
  nodes_.unbind(from, name);
}

void Pods::record_evictions(NodeId node, const std::map<WorkloadId, int>& counts, ClusterReason why,
                            EventId cause) {
  for (const auto& [workload, count] : counts) {
    deployments_[workload].last_event =
        world_.journal.record(ClusterEvent{ClusterEvent::Kind::kPodsEvicted, why, nodes_[node].pool,
                                           nodes_[node].name, workload, count},
                              cause);
  }
}

template <class Leaves>
void Pods::evict_if(NodeId node, ClusterReason why, EventId cause, Leaves leaves) {
  std::map<WorkloadId, int> counts;
  for (std::size_t index = nodes_[node].pods.size(); index-- > 0;) {
    const PodName name = nodes_[node].pods[index];
    if (!leaves(name)) continue;
    unbind(name);
    ++counts[name.workload];
  }
  record_evictions(node, counts, why, cause);
}

bool Pods::drain(NodeId node, EventId cause) {
  check(!nodes_[node].takes_pods(), "a node is drained while it takes pods");
  const auto may_go = [&](PodName name) {
    // A pod that does not run may go while its budget is met without it.
    const Workload& workload = spec(name.workload);
    const bool is_running = deployments_[name.workload].pods.at(name.number).is_running;
    return is_running ? allows_eviction(name.workload)
                      : running(name.workload) >= workload.must_keep(replicas(name.workload));
  };
  for (std::size_t before = 0;
       !nodes_[node].pods.empty() &&
       std::exchange(before, nodes_[node].pods.size()) != nodes_[node].pods.size();) {
    evict_if(node, ClusterReason::kDrained, cause, may_go);
    place();
  }
  return nodes_[node].pods.empty();
}

void Pods::clear(NodeId node, ClusterReason why, EventId cause) {
  evict_if(node, why, cause, [](PodName) { return true; });
}

void Pods::clear_misfits(NodeId node, EventId cause) {
  evict_if(node, ClusterReason::kNodeChanged, cause,
           [&](PodName name) { return nodes_.kind_of(node).offer.fits[name.workload].is_evicted; });
  evict_if(node, ClusterReason::kNodeChanged, cause,
           [&](PodName) { return !nodes_.free_on(node).covers({}); });
}

void Pods::explain_wait(WorkloadId id, ClusterReason why, EventId obstacle) {
  Deployment& deployment = deployments_[id];
  const ClusterReason before = std::exchange(deployment.why, why);
  if (before == why) return;
  const auto kind = why == ClusterReason::kNone ? ClusterEvent::Kind::kPodsPlaced
                                                : ClusterEvent::Kind::kPodsPending;
  deployment.last_event = world_.journal.record(
      ClusterEvent{.kind = kind, .why = why, .workload = id, .count = unplaced(id)},
      deployment.last_event, obstacle);
  // The counts are published again even if they are the same, so that the metrics get this cause.
  deployment.published = {-1, -1};
}

void Pods::publish() {
  const Table<ZoneId, PodTally> by_zone(world_.scenario.cloud.zones.size());
  for (const WorkloadId id : workloads()) {
    Deployment& deployment = deployments_[id];
    const std::pair counts{deployment.running, deployment.replicas - deployment.running};
    if (std::exchange(deployment.published, counts) != counts)
      world_.journal.meter().update(
          PodCounts{id, {counts.first, counts.second}, &by_zone, deployment.last_event});
  }
}

}  // namespace fleetsim::kube
