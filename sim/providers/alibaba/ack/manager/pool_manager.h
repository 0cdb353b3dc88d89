#pragma once

#include <list>

#include "sim/kube/pool_manager.h"
#include "sim/providers/alibaba/ack/manager/repairs.h"
#include "sim/providers/alibaba/ack/manager/rollout.h"

namespace fleetsim::alibaba {

/// ACK's management of node pools. pool_requests.cpp has its answers to requests.
class AckPoolManager final : public kube::PoolManager {
 public:
  AckPoolManager(kube::ClusterState& cluster, kube::Wakeups& wakeups)
      : cluster_(cluster), wakeups_(wakeups), repairs_(cluster, wakeups) {}

  std::optional<Refusal> request(const TimelineEntry& action, std::optional<ZoneId> zone,
                                 EventId cause) override;
  Refusal too_few_nodes() const override;
  kube::NodeRepairs& repairs() override { return repairs_; }
  void advance() override;
  void conclude() const override;
  bool is_rolling(GroupId pool) const override;
  bool is_surging(GroupId pool) const override { return surge_of(pool) > 0; }
  std::vector<kube::RolloutWait> rollout_waits(GroupId pool) const override;
  std::optional<kube::RolloutFailure> rollout_failure(GroupId pool) const override;

  /// Null unless the pool has a rollout that is open.
  const Rollout* rollout_of(GroupId pool) const;

 private:
  int surge_of(GroupId pool) const;
  /// Pools go one after another, and the earliest rollout that is at work has the turn.
  std::optional<GroupId> pool_with_turn() const;
  void start_rollout(GroupId pool, RolloutPlan plan, EventId cause);
  bool is_busy(GroupId pool) const;
  std::optional<Refusal> update(GroupId id, const GroupChange& change, EventId cause);
  std::optional<Refusal> offer_update(GroupId id, ManagedUpdate update, EventId cause);
  void update_labels_and_taints(const kube::NodePool& pool, EventId cause);

  kube::ClusterState& cluster_;
  kube::Wakeups& wakeups_;
  AutoRepair repairs_;
  /// Those that are open, in the order in which they were asked for.
  std::list<Rollout> rollouts_;
  /// For each pool in whose latest rollout something has gone wrong.
  std::map<GroupId, kube::RolloutFailure> failures_;
};

}  // namespace fleetsim::alibaba
