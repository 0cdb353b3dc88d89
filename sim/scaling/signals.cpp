#include "sim/scaling/signals.h"

namespace fleetsim::scaling {

SubscriberId Signals::subscribe(const Signal& signal) {
  // A group without policies should not pay for this at every change.
  if (subscribers_.empty()) {
    group_.changed.add_listener(*this);
    traffic_.watch_demand(*this);
  }
  const SubscriberId id = subscribers_.add({.signal = &signal});
  if (signal.series) {
    subscribers_[id].cursor = SeriesCursor(*signal.series, group_.random_key.of(signal.name));
    group_.world.scheduler.at<&Signals::step_series>(subscribers_[id].cursor.next_time(),
                                                     group_.turn(Phase::kSeries), this, id);
  }
  return id;
}

void Signals::step_series(SubscriberId id) {
  subscribers_[id].cursor.advance();
  on_change();
  group_.world.scheduler.at<&Signals::step_series>(subscribers_[id].cursor.next_time(),
                                                   group_.turn(Phase::kSeries), this, id);
}

void Signals::collect() {
  const Duration elapsed = group_.now() - collected_until_;
  if (elapsed == Duration{}) return;
  collected_until_ = group_.now();
  for (Subscriber& subscriber : subscribers_) {
    if (!subscriber.value) continue;
    const double value = *subscriber.value;
    const double area = value * static_cast<double>(elapsed.count());
    subscriber.integral += area;
    subscriber.work_integral += area * serving_;
    subscriber.covered += elapsed;
    subscriber.summary.min = std::min(subscriber.summary.min, value);
    subscriber.summary.max = std::max(subscriber.summary.max, value);
    subscriber.summary.peak_work = std::max(subscriber.summary.peak_work, value * serving_);
  }
}

void Signals::on_change() {
  collect();
  serving_ = group_.fleet.tally().serving;
  for (Subscriber& subscriber : subscribers_) subscriber.value = value_of(subscriber);
}

std::optional<double> Signals::value_of(const Subscriber& subscriber) const {
  const fleet::Tally& tally = group_.fleet.tally();
  if (subscriber.signal->needs_instances && tally.serving == tally.serving_warming)
    return std::nullopt;
  switch (subscriber.signal->kind) {
    case Signal::Kind::kCpu:
      return traffic_.cpu_percent();
    case Signal::Kind::kRequestsPerInstance:
      return traffic_.requests_per_instance();
    case Signal::Kind::kDemand:
      return traffic_.flow().offered;
    case Signal::Kind::kSeries:
      break;
  }
  return subscriber.cursor.value();
}

std::optional<PeriodSummary> Signals::take(SubscriberId id) {
  collect();
  Subscriber& subscriber = subscribers_[id];
  if (subscriber.covered == Duration{}) return std::nullopt;
  PeriodSummary summary = std::exchange(subscriber.summary, {});
  const auto covered = static_cast<double>(std::exchange(subscriber.covered, {}).count());
  summary.mean = std::exchange(subscriber.integral, 0) / covered;
  summary.mean_work = std::exchange(subscriber.work_integral, 0) / covered;
  return summary;
}

}  // namespace fleetsim::scaling
