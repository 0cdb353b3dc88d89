#pragma once

#include <span>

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

  /// What one change, or several of one instant, leave to do.
  struct Work {
    EventId cause = kNoEvent;
    EventId harm = kNoEvent;
    bool has_rates = false;
    bool has_failures = false;
    bool has_queues = false;
  };
  /// Which of the tracks that a load reaches are to be moved.
  enum class Reach : std::uint8_t { kOwn, kSums };

  /// The loads that the selector may admit.
  std::span<const Load> loads_for(const Selector& selector) const;
  template <class Visit>
  void for_each_track(Metric metric, LoadOwner owner, Reach reach, Visit visit);
  void update(const Work& work, LoadOwner owner, Reach reach);
  Rates rates_for(const Selector& selector) const;
  FlowFigures figures_for(const Selector& selector) const;
  void update_rates(const Work& work, LoadOwner owner, Reach reach);
  void update_failures(const Work& work, LoadOwner owner, Reach reach);
  void update_ratios(LoadOwner owner, Reach reach);
  void update_queues(const Work& work, LoadOwner owner, Reach reach);
  void set_level(Track& track, double value, EventId harm);
  void set_rate(Track& track, double rate, EventId harm);

  Tracks& tracks_;
  std::vector<Load> loads_;
  Work for_sums_;
};

}  // namespace fleetsim::observe
