#include "sim/kube/autoscaler/scale_down.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "sim/kube/autoscaler/snapshot.h"

namespace fleetsim::kube {
namespace {

constexpr Duration kWaitWhenUnready = 20 * kMinute;
constexpr Duration kEvictionLimit = 2 * kMinute;
constexpr Duration kPauseAfterFailure = 3 * kMinute;
constexpr Duration kRecheckAfterFailure = 5 * kMinute;
constexpr int kEmptyAtOnce = 10;
/// Nodes with pods are removed one at a time, so tracking more of them would change nothing.
constexpr int kOccupiedWatched = 30;

/// The pods that a scale-down has to wait for, which are not the expendable ones.
std::int64_t pods_to_move(const KubeNode& node) { return node.used.pods - node.expendable.pods; }

}  // namespace

bool ScaleDown::is_underused(NodeId id) const {
  const AutoscalerSpec& autoscaler = cluster_.spec().autoscaler;
  const NodeUsage& usage = cluster_.nodes.usage_of(id);
  return usage.utilization < (usage.has_gpus ? autoscaler.gpu_threshold : autoscaler.threshold);
}

ScaleDown::Unremovable ScaleDown::why_unremovable(NodeId id) const {
  const AutoscalerSpec& autoscaler = cluster_.spec().autoscaler;
  if (!autoscaler.scales_down) return {ClusterReason::kScaleDownOff, {}};
  if (manager_.is_rolling(cluster_.nodes[id].pool)) return {ClusterReason::kRollingOut, {}};
  if (!has_room_to_shrink(id)) return {ClusterReason::kAtMinSize, {}};
  for (const PodName pod : cluster_.nodes[id].pods) {
    const Workload& workload = cluster_.pods.spec(pod.workload);
    if (workload.is_expendable) continue;
    if (!workload.safe_to_evict.value_or(true)) return {ClusterReason::kOptedOut, pod.workload};
    if (!cluster_.pods.allows_eviction(pod.workload)) return {ClusterReason::kBudget, pod.workload};
    if (workload.safe_to_evict) continue;
    if (workload.is_system() && !workload.has_budget() && autoscaler.spares_system_pods)
      return {ClusterReason::kSystemPod, pod.workload};
    if (workload.has_local_storage && autoscaler.spares_local_storage)
      return {ClusterReason::kLocalStorage, pod.workload};
    if (cluster_.pods.replicas(pod.workload) < autoscaler.min_replica_count)
      return {ClusterReason::kFewReplicas, pod.workload};
  }
  return {ClusterReason::kNone, {}};
}

bool ScaleDown::has_room_to_shrink(NodeId id) const {
  const NodePool& pool = cluster_.pool_of(id);
  const std::optional<SizeRange>& range = pool.settings().autoscaling;
  return range && pool.size() > range->min;
}

void ScaleDown::keep(NodeId id, const Unremovable& unremovable) {
  if (std::exchange(kept_[id], unremovable.why) == unremovable.why) return;
  cluster_.record(ClusterEvent::Kind::kNodeKept, id, kNoEvent, unremovable.why,
                  unremovable.workload);
}

void ScaleDown::find_unneeded() {
  const Nodes& nodes = cluster_.nodes;
  std::vector<NodeId> destinations;
  destinations.reserve(nodes.ids().size());
  std::vector<NodeId> candidates;
  for (const NodeId id : nodes.ids()) {
    const bool is_candidate = is_underused(id) && nodes[id].has_registered &&
                              !nodes[id].is_locked && cluster_.pool_of(id).is_autoscaled() &&
                              cluster_.is_removable(id) && !recheck_at_.contains(id);
    if (is_candidate) {
      candidates.push_back(id);
    } else if (nodes.usage_of(id).has_room) {
      destinations.push_back(id);
    }
  }
  // Nodes that have been unneeded for longest come first, and then those with the fewest pods.
  std::vector<std::tuple<Time, std::int64_t, std::uint64_t, NodeId>> order;
  for (const NodeId id : candidates) {
    const auto known = unneeded_.find(id);
    order.emplace_back(known == unneeded_.end() ? cluster_.now() : known->second,
                       pods_to_move(nodes[id]), nodes[id].serial, id);
  }
  std::ranges::sort(order);
  std::vector<std::pair<NodeId, Time>> tried;
  int occupied = 0;
  for (const auto& [since, pods, serial, id] : order) {
    const bool is_watched = pods == 0 || occupied < kOccupiedWatched;
    const Unremovable unremovable = is_watched ? why_unremovable(id) : Unremovable();
    if (unremovable.why != ClusterReason::kNone) keep(id, unremovable);
    if (is_watched && unremovable.why == ClusterReason::kNone) {
      tried.emplace_back(id, since);
      occupied += pods > 0 ? 1 : 0;
    } else {
      destinations.push_back(id);
    }
  }
  unneeded_.clear();
  if (kept_.size() > 2 * nodes.ids().size())
    std::erase_if(kept_, [&](const auto& entry) { return !nodes.contains(entry.first); });
  if (tried.empty()) return;

  for (const auto& [id, since] : std::views::reverse(tried)) destinations.push_back(id);
  Snapshot snapshot(cluster_, std::move(destinations));
  for (const auto& [id, since] : tried) {
    if (snapshot.can_empty_last()) {
      unneeded_.emplace(id, since);
    } else {
      keep(id, {ClusterReason::kNoRoomElsewhere, {}});
    }
  }
}

void ScaleDown::scan(Time last_growth) {
  const Time now = cluster_.now();
  const AutoscalerSpec& autoscaler = cluster_.spec().autoscaler;
  const bool is_recheck_due =
      std::erase_if(recheck_at_, [now](const auto& entry) { return entry.second <= now; }) > 0;
  const std::uint64_t version = cluster_.nodes.version() + changes_;
  if (std::exchange(scanned_version_, version) != version || is_recheck_due) find_unneeded();
  if (drain_ || now < paused_until_ || now - last_growth < autoscaler.wait_after_scale_up) return;

  std::vector<std::tuple<bool, Time, std::uint64_t, NodeId>> due;
  for (const auto& [id, since] : unneeded_) {
    const KubeNode& node = cluster_.nodes[id];
    if (now - since > (node.is_ready ? autoscaler.wait_when_unneeded : kWaitWhenUnready))
      due.emplace_back(pods_to_move(node) > 0, since, node.serial, id);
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
      cluster_.nodes.lock(id);
      cluster_.nodes.cordon(id);
      drain_ = {id, now + kEvictionLimit, cause};
      wakeups_.request_now();
    } else {
      cluster_.scale_in(id, cause);
    }
  }
}

