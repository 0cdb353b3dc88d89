// What the timeline can ask of a node pool.
#include <algorithm>

#include "sim/providers/alibaba/ack/manager/pool_manager.h"
#include "sim/providers/alibaba/refusals.h"

namespace fleetsim::alibaba {

using kube::NodePool;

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
  const OwnPoolSettings& own = own_settings(after);
  if (own.upgrade) {
    return RolloutPlan{own.upgrade->replaces_disk ? NodeWork::kReplaceDisk : NodeWork::kInPlace,
                       own.rolling, own.upgrade->image};
  }
  if (before.node.kubelet == after.node.kubelet &&
      own_settings(before).containerd_revision == own.containerd_revision)
    return std::nullopt;
  return RolloutPlan{.rolling = {.max_parallelism = own.rolling.max_parallelism}};
}

}  // namespace

Refusal AckPoolManager::too_few_nodes() const { return refusal::kNoSuchInstances; }

bool AckPoolManager::is_busy(GroupId pool) const {
  return rollout_of(pool) != nullptr || cluster_.pool(pool).controller().is_refreshing();
}

std::optional<Refusal> AckPoolManager::request(const TimelineEntry& action,
                                               std::optional<ZoneId> zone, EventId cause) {
  const GroupId id = present(action.group);
  if (is_any_of(action.verb, Verb::kUpdateNodePool, Verb::kSet))
    return update(id, std::get<GroupChange>(action.detail), cause);
  if (action.verb == Verb::kOfferUpdate)
    return offer_update(id, std::get<ManagedUpdate>(action.detail), cause);
  if (const auto rollout = std::ranges::find(rollouts_, id, &Rollout::pool);
      rollout != rollouts_.end()) {
    if (action.verb == Verb::kSuspendRefresh) return rollout->suspend(cause);
    if (action.verb == Verb::kResumeRefresh) return rollout->resume(cause);
    if (action.verb == Verb::kCancelRefresh) return rollout->cancel(cause);
    if (is_any_of(action.verb, Verb::kStartRefresh, Verb::kRollbackRefresh)) return kRolloutRunning;
  }
  NodePool& pool = cluster_.pool(id);
  if (is_lingjun(pool.settings())) return kFixedMachines;
  return pool.controller().request(action, zone, cause);
}

std::optional<Refusal> AckPoolManager::update(GroupId id, const GroupChange& change,
                                              EventId cause) {
  NodePool& pool = cluster_.pool(id);
  NodePoolSettings settings = pool.settings();
  change.node_pool.apply_to(settings);
  GroupSettings group = pool.group().settings();
  change.settings.apply_to(group);

  // A size that the user gives does not include the nodes that a rollout has added for a while.
  const int surge = surge_of(id);
  const bool is_resized = group.desired && group.desired != pool.group().settings().desired;
  const int asked = is_resized ? *group.desired + surge : pool.size();
  const SizeRange bounds = settings.bounds_for(asked);
  const int size = std::clamp(asked, bounds.min, bounds.max + surge);
  if (is_resized && is_lingjun(settings)) return kFixedMachines;
  if (is_resized && settings.autoscaling && pool.is_autoscaled()) return kAutoscaled;
  if (size < pool.size() && is_rolling(id)) return kShrinkInRollout;
  const std::optional<RolloutPlan> plan =
      change.is_pool_update ? rollout_for(pool.settings(), settings) : std::nullopt;
  if (plan && is_busy(id)) return kRolloutRunning;

  GroupChange sized = change;
  sized.settings.set(&GroupSettings::min_size, bounds.min);
  sized.settings.set(&GroupSettings::max_size, std::max(bounds.max, size));
  sized.settings.set(&GroupSettings::desired, size);
  if (const std::optional<Refusal> refusal = pool.controller().change(sized, cause)) return refusal;
  const std::optional<UpgradePolicy>& upgrade = own_settings(settings).upgrade;
  if (plan && upgrade && upgrade->minor_version)
    settings.node.minor_version = upgrade->minor_version;
  pool.adopt(std::move(settings));

  if (own_settings(pool.settings()).update_nodes) update_labels_and_taints(pool, cause);
  if (plan) start_rollout(id, *plan, cause);
  return std::nullopt;
}

void AckPoolManager::update_labels_and_taints(const NodePool& pool, EventId cause) {
  const NodeTemplate wanted = pool.node_template();
  for (const auto& [member, node] : pool.nodes()) {
    NodeTemplate configuration = cluster_.nodes.kind_of(node).node;
    configuration.labels = wanted.labels;
    configuration.taints = wanted.taints;
    cluster_.reconfigure(node, configuration, cause);
  }
}

std::optional<Refusal> AckPoolManager::offer_update(GroupId id, ManagedUpdate update,
                                                    EventId cause) {
  const NodePool& pool = cluster_.pool(id);
  const Management& management = own_settings(pool.settings()).management;
  const bool is_fix = update == ManagedUpdate::kVulnerabilityFix;
  if (!(is_fix ? management.auto_fix : management.auto_upgrade)) return kNotManaged;
  if (is_busy(id)) return kRolloutRunning;
  const int surge = is_fix || is_lingjun(pool.settings())
                        ? 0
                        : static_cast<int>(management.surge.of(pool.size()));
  start_rollout(id,
                {.work = is_fix && management.fix_reboots ? NodeWork::kReboot : NodeWork::kInPlace,
                 .rolling = {.max_parallelism = management.max_unavailable + surge},
                 .surge = surge,
                 .keeps_to_window = true},
                cause);
  return std::nullopt;
}

}  // namespace fleetsim::alibaba
