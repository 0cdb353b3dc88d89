#pragma once

#include <deque>

#include "sim/kube/workloads/pods.h"
#include "sim/kube/workloads/traffic_batch.h"
#include "sim/traffic/requests/request_flow.h"

namespace fleetsim::kube {

/// A workload's requests, which are sent to its running pods (HPA-8).
class PodTraffic final : private traffic::TargetSource, private ChangeListener {
 public:
  PodTraffic(cloud::World& world, const Pods& pods, WorkloadId id, Turn turn, TrafficBatch& batch);

  /// The listener is told whenever the flow or the pods may have changed.
  void set_listener(ChangeListener& listener) { listener_ = &listener; }
  /// Call once the cluster has settled after a change.
  void follow_pods();

  WorkloadId workload() const { return id_; }
  const TrafficFlow& flow() const { return flow_.flow(); }
  /// The mean of the running pods, in percent of their request.
  double cpu_percent() const { return flow_.cpu().mean * burst_; }
  /// The latest event that took a running pod away, unless the demand has risen since.
  EventId harm() const { return harm_; }

 private:
  /// Dead pods that are still sent requests.
  struct Loss {
    Time ejected_at;
    ZoneId zone;
    int pods;
  };

  std::span<const traffic::TargetCount> counts() const override { return targets_; }
  EventId capacity_cause() const override { return pods_.last_event(id_); }
  void publish(const TrafficFlow& flow, EventId cause) override {
    batch_.add({&flow, cause, harm_});
  }
  void forget_harm() override { harm_ = kNoEvent; }
  void on_change() override {
    if (listener_ != nullptr) listener_->on_change();
  }

  int& dead_in(ZoneId zone) { return targets_[2 * index_of(zone) + 1].instances; }
  void note_losses();

  cloud::World& world_;
  const Pods& pods_;
  WorkloadId id_;
  Turn turn_;
  TrafficBatch& batch_;
  /// How many times its request a pod can use.
  double burst_;
  /// The workload's, with that burst in its throughput.
  LoadSpec load_;
  /// For each zone, the running pods and then the dead.
  std::vector<traffic::TargetCount> targets_;
  Table<ZoneId, std::int64_t> lost_seen_;
  std::deque<Loss> losses_;
  EventId harm_ = kNoEvent;
  bool has_begun_ = false;
  traffic::RequestFlow flow_;
  ChangeListener* listener_ = nullptr;
};

}  // namespace fleetsim::kube
