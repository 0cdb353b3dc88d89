#pragma once

#include "sim/traffic/requests/backends.h"

namespace fleetsim::traffic {

/// How busy a group's serving instances are, in percent.
struct CpuUse {
  double mean = 0;
  double lowest = 0;
  double highest = 0;
};

/// A group's requests, as a flow. There is never an event for one request: the flow is worked out
/// anew when the demand or the instances change, and in steps while a backlog grows or drains.
class Requests final : private ChangeListener {
 public:
  /// `on_flow` is told when the flow changes although the group has not.
  Requests(fleet::Group& group, ChangeListener& on_flow);
  Requests(const Requests&) = delete;

  fleet::MemberWatcher& watcher() { return targets_; }
  const TrafficFlow& flow() const { return flow_; }
  /// All 0 if no traffic reaches the instances.
  const CpuUse& cpu() const { return cpu_; }
  /// See `TrafficChanged::harm`.
  EventId harm() const { return targets_.harm(); }

 private:
  void on_change() override;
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

  fleet::Group& group_;
  const LoadSpec& load_;
  ChangeListener& on_flow_;
  SeriesCursor demand_;
  Targets targets_;
  Backends backends_;
  TrafficFlow flow_;
  CpuUse cpu_;
  /// For each backend, in the latest flow.
  std::vector<QueueFlow> queue_flows_;

  std::optional<std::pair<std::uint64_t, bool>> fleet_seen_;
  double attempts_per_request_ = 1;
  Time updated_at_{};
  Time step_ends_ = kNever;
};

}  // namespace fleetsim::traffic
