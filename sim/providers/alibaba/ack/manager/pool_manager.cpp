#include "sim/providers/alibaba/ack/manager/pool_manager.h"

#include <algorithm>

#include "sim/providers/alibaba/ack/manager/cluster_citations.h"
#include "sim/providers/alibaba/parts.h"

namespace fleetsim::alibaba {
namespace {

class AckPoolManagerFactory final : public kube::PoolManagerFactory {
 public:
  std::unique_ptr<kube::PoolManager> make(kube::ClusterState& cluster,
                                          kube::Wakeups& wakeups) const override {
    return std::make_unique<AckPoolManager>(cluster, wakeups);
  }
  const run::ClusterCitationRules& citations() const override { return cluster_citation_rules(); }
};

}  // namespace

const kube::PoolManagerFactory& pool_manager_factory() {
  static const AckPoolManagerFactory factory;
  return factory;
}

const Rollout* AckPoolManager::rollout_of(GroupId pool) const {
  const auto found = std::ranges::find(rollouts_, pool, &Rollout::pool);
  return found == rollouts_.end() ? nullptr : &*found;
}

bool AckPoolManager::is_rolling(GroupId pool) const {
  const Rollout* rollout = rollout_of(pool);
  return rollout != nullptr && rollout->has_begun();
}

int AckPoolManager::surge_of(GroupId pool) const {
  const Rollout* rollout = rollout_of(pool);
  return rollout != nullptr ? rollout->surge() : 0;
}

void AckPoolManager::start_rollout(GroupId pool, RolloutPlan plan, EventId cause) {
  failures_.erase(pool);
  rollouts_.emplace_back(cluster_, wakeups_, pool, std::move(plan), cause);
}

std::optional<GroupId> AckPoolManager::pool_with_turn() const {
  const auto first = std::ranges::find_if(rollouts_, &Rollout::is_at_work);
  return first == rollouts_.end() ? std::nullopt : std::optional(first->pool());
}

void AckPoolManager::advance() {
  // The rollout that has the turn goes first, so that if it ends, another can start at once.
  const auto first = std::ranges::find_if(rollouts_, &Rollout::is_at_work);
  if (first != rollouts_.end()) first->advance(std::nullopt);
  for (Rollout& rollout : rollouts_) rollout.advance(pool_with_turn());
  for (const Rollout& rollout : rollouts_) {
    if (const std::optional<kube::RolloutFailure>& failure = rollout.failure())
      failures_.try_emplace(rollout.pool(), *failure);
  }
  rollouts_.remove_if([](const Rollout& rollout) { return rollout.has_ended(); });
}

void AckPoolManager::conclude() const {
  for (const Rollout& rollout : rollouts_) rollout.warn_if_stalled();
}

std::vector<kube::RolloutWait> AckPoolManager::rollout_waits(GroupId pool) const {
  const Rollout* rollout = rollout_of(pool);
  if (rollout == nullptr) return {};
  const std::optional<GroupId> turn = pool_with_turn();
  return rollout->waits(turn == pool ? std::nullopt : turn);
}

std::optional<kube::RolloutFailure> AckPoolManager::rollout_failure(GroupId pool) const {
  const auto found = failures_.find(pool);
  return found == failures_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace fleetsim::alibaba
