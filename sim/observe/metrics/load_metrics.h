#pragma once

#include "sim/observe/metrics/tracks.h"

namespace fleetsim::observe {

/// The metrics of requests, which follow from what each group's traffic publishes.
class LoadMetrics {
 public:
  LoadMetrics(const ScenarioSpec& scenario, Tracks& tracks);

  void take(const TrafficChanged& change);

 private:
  TrafficFlow sum_for(const Selector& selector) const;

  Tracks& tracks_;
  Table<GroupId, TrafficFlow> flows_;
  std::vector<GroupId> groups_with_load_;
};

}  // namespace fleetsim::observe
