// How `Pods` gives pods their nodes.

#include <algorithm>

#include "sim/kube/scheduler/node_choice.h"
#include "sim/kube/scheduler/preemption.h"
#include "sim/kube/workloads/pods.h"

namespace fleetsim::kube {

void Pods::place(bool settled) {
  // A preemption adds only workloads of lower priority, which this loop has yet to reach.
  for (std::size_t position = 0; position < to_place_.size();) {
    const WorkloadId id = by_priority_[*to_place_.nth(position)];
    Deployment& deployment = deployments_[id];
    if (!deployment.ordinals) {
      while (unplaced(id) > 0 && deployment.stuck_at != nodes_.version()) {
        if (!schedule({id}, 0, settled)) deployment.stuck_at = nodes_.version();
      }
    } else if (unplaced(id) > 0 && deployment.stuck_at != nodes_.version()) {
      place_ordinals(id, settled);
    }
    if (unplaced(id) == 0) {
      to_place_.erase(to_place_.nth(position));
    } else {
      ++position;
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
  Duration wait{};
  if (!node) {
    const std::optional<Preemption> plan = plan_preemption(nodes_, *this, pod);
    if (!plan) return false;
    node = plan->node;
    wait = preempt(plan->node, plan->victims, id);
  }
  if (watcher_ != nullptr) watcher_->before_binding(pod, ordinal, *node);
  Deployment& deployment = deployments_[id];
  const PodName name{id, ++deployment.created};
  count_pod(
      name,
      deployment.pods.emplace_hint(deployment.pods.end(), name.number, Pod{*node, ordinal})->second,
      1);
  if (deployment.ordinals) {
    deployment.ordinals->bind(ordinal, name.number, nodes_.kind_of(*node).zone);
  } else {
    ++deployment.on_node[*node];
  }
  nodes_.bind(*node, name);
  wait = std::max(wait, wait_for_victims(*node));
  start(name, settled ? Duration{} : wait + spec(id).startup_time);
  return true;
}

Duration Pods::wait_for_victims(NodeId node) const {
  const auto [first, last] = victims_.equal_range(node);
  if (first == last) return {};
  std::vector<std::pair<Time, WorkloadId>> by_end;
  Resources free = nodes_.free_on(node);
  for (auto victim = first; victim != last; ++victim) {
    const auto [workload, number] = victim->second;
    by_end.emplace_back(deployments_[workload].stopping.at(number).due, workload);
    free = free - spec(workload).requests;
  }
  std::ranges::sort(by_end);
  Time until = world_.now();
  for (const auto& [due, workload] : by_end) {
    if (free.covers({})) break;
    free = free + spec(workload).requests;
    until = due;
  }
  return until - world_.now();
}

}  // namespace fleetsim::kube
