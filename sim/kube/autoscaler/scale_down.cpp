#include "sim/kube/autoscaler/scale_down.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace fleetsim {
namespace {

constexpr Duration kWaitWhenUnready = 20 * kMinute;
constexpr Duration kEvictionLimit = 2 * kMinute;
constexpr Duration kRestAfterFailure = 3 * kMinute;
constexpr Duration kNodeRestAfterFailure = 5 * kMinute;
constexpr int kEmptyAtOnce = 10;
/// Occupied nodes go singly, so a longer queue of them would change nothing.
constexpr int kOccupiedWatched = 30;

/// Tries out moving the pods of several nodes, without moving any.
class Rehearsal {
 public:
  Rehearsal(const ClusterState& cluster, std::vector<NodeId> destinations)
      : cluster_(cluster),
        destinations_(std::move(destinations)),
        added_(destinations_.size()),
        first_with_room_(cluster.spec().workloads.size()) {}

  /// Candidates stand last, in reverse, so the one in question is the last. If its pods fit on
  /// the others, it is no destination any more.
  bool can_empty_last() {
    const NodeId leaving = destinations_.back();
    const bool has_taken_pods = added_[destinations_.size() - 1].pods > 0;
    destinations_.pop_back();
    if (has_taken_pods) return false;
    const Table<WorkloadId, std::size_t> cursors = first_with_room_;
    std::vector<std::pair<std::size_t, Resources>> moves;
    for (const PodName pod : cluster_.nodes[leaving].pods) {
      const Resources& requests = cluster_.pods.spec(pod.workload).requests;
      std::size_t& index = first_with_room_[pod.workload];
      while (index < destinations_.size() && !has_room(index, pod.workload, requests)) ++index;
      if (index >= destinations_.size()) {
        for (const auto& [to, moved] : moves) added_[to] = added_[to] - moved;
        if (!moves.empty()) first_with_room_ = cursors;
        return false;
      }
      added_[index] = added_[index] + requests;
      moves.emplace_back(index, requests);
    }
    return true;
  }

 private:
  bool has_room(std::size_t index, WorkloadId workload, const Resources& requests) const {
    const NodeId id = destinations_[index];
    return cluster_.nodes[id].takes_pods() && cluster_.nodes.kind_of(id).offer.takes(workload) &&
           (cluster_.nodes.free_on(id) - added_[index]).covers(requests);
  }

  const ClusterState& cluster_;
  std::vector<NodeId> destinations_;
  std::vector<Resources> added_;
  Table<WorkloadId, std::size_t> first_with_room_;
};

}  // namespace

bool ScaleDown::is_underused(NodeId id) const {
  const AutoscalerSpec& autoscaler = cluster_.spec().autoscaler;
  const Resources& allocatable = cluster_.nodes.kind_of(id).offer.allocatable;
  const Resources used = allocatable - cluster_.nodes.free_on(id);
  if (allocatable.gpus > 0) return share_of(used.gpus, allocatable.gpus) < autoscaler.gpu_threshold;
  return share_of(used.millicores, allocatable.millicores) < autoscaler.threshold &&
         share_of(used.bytes, allocatable.bytes) < autoscaler.threshold;
}

ScaleDown::Blocker ScaleDown::blocker_of(NodeId id) const {
  const AutoscalerSpec& autoscaler = cluster_.spec().autoscaler;
  if (!autoscaler.scales_down) return {ClusterReason::kScaleDownOff, {}};
  if (cluster_.pools.at(cluster_.nodes[id].pool).is_rolling)
    return {ClusterReason::kRollingOut, {}};
  if (!has_room_to_shrink(id)) return {ClusterReason::kAtMinSize, {}};
  for (const PodName pod : cluster_.nodes[id].pods) {
    const Workload& workload = cluster_.pods.spec(pod.workload);
    if (!workload.safe_to_evict.value_or(true)) return {ClusterReason::kOptedOut, pod.workload};
    if (!cluster_.pods.allows_eviction(pod.workload)) return {ClusterReason::kBudget, pod.workload};
    if (workload.safe_to_evict) continue;
    if (workload.is_system && !workload.has_budget() && autoscaler.spares_system_pods)
      return {ClusterReason::kSystemPod, pod.workload};
    if (workload.has_local_storage && autoscaler.spares_local_storage)
      return {ClusterReason::kLocalStorage, pod.workload};
    if (cluster_.pods.replicas(pod.workload) < autoscaler.min_replica_count)
      return {ClusterReason::kFewReplicas, pod.workload};
  }
  return {ClusterReason::kNone, {}};
}

bool ScaleDown::has_room_to_shrink(NodeId id) const {
  const NodePool& pool = cluster_.pools.at(cluster_.nodes[id].pool);
  return pool.settings.autoscaling && pool.size() > pool.settings.autoscaling->min;
}

void ScaleDown::keep(NodeId id, const Blocker& blocker) {
  if (std::exchange(kept_[id], blocker.first) == blocker.first) return;
  cluster_.record(ClusterEvent::Kind::kNodeKept, id, kNoEvent, blocker.first, blocker.second);
}

