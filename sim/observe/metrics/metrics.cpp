#include "sim/observe/metrics/metrics.h"

namespace fleetsim::observe {
namespace {

template <class Part, class Report>
void offer(Part& part, const Report& report) {
  if constexpr (requires { part.take(report); }) {
    static_assert(kIsMeasured<Report> || std::is_constructible_v<Measurement, Report>,
                  "an event that has a `take` must be listed in kIsMeasured");
    part.take(report);
  }
}

}  // namespace

Metrics::Metrics(const ScenarioSpec& scenario, const Scheduler& clock)
    : tracks_(scenario, clock),
      sizes_(scenario, tracks_),
      refreshes_(scenario, tracks_),
      instances_(scenario, tracks_, sizes_, refreshes_),
      load_(scenario, tracks_),
      jobs_(scenario, tracks_),
      pods_(scenario, tracks_) {}

const Track& Metrics::track(const Selector& selector) {
  if (is_detail(selector.metric)) tracks_.keep_details();
  const Track* found = tracks_.find(selector);
  return found != nullptr ? *found : tracks_.add(selector);
}

Stats Metrics::finish(Metric metric, Time end) {
  constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
  if (is_detail(metric) && !tracks_.keeps_details())
    return {kUnknown, kUnknown, kUnknown, kUnknown};
  return tracks_.whole(metric).finish(end);
}

template <class Report>
void Metrics::hand_out(const Report& report) {
  offer(instances_, report);
  offer(sizes_, report);
  offer(refreshes_, report);
  offer(load_, report);
  offer(jobs_, report);
  offer(pods_, report);
}

void Metrics::measure(const InstanceChanged& change, EventId event) {
  tracks_.set_cause(event);
  hand_out(change);
}

void Metrics::measure(const SpotReclaimed& reclaim, EventId event) {
  tracks_.set_cause(event);
  hand_out(reclaim);
}

void Metrics::measure(const EventBody& body, EventId event) {
  // Of the cluster's events only an eviction moves a metric, so no other may be blamed for one.
  const auto* happening = std::get_if<ClusterEvent>(&body);
  if (happening != nullptr && happening->kind != ClusterEvent::Kind::kPodsEvicted) return;
  tracks_.set_cause(event);
  std::visit([this](const auto& each) { this->hand_out(each); }, body);
}

void Metrics::update(const Measurement& measurement) {
  std::visit([this](const auto& each) { this->hand_out(each); }, measurement);
}

void Metrics::add(Metric metric, ProfileId profile, double amount) {
  if (metric == Metric::kCost) {
    instances_.add_cost(profile, amount);
    return;
  }
  check(is_about_instances(metric), "a metric was moved for instances, and is not about them");
  tracks_.step(profile, metric, amount);
}

void Metrics::add(Metric metric, GroupId group, double amount) {
  check(!is_about_instances(metric) && !is_about_pods(metric),
        "a metric was moved for a group, and is not about one");
  tracks_.step(group, metric, amount);
}

void Metrics::change_cost_rate(ProfileId profile, Rate change) {
  instances_.change_cost_rate(profile, change);
}

}  // namespace fleetsim::observe
