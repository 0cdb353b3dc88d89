#pragma once

#include <memory>
#include <vector>

#include "sim/kube/incidents.h"
#include "sim/kube/rollout_wait.h"

namespace fleetsim::run {
class ClusterCitationRules;
}  // namespace fleetsim::run

namespace fleetsim::kube {

/// A provider's service for node pools, at work on all those of one cluster. It answers requests to
/// a pool, rolls its nodes, and repairs them.
class PoolManager {
 public:
  virtual ~PoolManager() = default;

  /// Carries out an action for a pool, or hands it to the pool's group. It is sent every action but
  /// faults and `node_not_ready`, and keeps no reference to it.
  virtual std::optional<Refusal> request(const TimelineEntry& action, std::optional<ZoneId> zone,
                                         EventId cause) = 0;
  /// The answer to an action that selects more nodes than it can be applied to.
  virtual Refusal too_few_nodes() const = 0;
  virtual NodeRepairs& repairs() = 0;

  /// Takes each rollout as far as it can go now. It is called at every wake-up, and again for as
  /// long as nodes or pods change.
  virtual void advance() = 0;
  /// Warns of what the end of the run leaves stuck.
  virtual void conclude() const = 0;

  // The cluster autoscaler needs these two.
  /// Whether a rollout of the pool has begun and not ended. It removes no node meanwhile.
  virtual bool is_rolling(GroupId pool) const = 0;
  /// Whether a rollout has added nodes for its duration. It does not give up on those.
  virtual bool is_surging(GroupId pool) const = 0;

  /// All that the pool's open rollout waits for, by the same checks that decide whether it goes on.
  /// Empty if it has none.
  virtual std::vector<RolloutWait> rollout_waits(GroupId pool) const = 0;
  /// What has gone wrong in the pool's latest rollout, if anything has.
  virtual std::optional<RolloutFailure> rollout_failure(GroupId pool) const = 0;
};

/// Makes the service that manages a provider's node pools.
class PoolManagerFactory {
 public:
  virtual ~PoolManagerFactory() = default;

  virtual std::unique_ptr<PoolManager> make(ClusterState& cluster, Wakeups& wakeups) const = 0;
  virtual const run::ClusterCitationRules& citations() const = 0;
};

}  // namespace fleetsim::kube
