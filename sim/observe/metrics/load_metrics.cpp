#include "sim/observe/metrics/load_metrics.h"

namespace fleetsim::observe {
namespace {

void add_line(Line& sum, const Line& line, double factor) {
  sum.value += factor * line.at(sum.since);
  sum.slope += factor * line.slope;
}

/// The event to blame for a figure that has got worse is the one that did the harm. When it gets
/// better, what began the trouble is still the thing to explain.
EventId cause_after(const Line& line, bool is_worse, EventId harm) {
  return is_worse ? harm : line.cause;
}

}  // namespace

LoadMetrics::LoadMetrics(const ScenarioSpec& scenario, Tracks& tracks) : tracks_(tracks) {
  for (const LoadOwner owner : scenario.load_owners())
    loads_.push_back({owner, 1 - scenario.load_of(owner).slo});
  tracks.whole(Metric::kAvailability).set(Time{}, 1, kNoEvent);
}

LoadMetrics::Rates LoadMetrics::rates_for(const Selector& selector) const {
  Rates sum;
  for (const Load& load : loads_) {
    if (!selector.admits(load.owner)) continue;
    sum.offered += load.rates.offered;
    sum.lost += load.rates.lost;
    sum.load += load.rates.load;
    sum.capacity += load.rates.capacity;
    sum.retries += load.rates.retries;
  }
  return sum;
}

FlowFigures LoadMetrics::figures_for(const Selector& selector) const {
  FlowFigures figures(selector);
  for (const Load& load : loads_) {
    if (load.flow != nullptr && selector.admits(load.owner)) figures.add(*load.flow);
  }
  return figures;
}

void LoadMetrics::set_level(Track& track, double value, EventId harm) {
  const Line& line = track.line();
  if (value != line.value)
    track.set(tracks_.now(), value, cause_after(line, value > line.value, harm));
}

void LoadMetrics::set_rate(Track& track, double rate, EventId harm) {
  const double slope = rate * kPerSecond;
  const Line& line = track.line();
  if (slope != line.slope)
    track.set_slope(tracks_.now(), slope, cause_after(line, slope > line.slope, harm));
}

void LoadMetrics::take(const TrafficChanged& change) {
  const TrafficFlow& flow = *change.flow;
  Load& load = *std::ranges::lower_bound(loads_, flow.owner, {}, &Load::owner);
  const bool is_first = std::exchange(load.flow, &flow) == nullptr;
  const Rates rates{flow.offered, flow.lost, flow.load, flow.capacity, flow.retries};
  if (std::exchange(load.rates, rates) != rates) update_rates(change);
  // Most of the time nothing fails, and only the ratios' divisors change.
  if (is_first || load.failures.slope != 0 || flow.lost + flow.errors + flow.retries > 0 ||
      tracks_.whole(Metric::kErrorRate).line().value > 0) {
    update_failures(change);
  }
  update_ratios(load, change);
  if (flow.service_time != nullptr) update_queues(change);
}

void LoadMetrics::update_rates(const TrafficChanged& change) {
  const LoadOwner owner = change.flow->owner;
  const Time now = tracks_.now();
  for (SelectorTrack* demand : tracks_.route(Metric::kDemand, owner))
    demand->track.set(now, rates_for(demand->selector).offered, kNoEvent);
  for (SelectorTrack* requests : tracks_.route(Metric::kRequests, owner))
    requests->track.set_slope(now, rates_for(requests->selector).offered * kPerSecond, kNoEvent);
  for (SelectorTrack* unserved : tracks_.route(Metric::kUnserved, owner))
    set_rate(unserved->track, rates_for(unserved->selector).lost, change.harm);
  for (SelectorTrack* retries : tracks_.route(Metric::kRetries, owner))
    set_rate(retries->track, rates_for(retries->selector).retries, change.harm);
  for (SelectorTrack* utilization : tracks_.route(Metric::kUtilization, owner)) {
    const Rates rates = rates_for(utilization->selector);
    // With nothing serving, the ratio is infinite and so would be its mean. It counts as full.
    const double idle_or_full = rates.offered > 0 ? 100 : 0;
    utilization->track.set(
        now, rates.capacity > 0 ? 100 * rates.load / rates.capacity : idle_or_full, change.cause);
  }
}

void LoadMetrics::update_failures(const TrafficChanged& change) {
  const LoadOwner owner = change.flow->owner;
  for (SelectorTrack* errors : tracks_.route(Metric::kErrors, owner))
    set_rate(errors->track, figures_for(errors->selector).errors(), change.harm);
  for (SelectorTrack* rate : tracks_.route(Metric::kErrorRate, owner))
    set_level(rate->track, figures_for(rate->selector).error_rate().value_or(0), change.harm);
}

void LoadMetrics::update_ratios(Load& load, const TrafficChanged& change) {
  const Time now = tracks_.now();
  const TrafficFlow& flow = *change.flow;
  const double failing = (flow.lost + flow.errors) * kPerSecond;
  const EventId cause = cause_after(load.failures, failing > load.failures.slope, change.harm);
  load.requests = {load.requests.at(now), flow.offered * kPerSecond, now};
  load.failures = {load.failures.at(now), failing, now, cause};

  for (const Metric metric : {Metric::kAvailability, Metric::kErrorBudgetUsed}) {
    const bool is_budget = metric == Metric::kErrorBudgetUsed;
    for (SelectorTrack* ratio : tracks_.route(metric, flow.owner)) {
      Line part{.since = now};
      Line whole{.since = now};
      for (const Load& each : loads_) {
        if (!ratio->selector.admits(each.owner)) continue;
        add_line(whole, each.requests, is_budget ? each.share_allowed_to_fail : 1);
        if (!is_budget) add_line(part, each.requests, 1);
        add_line(part, each.failures, is_budget ? 1 : -1);
        part.cause = std::max(part.cause, each.failures.cause);
      }
      ratio->track.set_ratio(now, part, whole, is_budget ? 0 : 1, part.cause);
    }
  }
}

void LoadMetrics::update_queues(const TrafficChanged& change) {
  const LoadOwner owner = change.flow->owner;
  for (SelectorTrack* backlog : tracks_.route(Metric::kBacklog, owner))
    set_level(backlog->track, figures_for(backlog->selector).backlog(), change.harm);
  for (SelectorTrack* latency : tracks_.route(Metric::kLatency, owner))
    set_level(latency->track, figures_for(latency->selector).latency().value_or(0), change.harm);
  for (SelectorTrack* slow : tracks_.route(Metric::kSlowRequests, owner)) {
    if (const std::optional<double> seconds = slow->selector.threshold())
      set_rate(slow->track, figures_for(slow->selector).slower_than(*seconds), change.harm);
  }
}

}  // namespace fleetsim::observe
