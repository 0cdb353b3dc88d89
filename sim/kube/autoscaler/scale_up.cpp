#include "sim/kube/autoscaler/scale_up.h"

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/base/ranking.h"
#include "sim/kube/autoscaler/pending_reasons.h"

namespace fleetsim::kube {
namespace {

constexpr Duration kRegistrationLimit = 15 * kMinute;
constexpr Duration kBackOffMemory = 3 * kHour;
/// A back-off doubles up to this multiple of the first, so that 5 minutes grow to 30.
constexpr int kBackOffGrowthMax = 6;

}  // namespace

std::vector<Resources> pack(const ClusterSpec& cluster, PendingPods& pending,
                            const NodeOffer& offer, int nodes_max) {
  std::vector<Resources> used;
  for (auto& [workload, count] : pending) {
    if (!offer.suits(cluster, workload)) continue;
    const Resources& each = cluster.workloads[workload].requests;
    for (std::size_t node = 0; count > 0 && std::cmp_less(node, nodes_max); ++node) {
      if (node == used.size()) used.emplace_back();
      const std::int64_t placed = std::min(count, (offer.room - used[node]).room_for(each));
      used[node] = used[node] + each * placed;
      count -= placed;
    }
  }
  std::erase_if(pending, [](const auto& entry) { return entry.second == 0; });
  return used;
}

const NodeOffer& ScaleUp::template_of(GroupId id) {
  const NodePool& pool = cluster_.pool(id);
  const fleet::Group& group = pool.group();
  // An update of the pool always reaches its group, so the group's revision covers both.
  const std::pair revision{group.revision(), group.launch_source()};
  Template& kept = templates_[id];
  if (std::exchange(kept.revision, revision) != revision) {
    std::vector<TypeId> types;
    for (const TypeChoice& choice : group.launch_configuration().types)
      types.push_back(choice.type);
    kept.offer = cluster_.nodes.offer_for(id, pool.node_template(), types, group.zones());
  }
  return kept.offer;
}

ClusterReason ScaleUp::reason_before_scan(WorkloadId workload) {
  ClusterReason why = ClusterReason::kNoMatch;
  const auto consider = [&](const NodeOffer& offer, bool can_grow) {
    if (!offer.takes(workload)) return;
    const ClusterReason with_room =
        can_grow ? ClusterReason::kAwaitingScan : ClusterReason::kNoRoom;
    why = nearest_to_scheduling(
        why, offer.suits(cluster_.spec(), workload) ? with_room : ClusterReason::kTooLarge);
  };
  for (const auto& [id, pool] : cluster_.pools()) consider(template_of(id), pool.is_autoscaled());
  if (why == ClusterReason::kAwaitingScan) return why;
  for (const NodeId node : cluster_.nodes.ids())
    consider(cluster_.nodes.kind_of(node).offer, false);
  return why;
}

void ScaleUp::back_off(GroupId id, ClusterReason why) {
  PoolStatus& status = statuses_[id];
  const Duration first = cluster_.world.assume.time(Assumption::kNodePoolBackoff);
  const bool is_remembered = cluster_.now() - status.failed_at < kBackOffMemory;
  // A second failure of the same attempt does not lengthen the wait.
  if (cluster_.now() <= status.failed_at + status.back_off) return;
  status.back_off =
      is_remembered ? std::min(2 * status.back_off, kBackOffGrowthMax * first) : first;
  status.failed_at = cluster_.now();
  const ClusterEvent event{
      .kind = ClusterEvent::Kind::kBackOff,
      .why = why,
      .pool = id,
      .count = static_cast<int>(std::min(status.back_off, kDurationMax) / kSecond)};
  const fleet::Group& group = cluster_.pool(id).group();
  status.back_off_event = cluster_.world.journal.record(
      event, group.size_gap_cause(),
      why == ClusterReason::kLaunchFailed ? group.activities.last_launch_failure() : kNoEvent);
}

bool ScaleUp::review(GroupId id) {
  const bool is_booting = review_booting(id);
  return review_missing(id) || is_booting;
}

bool ScaleUp::review_booting(GroupId id) {
  const NodePool& pool = cluster_.pool(id);
  if (pool.is_all_ready()) return false;
  const Time now = cluster_.now();
  bool is_waiting = false;
  std::vector<NodeId> overdue;
  for (const auto& [member, node] : pool.nodes()) {
    if (cluster_.nodes[node].has_registered) continue;
    is_waiting = true;
    if (now - cluster_.nodes[node].launched >= kRegistrationLimit) overdue.push_back(node);
  }
  PoolStatus& status = statuses_[id];
  for (const NodeId node : overdue) {
    if (cluster_.nodes[node].launched > status.given_up_to)
      back_off(id, ClusterReason::kNeverRegistered);
    if (cluster_.is_removable(node)) cluster_.scale_in(node, status.back_off_event);
  }
  if (!overdue.empty()) status.given_up_to = now - kRegistrationLimit;
  return is_waiting;
}

bool ScaleUp::review_missing(GroupId id) {
  NodePool& pool = cluster_.pool(id);
  const fleet::Group& group = pool.group();
  const Time now = cluster_.now();
  PoolStatus& status = statuses_[id];
  const int floor = std::max(group.fleet.committed_size(), group.settings().min_size);
  status.short_since =
      pool.size() > group.fleet.committed_size() ? std::min(status.short_since, now) : kNever;
  if (status.short_since == kNever) return false;
  const bool has_failed = group.activities.last_failed_launch() >= status.short_since &&
                          cluster_.world.assume.flag(Assumption::kLaunchFailuresReported);
  if (!has_failed && now - status.short_since < kRegistrationLimit) return true;
  back_off(id, has_failed ? ClusterReason::kLaunchFailed : ClusterReason::kNeverRegistered);
  pool.resize(floor, status.back_off_event);
  // A group that is below `min_size` goes on trying, so it stays short. As it has failed since it
  // fell short, `nodes_coming` does not count on it.
  if (floor == group.fleet.committed_size()) status.short_since = kNever;
  return true;
}

bool ScaleUp::review_requests() {
  bool is_waiting = false;
  for (const auto& [id, pool] : cluster_.pools()) {
    if (pool.is_autoscaled() && !manager_.is_surging(id) && review(id)) is_waiting = true;
  }
  return is_waiting;
}

int ScaleUp::nodes_coming(GroupId id) {
  const NodePool& pool = cluster_.pool(id);
  const PoolStatus& status = statuses_[id];
  const bool expects_more = pool.is_autoscaled() && status.failed_at < status.short_since;
  int coming = expects_more ? std::max(0, pool.size() - pool.group().fleet.committed_size()) : 0;
  if (pool.group().processes.is_enabled() &&
      !pool.group().processes.is_suspended(Process::kHealthCheck))
    coming += pool.replacements_due();
  for (const auto& [member, node] : pool.nodes()) {
    const KubeNode& facts = cluster_.nodes[node];
    if (!facts.has_registered && cluster_.now() - facts.launched < kRegistrationLimit) ++coming;
  }
  return coming;
}

PendingPods ScaleUp::pending_beyond_coming() {
  const ClusterSpec& spec = cluster_.spec();
  PendingPods pending;
  for (const WorkloadId id : cluster_.pods.workloads()) {
    if (cluster_.pods.unplaced(id) > 0) pending.emplace_back(id, cluster_.pods.unplaced(id));
  }
  std::ranges::stable_sort(pending, std::greater(), [&](const auto& entry) {
    const Resources& each = spec.workloads[entry.first].requests;
    return std::tuple(each.gpus, each.millicores, each.bytes);
  });
  for (const auto& [id, pool] : cluster_.pools()) {
    if (const int coming = pending.empty() ? 0 : nodes_coming(id); coming > 0)
      pack(spec, pending, template_of(id), coming);
  }
  return pending;
}

ClusterReason ScaleUp::obstacle_to(GroupId id) {
  const NodePool& pool = cluster_.pool(id);
  if (!pool.is_autoscaled()) return ClusterReason::kNoRoom;
  if (pool.size() >= present(pool.settings().autoscaling).max) return ClusterReason::kAtMaxSize;
  if (pool.size() == 0 && !cluster_.spec().autoscaler.scales_up_from_zero)
    return ClusterReason::kNotFromZero;
  return cluster_.now() <= statuses_[id].failed_at + statuses_[id].back_off
             ? ClusterReason::kBackingOff
             : ClusterReason::kNone;
}

std::optional<ScaleUp::Option> ScaleUp::option_of(GroupId id, const PendingPods& pending) {
  if (obstacle_to(id) != ClusterReason::kNone) return std::nullopt;
  const NodePool& pool = cluster_.pool(id);
  const NodeOffer& offer = template_of(id);
  const auto served = std::ranges::find_if(
      pending, [&](const auto& entry) { return offer.suits(cluster_.spec(), entry.first); });
  if (served == pending.end()) return std::nullopt;

  PendingPods rest = pending;
  const int room = std::min(present(pool.settings().autoscaling).max - pool.size(),
                            cluster_.spec().autoscaler.batch_max);
  const std::vector<Resources> nodes = pack(cluster_.spec(), rest, offer, room);
  // The bytes of many large nodes together can pass 64 bits, so these sums are in doubles.
  const auto used_share = [&](std::int64_t Resources::*resource) {
    double used = 0;
    for (const Resources& node : nodes) used += static_cast<double>(node.*resource);
    const double bought =
        static_cast<double>(offer.capacity.*resource) * static_cast<double>(nodes.size());
    return bought > 0 ? used / bought : 1;
  };
  const double waste = 2 - used_share(&Resources::millicores) - used_share(&Resources::bytes);
  return Option{id, static_cast<int>(nodes.size()), waste, offer.capacity.gpus > 0, served->first};
}

ScaleUp::Option ScaleUp::choose(std::vector<Option> options) const {
  const AutoscalerSpec& autoscaler = cluster_.spec().autoscaler;
  if (autoscaler.expander == Expander::kPriority) {
    keep_highest(options, [&](const Option& option) {
      return autoscaler.priorities.contains(option.pool) ? autoscaler.priorities.at(option.pool)
                                                         : 0;
    });
  }
  keep_highest(options, [](const Option& option) { return !option.has_gpus; });
  if (autoscaler.expander == Expander::kLeastWaste)
    keep_highest(options, [](const Option& option) { return -option.waste; });
  const RandomKey random_key =
      cluster_.world.random_key.of("expander").of(index_of(cluster_.now().count()));
  keep_highest(options, [&](const Option& option) {
    return ~random_key.of(cluster_.world.scenario.groups[option.pool].name).bits();
  });
  return options.front();
}

void ScaleUp::explain(const PendingPods& pending) {
  for (const WorkloadId workload : cluster_.pods.workloads()) {
    if (cluster_.pods.unplaced(workload) == 0) continue;
    if (std::ranges::count(pending, workload, &PendingPods::value_type::first) == 0) {
      cluster_.pods.explain_wait(workload, ClusterReason::kNodesComing);
      continue;
    }
    ClusterReason why = reason_before_scan(workload);
    EventId obstacle = kNoEvent;
    for (const auto& [id, pool] : cluster_.pools()) {
      if (!pool.is_autoscaled() || !template_of(id).suits(cluster_.spec(), workload)) continue;
      if (obstacle_to(id) == ClusterReason::kNone) {
        why = ClusterReason::kAwaitingScan;
        break;
      }
      why = nearest_to_scheduling(why, obstacle_to(id));
      if (obstacle_to(id) == ClusterReason::kBackingOff) obstacle = statuses_[id].back_off_event;
    }
    cluster_.pods.explain_wait(workload, why, obstacle);
  }
}

bool ScaleUp::grow() {
  PendingPods pending = pending_beyond_coming();
  std::vector<Option> options;
  for (const auto& [id, pool] : cluster_.pools()) {
    if (const auto option = pending.empty() ? std::nullopt : option_of(id, pending))
      options.push_back(*option);
  }
  if (!options.empty()) {
    const Option chosen = choose(options);
    NodePool& pool = cluster_.pool(chosen.pool);
    const ClusterEvent event{
        .kind = ClusterEvent::Kind::kScaleUp, .pool = chosen.pool, .count = chosen.nodes};
    pool.resize(
        pool.size() + chosen.nodes,
        cluster_.world.journal.record(event, cluster_.pods.last_event(chosen.for_workload)));
    last_growth_ = cluster_.now();
    if (!manager_.is_surging(chosen.pool)) review(chosen.pool);
    pending = pending_beyond_coming();
  }
  explain(pending);
  return !options.empty();
}

}  // namespace fleetsim::kube
