#pragma once

#include "sim/fleet/group.h"
#include "sim/model/meter.h"

namespace fleetsim::traffic {

/// The requests a second that this many instances, with this many vCPUs in all, can serve.
inline double throughput_of(const LoadSpec& load, int instances, double vcpus) {
  return load.per_vcpu * vcpus + load.per_instance * instances;
}

/// A group's requests, as a flow. It watches the group's members, and publishes what is offered,
/// served and lost. Demand spreads over the serving instances by their size, so all are equally
/// busy and nothing here visits them. A group without a `load` has no traffic.
class Traffic final : private ChangeListener {
 public:
  explicit Traffic(fleet::Group& group);
  Traffic(const Traffic&) = delete;

  const TrafficFlow& flow() const { return flow_; }
  /// Of each serving instance. Both are 0 if no traffic reaches them.
  double cpu_percent() const;
  double requests_per_instance() const;

  /// The listener is told when the demand moves. For the rest it must listen to the group.
  void watch_demand(ChangeListener& listener) { demand_listener_ = &listener; }

 private:
  void on_change() override;
  void plan_demand_step();
  void step_demand();

  fleet::Group& group_;
  SeriesCursor demand_;
  TrafficFlow flow_;
  ChangeListener* demand_listener_ = nullptr;
};

}  // namespace fleetsim::traffic
