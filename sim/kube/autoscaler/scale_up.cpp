#include "sim/kube/autoscaler/scale_up.h"

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/base/ranking.h"

namespace fleetsim {
namespace {

constexpr Duration kRegistrationLimit = 15 * kMinute;
constexpr Duration kBackOffMemory = 3 * kHour;
constexpr int kBackOffGrowthMax = 6;  // 5 minutes grow to 30.

}  // namespace

std::vector<Resources> pack(const ClusterSpec& cluster, Backlog& backlog, const NodeOffer& offer,
                            int nodes_max) {
  std::vector<Resources> used;
  for (auto& [workload, count] : backlog) {
    if (!offer.suits(cluster, workload)) continue;
    const Resources& each = cluster.workloads[workload].requests;
    for (std::size_t node = 0; count > 0 && std::cmp_less(node, nodes_max); ++node) {
      if (node == used.size()) used.emplace_back();
      const std::int64_t placed = std::min(count, (offer.room - used[node]).room_for(each));
      used[node] = used[node] + each * placed;
      count -= placed;
    }
  }
  std::erase_if(backlog, [](const auto& entry) { return entry.second == 0; });
  return used;
}

const NodeOffer& ScaleUp::template_of(GroupId id) {
  const NodePool& pool = cluster_.pools.at(id);
  const Group& group = pool.state();
  // An update of the pool always reaches its group, so the group's revision covers both.
  const std::pair revision{group.revision(), group.launch_source()};
  Template& kept = templates_[id];
  if (std::exchange(kept.revision, revision) != revision) {
    std::vector<TypeId> types;
    for (const TypeChoice& choice : group.launch_configuration().types)
      types.push_back(choice.type);
    kept.offer = cluster_.nodes.offer_for(id, pool.settings.node_template(), types, group.zones());
  }
  return kept.offer;
}

ClusterReason ScaleUp::first_reason(WorkloadId workload) {
  ClusterReason why = ClusterReason::kNoMatch;
  const auto consider = [&](const NodeOffer& offer, bool can_grow) {
    if (!offer.takes(workload)) return;
    const ClusterReason with_room =
        can_grow ? ClusterReason::kAwaitingScan : ClusterReason::kNoRoom;
    why = std::max(why,
                   offer.suits(cluster_.spec(), workload) ? with_room : ClusterReason::kTooLarge);
  };
  for (const auto& [id, pool] : cluster_.pools)
    consider(template_of(id), pool.settings.autoscaling.has_value());
  if (why == ClusterReason::kAwaitingScan) return why;
  for (const NodeId node : cluster_.nodes.ids())
    consider(cluster_.nodes.kind_of(node).offer, false);
  return why;
}

void ScaleUp::back_off(GroupId id, ClusterReason why) {
  Record& record = records_[id];
  const Duration first = cluster_.world.assume.time(Assumption::kNodePoolBackoff);
  const bool is_remembered = cluster_.now() - record.failed_at < kBackOffMemory;
  // A second failure of the same attempt does not lengthen the wait.
  if (cluster_.now() <= record.failed_at + record.back_off) return;
  record.back_off =
      is_remembered ? std::min(2 * record.back_off, kBackOffGrowthMax * first) : first;
  record.failed_at = cluster_.now();
  const ClusterEvent event{
      .kind = ClusterEvent::Kind::kBackOff,
      .why = why,
      .pool = id,
      .count = static_cast<int>(std::min(record.back_off, kDurationMax) / kSecond)};
  const Group& group = cluster_.pools.at(id).state();
  record.back_off_event = cluster_.world.journal.record(
      event, group.size_gap_cause(),
      why == ClusterReason::kLaunchFailed ? group.activities.last_launch_failure() : kNoEvent);
}

bool ScaleUp::review(GroupId id) {
  const bool is_booting = review_booting(id);
  return review_missing(id) || is_booting;
}

bool ScaleUp::review_booting(GroupId id) {
  const NodePool& pool = cluster_.pools.at(id);
  if (pool.is_all_ready()) return false;
  const Time now = cluster_.now();
  bool is_waiting = false;
  std::vector<NodeId> overdue;
  for (const auto& [member, node] : pool.nodes) {
    if (cluster_.nodes[node].has_registered) continue;
    is_waiting = true;
    if (now - cluster_.nodes[node].launched >= kRegistrationLimit) overdue.push_back(node);
  }
  Record& record = records_[id];
  for (const NodeId node : overdue) {
    if (cluster_.nodes[node].launched > record.written_off)
      back_off(id, ClusterReason::kNeverRegistered);
    if (cluster_.is_removable(node))
      pool.group->scale_in_member(cluster_.nodes[node].member, record.back_off_event);
  }
  if (!overdue.empty()) record.written_off = now - kRegistrationLimit;
  return is_waiting;
}

bool ScaleUp::review_missing(GroupId id) {
  const NodePool& pool = cluster_.pools.at(id);
  const Group& group = pool.state();
  const Time now = cluster_.now();
  Record& record = records_[id];
  const int floor = std::max(group.fleet.committed_size(), group.settings().min_size);
  record.short_since =
      pool.size() > group.fleet.committed_size() ? std::min(record.short_since, now) : kNever;
  if (record.short_since == kNever) return false;
  const bool has_failed = group.activities.last_failed_launch() >= record.short_since &&
                          cluster_.world.assume.flag(Assumption::kLaunchFailuresReported);
  if (!has_failed && now - record.short_since < kRegistrationLimit) return true;
  back_off(id, has_failed ? ClusterReason::kLaunchFailed : ClusterReason::kNeverRegistered);
  pool.resize(floor, record.back_off_event);
  // Below `min_size` the group goes on trying, but no pod waits for it.
  if (floor == group.fleet.committed_size()) record.short_since = kNever;
  return true;
}

bool ScaleUp::review_requests() {
  bool is_waiting = false;
  for (const auto& [id, pool] : cluster_.pools) {
    if (pool.settings.autoscaling && pool.surge == 0 && review(id)) is_waiting = true;
  }
  return is_waiting;
}

int ScaleUp::nodes_coming(GroupId id) {
  const NodePool& pool = cluster_.pools.at(id);
  const Record& record = records_[id];
  const bool expects_more = pool.settings.autoscaling && record.failed_at < record.short_since;
  int coming = expects_more ? std::max(0, pool.size() - pool.state().fleet.committed_size()) : 0;
  if (pool.state().processes.is_enabled() &&
      !pool.state().processes.is_suspended(Process::kHealthCheck))
    coming += static_cast<int>(pool.dead.size());
  for (const auto& [member, node] : pool.nodes) {
    const KubeNode& facts = cluster_.nodes[node];
    if (!facts.has_registered && cluster_.now() - facts.launched < kRegistrationLimit) ++coming;
  }
  return coming;
}

Backlog ScaleUp::backlog_beyond_coming() {
  const ClusterSpec& spec = cluster_.spec();
  Backlog backlog;
  for (const WorkloadId id : cluster_.pods.workloads()) {
    if (cluster_.pods.unplaced(id) > 0) backlog.emplace_back(id, cluster_.pods.unplaced(id));
  }
  std::ranges::stable_sort(backlog, std::greater(), [&](const auto& entry) {
    const Resources& each = spec.workloads[entry.first].requests;
    return std::tuple(each.gpus, each.millicores, each.bytes);
  });
  for (const auto& [id, pool] : cluster_.pools) {
    if (const int coming = backlog.empty() ? 0 : nodes_coming(id); coming > 0)
      pack(spec, backlog, template_of(id), coming);
  }
  return backlog;
}

ClusterReason ScaleUp::obstacle_to(GroupId id) {
  const NodePool& pool = cluster_.pools.at(id);
  if (!pool.settings.autoscaling) return ClusterReason::kNoRoom;
  if (pool.size() >= pool.settings.autoscaling->max) return ClusterReason::kAtMaxSize;
  if (pool.size() == 0 && !cluster_.spec().autoscaler.scales_up_from_zero)
    return ClusterReason::kNotFromZero;
  return cluster_.now() <= records_[id].failed_at + records_[id].back_off
             ? ClusterReason::kBackingOff
             : ClusterReason::kNone;
}

std::optional<ScaleUp::Option> ScaleUp::option_of(GroupId id, const Backlog& backlog) {
  if (obstacle_to(id) != ClusterReason::kNone) return std::nullopt;
  const NodePool& pool = cluster_.pools.at(id);
  const NodeOffer& offer = template_of(id);
  const auto served = std::ranges::find_if(
      backlog, [&](const auto& entry) { return offer.suits(cluster_.spec(), entry.first); });
  if (served == backlog.end()) return std::nullopt;

  Backlog rest = backlog;
  const int room = std::min(present(pool.settings.autoscaling).max - pool.size(),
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

void ScaleUp::explain(const Backlog& backlog) {
  for (const WorkloadId workload : cluster_.pods.workloads()) {
    if (cluster_.pods.unplaced(workload) == 0) continue;
    if (std::ranges::count(backlog, workload, &Backlog::value_type::first) == 0) {
      cluster_.pods.explain_wait(workload, ClusterReason::kNodesComing);
      continue;
    }
    // The pool that is nearest to helping gives the reason.
    ClusterReason why = first_reason(workload);
    EventId obstacle = kNoEvent;
    for (const auto& [id, pool] : cluster_.pools) {
      if (!pool.settings.autoscaling || !template_of(id).suits(cluster_.spec(), workload)) continue;
      if (obstacle_to(id) == ClusterReason::kNone) {
        why = ClusterReason::kAwaitingScan;
        break;
      }
      why = std::max(why, obstacle_to(id));
      if (obstacle_to(id) == ClusterReason::kBackingOff) obstacle = records_[id].back_off_event;
    }
    cluster_.pods.explain_wait(workload, why, obstacle);
  }
}

bool ScaleUp::grow() {
  Backlog backlog = backlog_beyond_coming();
  std::vector<Option> options;
  for (const auto& [id, pool] : cluster_.pools) {
    if (const auto option = backlog.empty() ? std::nullopt : option_of(id, backlog))
      options.push_back(*option);
  }
  if (!options.empty()) {
    const Option chosen = choose(options);
    const NodePool& pool = cluster_.pools.at(chosen.pool);
    const ClusterEvent event{
        .kind = ClusterEvent::Kind::kScaleUp, .pool = chosen.pool, .count = chosen.nodes};
    pool.resize(
        pool.size() + chosen.nodes,
        cluster_.world.journal.record(event, cluster_.pods.last_event(chosen.for_workload)));
    last_growth_ = cluster_.now();
    if (pool.surge == 0) review(chosen.pool);
    backlog = backlog_beyond_coming();
  }
  explain(backlog);
  return !options.empty();
}

}  // namespace fleetsim
