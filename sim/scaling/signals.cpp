#include "sim/scaling/signals.h"

namespace fleetsim::scaling {

SubscriberId Signals::subscribe(const Signal& signal) {
  // A group without policies should not pay for this at every change.
  if (subscribers_.empty()) {
    group_.changed.add_listener(*this);
    traffic_.set_listener(*this);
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
    if (!subscriber.reading) continue;
    Reading& reading = *subscriber.reading;
    const double rise = reading.slope * to_seconds(elapsed);
    const double value = reading.value + rise / 2;
    const double area = value * static_cast<double>(elapsed.count());
    subscriber.integral += area;
    subscriber.work_integral += area * serving_;
    subscriber.covered += elapsed;
    subscriber.summary.min = std::min(subscriber.summary.min, reading.lowest);
    subscriber.summary.max = std::max(subscriber.summary.max, reading.highest + rise);
    subscriber.summary.peak_work = std::max(subscriber.summary.peak_work, value * serving_);
    reading = {reading.value + rise, reading.lowest + rise, reading.highest + rise, reading.slope};
  }
}

void Signals::on_change() {
  collect();
  serving_ = group_.fleet.tally().serving;
  for (Subscriber& subscriber : subscribers_) subscriber.reading = reading_of(subscriber);
}

std::optional<Reading> Signals::reading_of(const Subscriber& subscriber) const {
  const fleet::Tally& tally = group_.fleet.tally();
  if (subscriber.signal->needs_instances && tally.serving == tally.serving_warming)
    return std::nullopt;
  if (subscriber.signal->kind == Signal::Kind::kSeries) return Reading{subscriber.cursor.value()};
  std::optional<Reading> reading = read_signal(*subscriber.signal, group_, traffic_);
  const double scale = subscriber.signal->scale;
  if (!reading || scale == 1) return reading;
  return Reading{reading->value * scale, reading->lowest * scale, reading->highest * scale,
                 reading->slope * scale};
}

bool Signals::has_news(SubscriberId id) const {
  if (!subscribers_[id].signal->is_sampled) return true;
  const Duration interval = group_.launch_configuration().metric_interval;
  const Timestamp moment = group_.world.scenario.start + group_.now();
  return interval == Duration{} || moment == round_down(moment, interval);
}

std::optional<PeriodSummary> Signals::take(SubscriberId id) {
  collect();
  Subscriber& subscriber = subscribers_[id];
  if (subscriber.covered == Duration{}) return std::nullopt;
  PeriodSummary summary = std::exchange(subscriber.summary, {});
  const auto covered = static_cast<double>(std::exchange(subscriber.covered, {}).count());
  summary.sum = subscriber.integral / static_cast<double>(kMinute.count());
  summary.mean = std::exchange(subscriber.integral, 0) / covered;
  summary.mean_work = std::exchange(subscriber.work_integral, 0) / covered;
  return summary;
}

}  // namespace fleetsim::scaling
