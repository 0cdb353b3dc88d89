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

std::optional<LoadOwner> owner_named_by(const Selector& selector) {
  if (const auto& group = selector.labels[index_of(Label::kGroup)])
    return static_cast<GroupId>(*group);
  if (const auto& workload = selector.labels[index_of(Label::kWorkload)])
    return static_cast<WorkloadId>(*workload);
  return std::nullopt;
}

}  // namespace

LoadMetrics::LoadMetrics(const ScenarioSpec& scenario, Tracks& tracks) : tracks_(tracks) {
  for (const LoadOwner owner : scenario.load_owners())
    loads_.push_back({owner, 1 - scenario.load_of(owner).slo});
  tracks.whole(Metric::kAvailability).set(Time{}, 1, kNoEvent);
}

std::span<const LoadMetrics::Load> LoadMetrics::loads_for(const Selector& selector) const {
  const std::optional<LoadOwner> owner = owner_named_by(selector);
  return owner ? std::span<const Load>(std::ranges::equal_range(loads_, *owner, {}, &Load::owner))
               : loads_;
}

LoadMetrics::Rates LoadMetrics::rates_for(const Selector& selector) const {
  Rates sum;
  for (const Load& load : loads_for(selector)) {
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
  for (const Load& load : loads_for(selector)) {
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
  const Time now = tracks_.now();
  const TrafficFlow& flow = *change.flow;
  Load& load = *std::ranges::lower_bound(loads_, flow.owner, {}, &Load::owner);
  const bool is_first = std::exchange(load.flow, &flow) == nullptr;
  const Rates rates{flow.offered, flow.lost, flow.load, flow.capacity, flow.retries};
  const Work work{.cause = change.cause,
                  .harm = change.harm,
                  .has_rates = std::exchange(load.rates, rates) != rates,
                  // Most of the time nothing fails, and only the ratios' divisors change.
                  .has_failures = is_first || load.failures.slope != 0 ||
                                  flow.lost + flow.errors + flow.retries > 0 ||
                                  tracks_.whole(Metric::kErrorRate).line().value > 0,
                  .has_queues = flow.service_time != nullptr};
  const double failing = (flow.lost + flow.errors) * kPerSecond;
  const EventId cause = cause_after(load.failures, failing > load.failures.slope, change.harm);
  load.requests = {load.requests.at(now), flow.offered * kPerSecond, now};
  load.failures = {load.failures.at(now), failing, now, cause};
  update(work, flow.owner, Reach::kOwn);

  for_sums_ = {std::max(for_sums_.cause, work.cause), std::max(for_sums_.harm, work.harm),
               for_sums_.has_rates || work.has_rates, for_sums_.has_failures || work.has_failures,
               for_sums_.has_queues || work.has_queues};
  if (!change.is_followed) update(std::exchange(for_sums_, {}), flow.owner, Reach::kSums);
}

template <class Visit>
void LoadMetrics::for_each_track(Metric metric, LoadOwner owner, Reach reach, Visit visit) {
  for (SelectorTrack* each : tracks_.route(metric, owner)) {
    const bool is_own = each->selector.has(Label::kGroup) || each->selector.has(Label::kWorkload);
    if (is_own == (reach == Reach::kOwn)) visit(each->selector, each->track);
  }
}

void LoadMetrics::update(const Work& work, LoadOwner owner, Reach reach) {
  if (work.has_rates) update_rates(work, owner, reach);
  if (work.has_failures) update_failures(work, owner, reach);
  update_ratios(owner, reach);
  if (work.has_queues) update_queues(work, owner, reach);
}

void LoadMetrics::update_rates(const Work& work, LoadOwner owner, Reach reach) {
  const Time now = tracks_.now();
  const auto each = [&](Metric metric, auto move) {
    for_each_track(metric, owner, reach, [&](const Selector& selector, Track& track) {
      move(track, rates_for(selector));
    });
  };
  each(Metric::kDemand,
       [&](Track& track, const Rates& rates) { track.set(now, rates.offered, kNoEvent); });
  each(Metric::kRequests, [&](Track& track, const Rates& rates) {
    track.set_slope(now, rates.offered * kPerSecond, kNoEvent);
  });
  each(Metric::kUnserved,
       [&](Track& track, const Rates& rates) { set_rate(track, rates.lost, work.harm); });
  each(Metric::kRetries,
       [&](Track& track, const Rates& rates) { set_rate(track, rates.retries, work.harm); });
  each(Metric::kUtilization, [&](Track& track, const Rates& rates) {
    // With nothing serving, the ratio is infinite and so would be its mean. It counts as full.
    const double idle_or_full = rates.offered > 0 ? 100 : 0;
    track.set(now, rates.capacity > 0 ? 100 * rates.load / rates.capacity : idle_or_full,
              work.cause);
  });
}

void LoadMetrics::update_failures(const Work& work, LoadOwner owner, Reach reach) {
  for_each_track(Metric::kErrors, owner, reach, [&](const Selector& selector, Track& track) {
    set_rate(track, figures_for(selector).errors(), work.harm);
  });
  for_each_track(Metric::kErrorRate, owner, reach, [&](const Selector& selector, Track& track) {
    set_level(track, figures_for(selector).error_rate().value_or(0), work.harm);
  });
}

void LoadMetrics::update_ratios(LoadOwner owner, Reach reach) {
  const Time now = tracks_.now();
  for (const Metric metric : {Metric::kAvailability, Metric::kErrorBudgetUsed}) {
    const bool is_budget = metric == Metric::kErrorBudgetUsed;
    for_each_track(metric, owner, reach, [&](const Selector& selector, Track& track) {
      Line part{.since = now};
      Line whole{.since = now};
      for (const Load& each : loads_for(selector)) {
        add_line(whole, each.requests, is_budget ? each.share_allowed_to_fail : 1);
        if (!is_budget) add_line(part, each.requests, 1);
        add_line(part, each.failures, is_budget ? 1 : -1);
        part.cause = std::max(part.cause, each.failures.cause);
      }
      track.set_ratio(now, part, whole, is_budget ? 0 : 1, part.cause);
    });
  }
}

void LoadMetrics::update_queues(const Work& work, LoadOwner owner, Reach reach) {
  for_each_track(Metric::kBacklog, owner, reach, [&](const Selector& selector, Track& track) {
    set_level(track, figures_for(selector).backlog(), work.harm);
  });
  for_each_track(Metric::kLatency, owner, reach, [&](const Selector& selector, Track& track) {
    set_level(track, figures_for(selector).latency().value_or(0), work.harm);
  });
  for_each_track(Metric::kSlowRequests, owner, reach, [&](const Selector& selector, Track& track) {
    if (const std::optional<double> seconds = selector.threshold())
      set_rate(track, figures_for(selector).slower_than(*seconds), work.harm);
  });
}

}  // namespace fleetsim::observe
