// What the timeline can ask of a node pool.
#include <algorithm>

#include "sim/kube/cluster.h"
#include "sim/providers/alibaba/refusals.h"

namespace fleetsim {
namespace {

constexpr Refusal kRolloutRunning{"OperationDenied",
                                  "the pool's last rollout or refresh has not ended"};
constexpr Refusal kShrinkInRollout{"OperationDenied", "a pool cannot shrink during a rollout"};
constexpr Refusal kAutoscaled{"OperationDenied", "the autoscaler sets the size of this pool"};
constexpr Refusal kNotManaged{"OperationDenied",
                              "the pool's `management` does not take such updates"};
constexpr Refusal kFixedMachines{"OperationDenied", "a Lingjun pool is a fixed set of machines"};

/// POOL-15: the rollout that an update starts, if any.
std::optional<RolloutPlan> rollout_for(const NodePoolSettings& before,
                                       const NodePoolSettings& after) {
  if (after.upgrade) {
    return RolloutPlan{after.upgrade->replaces_disk ? RolloutPlan::Work::kReplaceDisk
                                                    : RolloutPlan::Work::kInPlace,
                       after.rolling, after.upgrade->image};
  }
  if (before.kubelet == after.kubelet && before.containerd_revision == after.containerd_revision)
    return std::nullopt;
  return RolloutPlan{.rolling = {.max_parallelism = after.rolling.max_parallelism}};
}

}  // namespace

Rollout* Cluster::rollout_of(GroupId id) {
  const auto found = std::ranges::find(rollouts_, id, &Rollout::pool);
  return found == rollouts_.end() ? nullptr : &*found;
}

std::optional<Refusal> Cluster::refuse_rollout(GroupId id) {
  if (rollout_of(id) != nullptr || state_.pools.at(id).group->is_refreshing())
    return kRolloutRunning;
  return std::nullopt;
}

std::optional<Refusal> Cluster::request(const TimelineEntry& entry, const ActionTaken& action,
                                        RandomKey random_key, EventId cause) {
  const std::optional<Refusal> answer = dispatch(entry, action, random_key, cause);
  on_change();
  return answer;
}

std::optional<Refusal> Cluster::dispatch(const TimelineEntry& entry, const ActionTaken& action,
                                         RandomKey random_key, EventId cause) {
  const GroupId id = present(entry.group);
  const NodePool& pool = state_.pools.at(id);
  if (entry.verb == Verb::kUpdateNodePool || entry.verb == Verb::kSet)
    return update(id, std::get<GroupChange>(entry.detail), cause);
  if (entry.verb == Verb::kOfferUpdate)
    return offer_update(id, std::get<ManagedUpdate>(entry.detail), cause);
  if (entry.verb == Verb::kNodeNotReady) return afflict(entry, action, random_key, cause);
  if (Rollout* rollout = rollout_of(id)) {
    if (entry.verb == Verb::kSuspendRefresh) return rollout->suspend(cause);
    if (entry.verb == Verb::kResumeRefresh) return rollout->resume(cause);
    if (entry.verb == Verb::kCancelRefresh) return rollout->cancel(cause);
    if (entry.verb == Verb::kStartRefresh || entry.verb == Verb::kRollbackRefresh)
      return kRolloutRunning;
  }
  return pool.settings.is_lingjun ? kFixedMachines : pool.group->request(entry, action.zone, cause);
}

std::optional<Refusal> Cluster::update(GroupId id, const GroupChange& change, EventId cause) {
  NodePool& pool = state_.pools.at(id);
  NodePoolSettings settings = pool.settings;
  change.node_pool.apply_to(settings);
  GroupSettings group = pool.state().settings();
  change.settings.apply_to(group);

  // A size that the user gives leaves out the surge.
  const bool is_resized = group.desired && group.desired != pool.state().settings().desired;
  const int asked = is_resized ? *group.desired + pool.surge : pool.size();
  const SizeRange bounds = settings.bounds_for(asked);
  const int size = std::clamp(asked, bounds.min, bounds.max + pool.surge);
  if (is_resized && settings.is_lingjun) return kFixedMachines;
  if (is_resized && settings.autoscaling && pool.settings.autoscaling) return kAutoscaled;
  if (size < pool.size() && pool.is_rolling) return kShrinkInRollout;
  const std::optional<RolloutPlan> plan =
      change.is_pool_update ? rollout_for(pool.settings, settings) : std::nullopt;
  if (const std::optional<Refusal> refusal = plan ? refuse_rollout(id) : std::nullopt)
    return refusal;

  GroupChange sized = change;
  sized.settings.set(&GroupSettings::min_size, bounds.min);
  sized.settings.set(&GroupSettings::max_size, std::max(bounds.max, size));
  sized.settings.set(&GroupSettings::desired, size);
  if (const std::optional<Refusal> refusal = pool.group->change(sized, cause)) return refusal;
  if (plan && settings.upgrade && settings.upgrade->minor_version)
    settings.minor_version = settings.upgrade->minor_version;
  pool.settings = std::move(settings);

  if (pool.settings.update_nodes) {
    const NodeTemplate wanted = pool.settings.node_template();
    for (const auto& [member, node] : pool.nodes) {
      state_.reconfigure(node, cause, [&](NodeTemplate& old) {
        old.labels = wanted.labels;
        old.taints = wanted.taints;
      });
    }
  }
  if (plan) rollouts_.emplace_back(state_, id, *plan, cause);
  return std::nullopt;
}

std::optional<Refusal> Cluster::offer_update(GroupId id, ManagedUpdate update, EventId cause) {
  const NodePool& pool = state_.pools.at(id);
  const Management& management = pool.settings.management;
  const bool is_fix = update == ManagedUpdate::kVulnerabilityFix;
  if (!(is_fix ? management.auto_fix : management.auto_upgrade)) return kNotManaged;
  if (const std::optional<Refusal> refusal = refuse_rollout(id)) return refusal;
  const int surge =
      is_fix || pool.settings.is_lingjun ? 0 : static_cast<int>(management.surge.of(pool.size()));
  rollouts_.emplace_back(
      state_, id,
      RolloutPlan{.work = is_fix && management.fix_reboots ? RolloutPlan::Work::kReboot
                                                           : RolloutPlan::Work::kInPlace,
                  .rolling = {.max_parallelism = management.max_unavailable + surge},
                  .surge = surge,
                  .keeps_to_window = true},
      cause);
  return std::nullopt;
}

std::optional<Refusal> Cluster::afflict(const TimelineEntry& entry, const ActionTaken& action,
                                        RandomKey random_key, EventId cause) {
  const NodePool& pool = state_.pools.at(present(entry.group));
  const std::vector<InstanceName>& names = entry.selection.names;
  std::vector<std::pair<std::uint64_t, NodeId>> victims;
  for (const auto& [member, id] : pool.nodes) {
    const ZoneId zone = state_.nodes.kind_of(id).zone;
    const bool is_chosen = names.empty() || std::ranges::count(names, state_.nodes[id].name) > 0;
    if (is_chosen && state_.nodes[id].is_ready && action.zone.value_or(zone) == zone)
      victims.emplace_back(pool.state().fleet[member].random_key.of(random_key.bits()).bits(), id);
  }
  const auto wanted = index_of(entry.selection.count_among(victims.size()));
  if (wanted == 0 || victims.size() < wanted) return refusal::kNoSuchInstances;
  std::ranges::sort(victims);
  victims.resize(wanted);
  for (const auto& [lot, id] : victims)
    repairs_.afflict(id, std::get<NodeFault>(entry.detail), entry.length ? action.length : kNever,
                     cause);
  return std::nullopt;
}

}  // namespace fleetsim
