#pragma once

#include "sim/model/traffic/flow.h"
#include "sim/observe/metrics/tracks.h"

namespace fleetsim::observe {

/// The metrics of requests, which follow from the flow that each group or workload publishes.
class LoadMetrics {
 public:
  LoadMetrics(const ScenarioSpec& scenario, Tracks& tracks);

  void take(const TrafficChanged& change);

 private:
  /// The rates of one flow, or the sum of several.
  struct Rates {
    double offered = 0;
    double lost = 0;
    double load = 0;
    double capacity = 0;
    double retries = 0;
    bool operator==(const Rates&) const = default;
  };
  struct Load {
    LoadOwner owner;
    double share_allowed_to_fail = 0;
    /// Null until one has been published.
    const TrafficFlow* flow = nullptr;
    Rates rates;
    Line requests;
    Line failures;
  };

  Rates rates_for(const Selector& selector) const;
  FlowFigures figures_for(const Selector& selector) const;
  void update_rates(const TrafficChanged& change);
  void update_failures(const TrafficChanged& change);
  void update_ratios(Load& load, const TrafficChanged& change);
  void update_queues(const TrafficChanged& change);
  void set_level(Track& track, double value, EventId harm);
  void set_rate(Track& track, double rate, EventId harm);

  Tracks& tracks_;
  std::vector<Load> loads_;
};

}  // namespace fleetsim::observe