void ScaleDown::find_unneeded() {
  const Nodes& nodes = cluster_.nodes;
  std::vector<NodeId> destinations;
  std::vector<NodeId> candidates;
  for (const NodeId id : nodes.ids()) {
    const bool is_candidate = is_underused(id) && nodes[id].has_registered &&
                              !nodes[id].is_claimed && cluster_.pool_of(id).settings.autoscaling &&
                              cluster_.is_removable(id) && !resting_.contains(id);
    (is_candidate ? candidates : destinations).push_back(id);
  }
  // Those that have waited already keep their turn; then the emptiest.
  std::vector<std::tuple<Time, std::size_t, std::uint64_t, NodeId>> order;
  for (const NodeId id : candidates) {
    const auto known = unneeded_.find(id);
    order.emplace_back(known == unneeded_.end() ? cluster_.now() : known->second,
                       nodes[id].pods.size(), nodes[id].serial, id);
  }
  std::ranges::sort(order);
  std::vector<std::pair<NodeId, Time>> tried;
  int occupied = 0;
  for (const auto& [since, pods, serial, id] : order) {
    const bool is_watched = pods == 0 || occupied < kOccupiedWatched;
    const Blocker blocker = is_watched ? blocker_of(id) : Blocker();
    if (blocker.first != ClusterReason::kNone) keep(id, blocker);
    if (is_watched && blocker.first == ClusterReason::kNone) {
      tried.emplace_back(id, since);
      occupied += pods > 0 ? 1 : 0;
    } else {
      destinations.push_back(id);
    }
  }
  for (const auto& [id, since] : std::views::reverse(tried)) destinations.push_back(id);

  Rehearsal rehearsal(cluster_, std::move(destinations));
  unneeded_.clear();
  for (const auto& [id, since] : tried) {
    if (rehearsal.can_empty_last()) {
      unneeded_.emplace(id, since);
    } else {
      keep(id, {ClusterReason::kNoRoomElsewhere, {}});
    }
  }
  if (kept_.size() > 2 * nodes.ids().size())
    std::erase_if(kept_, [&](const auto& entry) { return !nodes.contains(entry.first); });
}

void ScaleDown::remove(NodeId id, EventId cause) {
  cluster_.pool_of(id).group->scale_in_member(cluster_.nodes[id].member, cause);
}

void ScaleDown::scan(Time last_growth) {
  const Time now = cluster_.now();
  const AutoscalerSpec& autoscaler = cluster_.spec().autoscaler;
  const bool rest_ended =
      std::erase_if(resting_, [now](const auto& entry) { return entry.second <= now; }) > 0;
  if (std::exchange(looked_at_, cluster_.version()) != cluster_.version() || rest_ended)
    find_unneeded();
  if (drain_ || now < rests_until_ || now - last_growth < autoscaler.wait_after_scale_up) return;

  std::vector<std::tuple<bool, Time, std::uint64_t, NodeId>> due;
  for (const auto& [id, since] : unneeded_) {
    const KubeNode& node = cluster_.nodes[id];
    if (now - since > (node.is_ready ? autoscaler.wait_when_unneeded : kWaitWhenUnready))
      due.emplace_back(!node.pods.empty(), since, node.serial, id);
  }
  std::ranges::sort(due);
  int removed = 0;
  for (const auto& [is_occupied, since, serial, id] : due) {
    if (removed == kEmptyAtOnce || (is_occupied && removed > 0)) return;
    if (!has_room_to_shrink(id)) continue;
    const EventId cause = cluster_.record(ClusterEvent::Kind::kScaleDown, id, kNoEvent);
    ++removed;
    unneeded_.erase(id);
    if (is_occupied) {
      cluster_.claim(id, true);
      drain_ = {id, now + kEvictionLimit, cause};
      cluster_.waker.on_change();
    } else {
      remove(id, cause);
    }
  }
}

void ScaleDown::abandon_drain(NodeId id, EventId cause) {
  constexpr int kEndless = 3;
  cluster_.record_stuck_drain(id, cause);
  rests_until_ = cluster_.now() + kRestAfterFailure;
  resting_[id] = cluster_.now() + kNodeRestAfterFailure;
  const KubeNode& node = cluster_.nodes[id];
  if (++failed_drains_[node.pool] != kEndless) return;
  const GroupSpec& pool = cluster_.pool_of(id).state().spec;
  cluster_.world.journal.warn(
      {WarningCode::kEndlessDrain, pool.path(),
       fmt::format("The autoscaler evicts pods from {} but removes no node: {} drains in a row ran "
                   "out of their {}, waiting for the disruption budget of {}. Loosen the budget, "
                   "shorten `startup_time`, or set `safe_to_evict` to false.",
                   pool.name, kEndless, format_duration(kEvictionLimit),
                   cluster_.pods.spec(node.pods.front().workload).name)});
}

void ScaleDown::advance() {
  if (!drain_) return;
  const auto [id, deadline, cause] = *drain_;
  if (cluster_.nodes.contains(id)) {
    const bool is_empty = cluster_.pods.drain(id, cause);
    if (!is_empty && !cluster_.has_come(deadline)) return;
    if (is_empty) {
      failed_drains_.erase(cluster_.nodes[id].pool);
    } else {
      abandon_drain(id, cause);
    }
    if (is_empty && cluster_.is_removable(id) && has_room_to_shrink(id)) {
      remove(id, cause);
    } else {
      cluster_.unclaim(id);
    }
  }
  drain_.reset();
}

}  // namespace fleetsim
