#pragma once

#include "sim/traffic/requests/backends.h"

namespace fleetsim::traffic {

/// How busy the serving targets are, in percent.
struct CpuUse {
  double mean = 0;
  double lowest = 0;
  double highest = 0;
};

/// The instances or the pods that requests are sent to.
class TargetSource {
 public:
  virtual ~TargetSource() = default;

  virtual std::span<const TargetCount> counts() const = 0;
  /// The latest event that changed how much they can serve.
  virtual EventId capacity_cause() const = 0;
  /// Hands the new flow to the metrics. `cause` is that of `TrafficChanged`.
  virtual void publish(const TrafficFlow& flow, EventId cause) = 0;
  /// The demand has risen, so what failures follow are no longer due to the last harm.
  virtual void forget_harm() = 0;
};

/// Requests, as a flow. There is never an event for one request: the flow is worked out anew when
/// the demand or the targets change, and in steps while a backlog grows or drains.
class RequestFlow {
 public:
  struct Setup {
    LoadOwner owner;
    const LoadSpec& load;
    /// Those that `TargetCount::image` refers to.
    const Table<ImageId, Image>& images;
    RandomKey random_key;
    Turn turn;
  };

  /// `on_flow` is told when the flow changes although the targets have not.
  RequestFlow(cloud::World& world, const Setup& setup, TargetSource& targets,
              ChangeListener& on_flow);
  RequestFlow(const RequestFlow&) = delete;

  /// Call at time 0, and whenever the targets have changed.
  void follow_targets() { update(true); }

  const TrafficFlow& flow() const { return flow_; }
  /// All 0 if no traffic reaches the targets.
  const CpuUse& cpu() const { return cpu_; }

 private:
  void plan_demand_step();
  void step_demand();
  void step_queues();

  void update(bool has_fleet_changed);
  void send(double attempts);
  bool unsettle_queues();
  std::optional<Duration> step_length(double creep);
  double failure_share(double attempts, double seconds);
  double find_attempts_per_request(double seconds);
  void work_out_flow(double attempts, double seconds);

  cloud::World& world_;
  const LoadSpec& load_;
  const Table<ImageId, Image>& images_;
  Turn turn_;
  TargetSource& targets_;
  ChangeListener& on_flow_;
  SeriesCursor demand_;
  Backends backends_;
  TrafficFlow flow_;
  CpuUse cpu_;
  /// For each backend, in the latest flow.
  std::vector<QueueFlow> queue_flows_;

  double attempts_per_request_ = 1;
  Time updated_at_{};
  Time step_ends_ = kNever;
};

}  // namespace fleetsim::traffic
