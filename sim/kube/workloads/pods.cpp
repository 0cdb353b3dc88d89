#include "sim/kube/workloads/pods.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "sim/base/limits.h"
#include "sim/kube/scheduler/node_choice.h"

namespace fleetsim::kube {
namespace {

/// A timer carries one 64-bit argument, so a pod's workload and number are packed into it.
constexpr unsigned kPodNumberBits = 48;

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
    by_priority_.push_back(id);
  }
  std::ranges::stable_sort(by_priority_, std::greater(),
                           [&](WorkloadId id) { return spec(id).priority; });
  for (std::size_t rank = 0; rank < by_priority_.size(); ++rank)
    deployments_[by_priority_[rank]].rank = rank;
  for (const WorkloadId id : workloads()) resize(id, follow_replicas(id));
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
  note_change(id);
  if (deployment.ordinals) {
    deployment.stuck_at = 0;
    for (const std::uint64_t number : deployment.ordinals->resize(replicas))
      stop({id, number}, stop_time(id));
  }
  if (unplaced(id) < 0) {
    for (const std::uint64_t number : surplus_pods(id)) stop({id, number}, stop_time(id));
  }
  if (unplaced(id) > 0) to_place_.insert(deployment.rank);
}

std::vector<std::uint64_t> Pods::surplus_pods(WorkloadId id) const {
  const Deployment& deployment = deployments_[id];
  const std::size_t wanted = index_of(-unplaced(id));
  std::vector<std::uint64_t> chosen;

  // Each is the workload's pods on a node, and the number of one of them. The highest go first.
  std::vector<std::pair<int, std::uint64_t>> idle;
  const std::size_t not_running = deployment.pods.size() - index_of(running(id));
  for (auto pod = deployment.pods.rbegin(); idle.size() < not_running; ++pod) {
    if (pod->second.state != Pod::State::kRunning)
      idle.emplace_back(deployment.on_node.at(pod->second.node), pod->first);
  }
  std::ranges::sort(idle, std::greater());
  for (std::size_t index = 0; index < std::min(idle.size(), wanted); ++index)
    chosen.push_back(idle[index].second);
  const std::set<std::uint64_t> chosen_already(chosen.begin(), chosen.end());

  // The controller counts once for each scale-in. So it takes all the pods of the most crowded
  // nodes before any other, though those nodes become the emptiest on the way.
  for (int most = kUnlimited; chosen.size() < wanted;) {
    const int above = std::exchange(most, 0);
    for (const auto& [node, pods] : deployment.on_node) {
      if (pods < above) most = std::max(most, pods);
    }
    check(most > 0, "a scale-in has run out of pods");
    std::ranges::copy(newest_pods(id, most, wanted - chosen.size(), chosen_already),
                      std::back_inserter(chosen));
  }
  return chosen;
}

std::vector<std::uint64_t> Pods::newest_pods(WorkloadId id, int pods_on_node, std::size_t count,
                                             const std::set<std::uint64_t>& except) const {
  // A heap with the oldest on top. A node lists its pods oldest first, so it is read from the end.
  std::vector<std::uint64_t> newest;
  for (const auto& [node, pods] : deployments_[id].on_node) {
    if (pods != pods_on_node) continue;
    for (const PodName pod : std::views::reverse(nodes_[node].pods)) {
      if (pod.workload != id) continue;
      if (newest.size() == count && pod.number < newest.front()) break;
      if (except.contains(pod.number)) continue;
      newest.push_back(pod.number);
      std::ranges::push_heap(newest, std::greater());
      if (newest.size() <= count) continue;
      std::ranges::pop_heap(newest, std::greater());
      newest.pop_back();
    }
  }
  std::ranges::sort(newest, std::greater());
  return newest;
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
  note_change(name.workload);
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
    evict_overdue(node);
  }
  wakeups_.request_now();
}

void Pods::follow_readiness(NodeId node) {
  const bool is_ready = nodes_[node].is_ready;
  if (is_ready) delete_unconfirmed(node);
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

// ---- Reporting

void Pods::explain_wait(WorkloadId id, ClusterReason why, EventId obstacle) {
  Deployment& deployment = deployments_[id];
  if (std::exchange(deployment.why, why) == why) return;
  if (why == ClusterReason::kNone) {
    waiting_.erase(id);
  } else {
    waiting_.insert(id);
  }
  const auto kind = why == ClusterReason::kNone ? ClusterEvent::Kind::kPodsPlaced
                                                : ClusterEvent::Kind::kPodsPending;
  ClusterEvent event{.kind = kind, .why = why, .workload = id, .count = unplaced(id)};
  if (const PendingPods waiting = pending(id); !waiting.empty())
    event.constraint = rule_in_the_way(nodes_, waiting.front().first);
  deployment.last_event = world_.journal.record(event, deployment.last_event, obstacle);
  // The counts are published again even if they are the same, so that the metrics get this cause.
  deployment.published = {-1, -1};
  note_unpublished(id);
}

std::vector<WorkloadId> Pods::unsettled() const {
  std::vector<WorkloadId> found(waiting_.begin(), waiting_.end());
  for (const std::size_t rank : to_place_) {
    const WorkloadId id = by_priority_[rank];
    if (unplaced(id) > 0 && waits_for(id) == ClusterReason::kNone) found.push_back(id);
  }
  if (found.size() > waiting_.size()) std::ranges::sort(found);
  return found;
}

void Pods::note_unpublished(WorkloadId id) {
  if (!std::exchange(deployments_[id].has_changed, true)) unpublished_.push_back(id);
}

void Pods::note_change(WorkloadId id) {
  note_unpublished(id);
  if (!std::exchange(deployments_[id].is_listed_as_changed, true)) changed_.push_back(id);
}

std::vector<WorkloadId> Pods::take_changed() {
  for (const WorkloadId id : changed_) deployments_[id].is_listed_as_changed = false;
  std::ranges::sort(changed_);
  return std::exchange(changed_, {});
}

void Pods::publish() {
  std::ranges::sort(unpublished_);
  for (const WorkloadId id : unpublished_) {
    Deployment& deployment = deployments_[id];
    deployment.has_changed = false;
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
  unpublished_.clear();
}

}  // namespace fleetsim::kube
