#pragma once

#include "sim/kube/workloads/hpa_algorithm.h"
#include "sim/kube/workloads/pod_traffic.h"

namespace fleetsim::kube {

/// One workload's Horizontal Pod Autoscaler. It decides at a fixed period, but leaves out the
/// decisions that would repeat the last one, unless `always_tick`.
class Hpa final : private ChangeListener {
 public:
  /// What it last saw and did, for `explain`.
  struct Decision {
    HpaReading reading;
    int recommended = 0;
    /// What its stabilization windows made of that.
    int stabilized = 0;
  };

  Hpa(cloud::World& world, Pods& pods, PodTraffic& traffic, Turn turn, bool always_tick);
  Hpa(const Hpa&) = delete;

  /// None if it had no metrics, as when no pod is ready.
  const std::optional<Decision>& last_decision() const { return decision_; }

 private:
  /// The pods' state from a time on.
  struct Sample {
    Time since;
    double cpu_percent;
    int running;
    int missing;
  };

  void on_change() override;
  void plan_sync(Time earliest);
  void sync();
  /// HPA-2. It forgets the samples that no later measurement needs.
  std::optional<HpaReading> measure();
  void act(const HpaReading& reading);
  /// Whether every later decision would be the same until the pods or the load change.
  bool is_at_rest() const;

  cloud::World& world_;
  Pods& pods_;
  const PodTraffic& traffic_;
  WorkloadId id_;
  const HpaSpec& spec_;
  Turn turn_;
  bool always_tick_;
  HpaLimits limits_;
  std::deque<Sample> samples_;
  std::optional<Decision> decision_;
  Time sync_due_ = kNever;
  /// When the last measurement began.
  Time measured_from_ = -kNever;
  bool is_at_max_ = false;
};

}  // namespace fleetsim::kube
