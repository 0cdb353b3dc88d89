#pragma once

#include <memory>

#include "sim/kube/autoscaler/autoscaler.h"
#include "sim/kube/pool_manager.h"
#include "sim/kube/workloads/hpa.h"

namespace fleetsim::kube {

/// The Kubernetes cluster on top of the pools' groups. It mirrors their members as nodes, and
/// decides when the scheduler, the provider's pool manager and the autoscaler get to act.
class Cluster final : private fleet::MemberWatcher {
 public:
  /// Call before the groups are populated.
  Cluster(cloud::World& world, fleet::GroupControllers& groups, bool always_tick);

  /// Places the pods that run at time 0.
  void populate();
  /// Warns of what the end of the run leaves stuck.
  void conclude() const { manager_->conclude(); }

  /// Carries out a timeline entry for a pool. It keeps no reference to `entry`.
  std::optional<Refusal> request(const TimelineEntry& entry, const ActionTaken& action,
                                 RandomKey random_key, EventId cause);

  /// Call when a fault of the cloud has ended.
  void follow_recovery();

  /// Null unless the workload has a `load`, or also an `hpa`.
  const PodTraffic* traffic_of(WorkloadId id) const { return serving_[id].traffic.get(); }
  const Hpa* hpa_of(WorkloadId id) const { return serving_[id].hpa.get(); }
  const ClusterState& state() const { return state_; }
  const PoolManager& manager() const { return *manager_; }

 private:
  struct Serving {
    std::unique_ptr<PodTraffic> traffic;
    std::unique_ptr<Hpa> hpa;
  };

  void on_member_change(GroupId group, fleet::MemberId member) override;
  void reconcile();

  Wakeups wakeups_;
  ClusterState state_;
  std::unique_ptr<PoolManager> manager_;
  Incidents incidents_;
  ClusterAutoscaler autoscaler_;
  TrafficBatch traffic_batch_;
  Table<WorkloadId, Serving> serving_;
};

}  // namespace fleetsim::kube
