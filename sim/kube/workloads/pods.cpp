#include "sim/kube/workloads/pods.h"

#include <algorithm>
#include <cmath>

#include "sim/kube/scheduler/node_choice.h"
#include "sim/kube/scheduler/preemption.h"

namespace fleetsim::kube {
namespace {

/// A timer carries one 64-bit argument, so a pod's workload and number are packed into it.
constexpr unsigned kPodNumberBits = 48;

using StopTime = std::optional<Duration>;

}  // namespace

Pods::Pods(cloud::World& world, Nodes& nodes, Wakeups& wakeups)
    : world_(world), nodes_(nodes), wakeups_(wakeups) {
  const std::size_t zones = world.scenario.cloud.zones.size();
  for (const Workload& workload : world.scenario.cluster.workloads) {
    const WorkloadId id =
        deployments_.add({.cursor = SeriesCursor(*workload.replicas,
                                                 world.random_key.of("workload").of(workload.name)),
                          .by_zone = Table<ZoneId, PodTally>(zones),
                          .lost = Table<ZoneId, std::int64_t>(zones),
                          .published_by_zone = Table<ZoneId, PodTally>(zones)});
    if (workload.has_ordinals()) deployments_[id].ordinals.emplace(workload, zones);
    resize(id, follow_replicas(id));
    by_priority_.push_back(id);
  }
  std::ranges::stable_sort(by_priority_, std::greater(),
                           [&](WorkloadId id) { return spec(id).priority; });
}

// ---- Replicas

int Pods::follow_replicas(WorkloadId id) {
  const SeriesCursor& cursor = deployments_[id].cursor;
  world_.scheduler.at<&Pods::step_replicas>(cursor.next_time(), {Phase::kSeries}, this, id);
  // A series may ask for 2.3 replicas, which takes 3. The margin absorbs rounding errors.
  return static_cast<int>(std::clamp<double>(std::ceil(cursor.value() - 1e-9), 0, kReplicasMax));
}

void Pods::step_replicas(WorkloadId id) {
  deployments_[id].cursor.advance();
  const int wanted = follow_replicas(id);
  if (wanted == replicas(id)) return;
  const ClusterEvent event{.kind = ClusterEvent::Kind::kReplicas, .workload = id, .count = wanted};
  scale(id, wanted, world_.journal.record(event, kNoEvent));
}

void Pods::scale(WorkloadId id, int replicas, EventId changed) {
  if (waits_for(id) == ClusterReason::kNone) deployments_[id].last_event = changed;
  resize(id, replicas);
  wakeups_.request_now();
}

void Pods::resize(WorkloadId id, int replicas) {
  Deployment& deployment = deployments_[id];
  deployment.replicas = replicas;
  deployment.has_changed = true;
  if (deployment.ordinals) {
    deployment.stuck_at = 0;
    for (const std::uint64_t number : deployment.ordinals->resize(replicas))
      stop({id, number}, stop_time(id));
  }
  // Pods that do not run go first, then the newest.
  while (unplaced(id) < 0) {
    auto victim = deployment.pods.rbegin();
    while (victim->second.state == Pod::State::kRunning &&
           running(id) < std::ssize(deployment.pods))
      ++victim;
    stop({id, victim->first}, stop_time(id));
  }
}

PendingPods Pods::pending(WorkloadId id) const {
  const std::optional<Ordinals>& ordinals = deployments_[id].ordinals;
  if (!ordinals) return unplaced(id) > 0 ? PendingPods{{{id}, unplaced(id)}} : PendingPods();
  std::map<std::optional<ZoneId>, int> by_zone;
  for (const int ordinal : ordinals->pending()) ++by_zone[ordinals->zone_of(ordinal)];
  PendingPods found;
  for (const auto& [zone, count] : by_zone) found.push_back({{id, zone}, count});
  return found;
}

ClusterReason Pods::why_not_created(WorkloadId id) const {
  return present(deployments_[id].ordinals).awaits_old_pod() ? ClusterReason::kGracePeriod
                                                             : ClusterReason::kEarlierPod;
}

// ---- Scheduling

void Pods::place(bool settled) {
  for (const WorkloadId id : by_priority_) {
    Deployment& deployment = deployments_[id];
    if (unplaced(id) == 0 || deployment.stuck_at == nodes_.version()) continue;
    if (deployment.ordinals) {
      place_ordinals(id, settled);
      continue;
    }
    while (unplaced(id) > 0 && deployment.stuck_at != nodes_.version()) {
      if (!schedule({id}, 0, settled)) deployment.stuck_at = nodes_.version();
    }
  }
}

void Pods::place_ordinals(WorkloadId id, bool settled) {
  const Ordinals& ordinals = present(deployments_[id].ordinals);
  // A later pod may open the way for an earlier one. It then changes the version, and both get
  // another try.
  deployments_[id].stuck_at = nodes_.version();
  std::set<std::optional<ZoneId>> refused;
  for (auto next = ordinals.pending().begin(); next != ordinals.pending().end();) {
    const int ordinal = *next;
    const std::optional<ZoneId> zone = ordinals.zone_of(ordinal);
    if (!refused.contains(zone) && !schedule({id, zone}, ordinal, settled)) refused.insert(zone);
    next = ordinals.pending().upper_bound(ordinal);
  }
}

bool Pods::schedule(const PendingPod& pod, int ordinal, bool settled) {
  const WorkloadId id = pod.workload;
  std::optional<NodeId> node = best_node_for(nodes_, pod);
  Duration delay = spec(id).startup_time;
  if (!node) {
    const std::optional<Preemption> plan = plan_preemption(nodes_, *this, pod);
    if (!plan) return false;
    node = plan->node;
    delay += preempt(plan->node, plan->victims, id);
  }
  Deployment& deployment = deployments_[id];
  const PodName name{id, ++deployment.created};
  count_pod(
      name,
      deployment.pods.emplace_hint(deployment.pods.end(), name.number, Pod{*node, ordinal})->second,
      1);
  if (deployment.ordinals)
    deployment.ordinals->bind(ordinal, name.number, nodes_.kind_of(*node).zone);
  nodes_.bind(*node, name);
  start(name, settled ? Duration{} : delay);
  return true;
}

/// The room is kept for the preemptor from now on. Returns how long it must wait to use it.
Duration Pods::preempt(NodeId node, std::span<const PodName> victims, WorkloadId preemptor) {
  Duration longest{};
  evict(node, ClusterReason::kPreempted, last_event(preemptor), [&](PodName name) {
    if (std::ranges::find(victims, name) == victims.end()) return StopTime();
    longest = std::max(longest, stop_time(name.workload));
    return StopTime(stop_time(name.workload));
  });
  return longest;
}

// ---- The life of a pod

void Pods::start(PodName name, Duration delay) {
  set_state(name, delay == Duration{} ? Pod::State::kRunning : Pod::State::kStarting);
  const Time due = delay == Duration{} ? kNever : world_.now() + delay;
  deployments_[name.workload].pods.at(name.number).due = due;
  set_timer(name, due);
}

void Pods::count_pod(PodName name, const Pod& pod, int change) {
  Deployment& deployment = deployments_[name.workload];
  deployment.in_state[index_of(pod.state)] += change;
  PodTally& in_zone = deployment.by_zone[nodes_.kind_of(pod.node).zone];
  deployment.has_changed = true;
  if (pod.state != Pod::State::kRunning) {
    in_zone.pending += change;
    return;
  }
  in_zone.running += change;
  if (!deployment.ordinals) return;
  deployment.ordinals->set_running(pod.ordinal, change > 0);
  deployment.stuck_at = 0;
}

void Pods::set_state(PodName name, Pod::State state) {
  Pod& pod = deployments_[name.workload].pods.at(name.number);
  count_pod(name, pod, -1);
  pod.state = state;
  count_pod(name, pod, 1);
}

void Pods::note_loss(PodName name) {
  Deployment& deployment = deployments_[name.workload];
  const Pod& pod = deployment.pods.at(name.number);
  if (pod.state == Pod::State::kRunning) ++deployment.lost[nodes_.kind_of(pod.node).zone];
}

void Pods::set_timer(PodName name, Time due) {
  world_.scheduler.at<&Pods::on_timer>(due, {Phase::kCompletion}, this,
                                       index_of(name.workload) << kPodNumberBits | name.number);
}

void Pods::on_timer(std::uint64_t packed_name) {
  const PodName name{static_cast<WorkloadId>(packed_name >> kPodNumberBits),
                     packed_name & ((std::uint64_t{1} << kPodNumberBits) - 1)};
  const Deployment& deployment = deployments_[name.workload];
  const Time now = world_.now();
  if (const auto old = deployment.stopping.find(name.number); old != deployment.stopping.end()) {
    if (old->second.due != now) return;
    finish_stopping(name);
  } else if (const auto pod = deployment.pods.find(name.number);
             pod == deployment.pods.end() || pod->second.due != now) {
    return;
  } else if (const NodeId node = pod->second.node; nodes_[node].is_ready) {
    set_state(name, Pod::State::kRunning);
  } else {
    evict(node, ClusterReason::kNodeNotReady, nodes_[node].last_event, [&](PodName other) {
      if (placed(other.workload).at(other.number).due != now) return StopTime();
      // POD-9: only its kubelet can confirm that a pod has stopped, and a successor waits for that.
      return StopTime(spec(other.workload).has_ordinals() ? kNever : Duration{});
    });
  }
  wakeups_.request_now();
}

void Pods::follow_readiness(NodeId node) {
  const bool is_ready = nodes_[node].is_ready;
  if (is_ready) finish_stopping_on(node, [](const StoppingPod& pod) { return pod.due == kNever; });
  for (const PodName name : nodes_[node].pods) {
    Deployment& deployment = deployments_[name.workload];
    deployment.last_event = nodes_[node].last_event;
    if (is_ready) {
      start(name, spec(name.workload).startup_time);
      continue;
    }
    note_loss(name);
    set_state(name, Pod::State::kNodeNotReady);
    const Time due = world_.now() + not_ready_stay_time(spec(name.workload));
    deployment.pods.at(name.number).due = due;
    set_timer(name, due);
  }
}

// ---- Stopping

Duration Pods::stop_time(WorkloadId id, Duration limit) const {
  const Duration grace = spec(id).grace_period;
  if (grace == Duration{}) return grace;
  return std::min(
      limit, from_seconds(to_seconds(grace) * world_.assume.number(Assumption::kGracePeriodUsed)));
}

void Pods::stop(PodName name, Duration takes, bool keeps_room) {
  Deployment& deployment = deployments_[name.workload];
  const Pod pod = deployment.pods.extract(name.number).mapped();
  const bool lingers = takes > Duration{};
  count_pod(name, pod, -1);
  nodes_.unbind(pod.node, name, lingers && keeps_room);
  if (deployment.ordinals) {
    deployment.ordinals->unbind(pod.ordinal);
    if (!lingers) deployment.ordinals->release(pod.ordinal);
  }
  if (!lingers) return;
  const Time due = takes == kNever ? kNever : world_.now() + takes;
  deployment.stopping[name.number] = {keeps_room ? std::optional(pod.node) : std::nullopt,
                                      pod.ordinal, due};
  set_timer(name, due);
}

void Pods::finish_stopping(PodName name) {
  Deployment& deployment = deployments_[name.workload];
  const StoppingPod pod = deployment.stopping.extract(name.number).mapped();
  if (pod.node) nodes_.release(*pod.node, name);
  if (deployment.ordinals) deployment.ordinals->release(pod.ordinal);
  deployment.stuck_at = 0;
}

template <class Test>
void Pods::finish_stopping_on(NodeId node, Test test) {
  for (std::size_t index = nodes_[node].stopping.size(); index-- > 0;) {
    const PodName name = nodes_[node].stopping[index];
    if (test(deployments_[name.workload].stopping.at(name.number))) finish_stopping(name);
  }
}

template <class StopTimeOf>
void Pods::evict(NodeId node, ClusterReason why, EventId cause, StopTimeOf stop_time_of) {
  boost::container::flat_map<WorkloadId, int> counts;
  for (std::size_t index = nodes_[node].pods.size(); index-- > 0;) {
    const PodName name = nodes_[node].pods[index];
    const StopTime takes = stop_time_of(name);
    if (!takes) continue;
    stop(name, *takes, why != ClusterReason::kPreempted);
    ++counts[name.workload];
  }
  for (const auto& [workload, count] : counts) {
    ClusterEvent event{ClusterEvent::Kind::kPodsEvicted,
                       why,
                       nodes_[node].pool,
                       nodes_[node].name,
                       workload,
                       count};
    event.zone = nodes_.kind_of(node).zone;
    deployments_[workload].last_event = world_.journal.record(event, cause);
  }
}

std::optional<DrainObstacle> Pods::drain(NodeId node, EventId cause, const DrainOptions& options) {
  check(!nodes_[node].takes_pods(), "a node is drained while it takes pods");
  finish_stopping_on(node, [](const StoppingPod& pod) { return pod.due == kNever; });
  const auto stop_time_of = [&](PodName name) {
    const WorkloadId id = name.workload;
    // A pod that does not run may go while its budget is met without it.
    const bool may_go = placed(id).at(name.number).state == Pod::State::kRunning
                            ? allows_eviction(id)
                            : spec(id).may_evict_unhealthy || disruptions_allowed(id) >= 0;
    if (!may_go || (options.leaves_expendable && spec(id).is_expendable)) return StopTime();
    return StopTime(stop_time(id, options.grace_period_max));
  };
  for (std::size_t before = 0;
       !nodes_[node].pods.empty() &&
       std::exchange(before, nodes_[node].pods.size()) != nodes_[node].pods.size();) {
    evict(node, ClusterReason::kDrained, cause, stop_time_of);
    place();
  }
  return drain_obstacle(node, options);
}

std::optional<DrainObstacle> Pods::drain_obstacle(NodeId node, const DrainOptions& options) const {
  for (const PodName name : nodes_[node].pods) {
    if (!options.leaves_expendable || !spec(name.workload).is_expendable)
      return DrainObstacle{ClusterReason::kBudget, name.workload};
  }
  if (nodes_[node].stopping.empty()) return std::nullopt;
  const PodName slowest = std::ranges::max(nodes_[node].stopping, {}, [&](PodName name) {
    return deployments_[name.workload].stopping.at(name.number).due;
  });
  return DrainObstacle{ClusterReason::kGracePeriod, slowest.workload};
}

void Pods::clear(NodeId node, ClusterReason why, EventId cause) {
  finish_stopping_on(node, [](const StoppingPod&) { return true; });
  evict(node, why, cause, [&](PodName name) {
    note_loss(name);
    return StopTime(Duration{});
  });
}

void Pods::clear_misfits(NodeId node, EventId cause) {
  const auto is_overfull = [&] { return !nodes_.free_on(node).covers({}); };
  evict(node, ClusterReason::kNodeChanged, cause, [&](PodName name) {
    return nodes_.kind_of(node).offer.fits[name.workload].is_evicted
               ? StopTime(stop_time(name.workload))
               : StopTime();
  });
  // The kubelet kills what it cannot admit, with no grace period.
  finish_stopping_on(node, [&](const StoppingPod&) { return is_overfull(); });
  evict(node, ClusterReason::kNodeChanged, cause,
        [&](PodName) { return is_overfull() ? StopTime(Duration{}) : StopTime(); });
}

// ---- Reporting

void Pods::explain_wait(WorkloadId id, ClusterReason why, EventId obstacle) {
  Deployment& deployment = deployments_[id];
  if (std::exchange(deployment.why, why) == why) return;
  const auto kind = why == ClusterReason::kNone ? ClusterEvent::Kind::kPodsPlaced
                                                : ClusterEvent::Kind::kPodsPending;
  ClusterEvent event{.kind = kind, .why = why, .workload = id, .count = unplaced(id)};
  if (const PendingPods waiting = pending(id); !waiting.empty())
    event.constraint = rule_in_the_way(nodes_, waiting.front().first);
  deployment.last_event = world_.journal.record(event, deployment.last_event, obstacle);
  // The counts are published again even if they are the same, so that the metrics get this cause.
  deployment.published = {-1, -1};
  deployment.has_changed = true;
}

void Pods::publish() {
  for (const WorkloadId id : workloads()) {
    Deployment& deployment = deployments_[id];
    if (!std::exchange(deployment.has_changed, false)) continue;
    const PodTally all{running(id), replicas(id) - running(id)};
    bool differs = std::exchange(deployment.published, all) != all;
    for (const ZoneId zone : deployment.by_zone.ids()) {
      PodTally in_zone = deployment.by_zone[zone];
      if (deployment.ordinals) in_zone.pending += deployment.ordinals->waiting_in(zone);
      differs = std::exchange(deployment.published_by_zone[zone], in_zone) != in_zone || differs;
    }
    if (differs)
      world_.journal.meter().update(
          PodCounts{id, all, &deployment.published_by_zone, deployment.last_event});
  }
}

}  // namespace fleetsim::kube