void ScaleDown::abandon_drain(NodeId id, const DrainObstacle& obstacle, EventId cause) {
  constexpr int kFailuresToWarn = 3;
  cluster_.record_stuck_drain(id, obstacle, cause);
  paused_until_ = cluster_.now() + kPauseAfterFailure;
  recheck_at_[id] = cluster_.now() + kRecheckAfterFailure;
  const KubeNode& node = cluster_.nodes[id];
  if (++failed_drains_[node.pool] != kFailuresToWarn) return;
  const GroupSpec& pool = cluster_.pool_of(id).group().spec;
  cluster_.world.journal.warn(
      {WarningCode::kEndlessDrain, pool.path(),
       fmt::format("The autoscaler evicts pods from {} but removes no node: {} drains in a row ran "
                   "out of their {}, waiting for the disruption budget of {}. Loosen the budget, "
                   "shorten `startup_time`, or set `safe_to_evict` to false.",
                   pool.name, kFailuresToWarn, format_duration(kEvictionLimit),
                   cluster_.pods.spec(obstacle.workload).name)});
}

void ScaleDown::advance() {
  if (!drain_) return;
  const auto [id, deadline, cause] = *drain_;
  if (cluster_.nodes.contains(id)) {
    const std::optional<DrainObstacle> obstacle = cluster_.pods.drain(
        id, cause, {cluster_.spec().autoscaler.grace_period_max, /*leaves_expendable=*/true});
    // The deadline is for the evictions. Pods that have been evicted get their grace period.
    if (obstacle &&
        (obstacle->why == ClusterReason::kGracePeriod || !wakeups_.wait_until(deadline)))
      return;
    if (!obstacle) {
      failed_drains_.erase(cluster_.nodes[id].pool);
    } else {
      abandon_drain(id, *obstacle, cause);
    }
    if (!obstacle && cluster_.is_removable(id) && has_room_to_shrink(id)) {
      cluster_.scale_in(id, cause);
    } else {
      cluster_.nodes.unlock(id);
    }
  }
  drain_.reset();
}

}  // namespace fleetsim::kube
