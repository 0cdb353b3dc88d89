#include "sim/observe/metrics/load_metrics.h"

namespace fleetsim::observe {

LoadMetrics::LoadMetrics(const ScenarioSpec& scenario, Tracks& tracks)
    : tracks_(tracks), flows_(scenario.groups.size()) {
  for (const GroupId id : scenario.groups.ids()) {
    if (scenario.groups[id].load) groups_with_load_.push_back(id);
  }
}

TrafficFlow LoadMetrics::sum_for(const Selector& selector) const {
  TrafficFlow sum;
  for (const GroupId id : groups_with_load_) {
    if (!selector.admits(Label::kGroup, id)) continue;
    sum.offered += flows_[id].offered;
    sum.capacity += flows_[id].capacity;
    sum.lost += flows_[id].lost;
  }
  return sum;
}

void LoadMetrics::take(const TrafficChanged& change) {
  const GroupId group = change.flow.group;
  flows_[group] = change.flow;
  const Time now = tracks_.now();
  for (SelectorTrack* demand : tracks_.route(Metric::kDemand, group))
    demand->track.set(now, sum_for(demand->selector).offered, kNoEvent);
  for (SelectorTrack* requests : tracks_.route(Metric::kRequests, group))
    requests->track.set_slope(now, sum_for(requests->selector).offered * kPerSecond, kNoEvent);
  for (SelectorTrack* unserved : tracks_.route(Metric::kUnserved, group)) {
    const double slope = sum_for(unserved->selector).lost * kPerSecond;
    const Line& line = unserved->track.line();
    // When fewer requests are dropped, what began the loss is still the thing to explain.
    if (slope != line.slope)
      unserved->track.set_slope(now, slope, slope > line.slope ? change.cause : line.cause);
  }
  for (SelectorTrack* utilization : tracks_.route(Metric::kUtilization, group)) {
    const TrafficFlow load = sum_for(utilization->selector);
    // With nothing serving, the ratio is infinite and so would be its mean. It counts as full.
    const double idle_or_full = load.offered > 0 ? 100 : 0;
    utilization->track.set(
        now, load.capacity > 0 ? 100 * load.offered / load.capacity : idle_or_full, change.cause);
  }
}

}  // namespace fleetsim::observe
