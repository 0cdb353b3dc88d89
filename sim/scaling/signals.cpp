#include "sim/scaling/signals.h"

namespace fleetsim {

Signals::Signals(GroupState& group) : group_(group), is_idle_(!group.spec.load) {
  if (!group.spec.load) return;
  demand_ = SeriesCursor(*group.spec.load->demand, group.random_key.of("demand"));
  group.world.scheduler.at<&Signals::step_demand>(demand_.next_time(), group.turn(Phase::kSeries),
                                                  this);
}

TapId Signals::tap(const Signal& signal) {
  is_idle_ = false;
  const TapId id = taps_.add({.signal = &signal});
  if (signal.series) {
    taps_[id].cursor = SeriesCursor(*signal.series, group_.random_key.of(signal.name));
    group_.world.scheduler.at<&Signals::step_series>(taps_[id].cursor.next_time(),
                                                     group_.turn(Phase::kSeries), this, id);
  }
  return id;
}

void Signals::step_demand() {
  demand_.advance();
  update();
  group_.world.scheduler.at<&Signals::step_demand>(demand_.next_time(), group_.turn(Phase::kSeries),
                                                   this);
}

void Signals::step_series(TapId id) {
  taps_[id].cursor.advance();
  update();
  group_.world.scheduler.at<&Signals::step_series>(taps_[id].cursor.next_time(),
                                                   group_.turn(Phase::kSeries), this, id);
}

void Signals::collect() {
  const Duration elapsed = group_.now() - collected_until_;
  if (elapsed == Duration{}) return;
  collected_until_ = group_.now();
  for (Tap& tap : taps_) {
    if (!tap.value) continue;
    const double value = *tap.value;
    const double area = value * static_cast<double>(elapsed.count());
    tap.integral += area;
    tap.work_integral += area * serving_;
    tap.covered += elapsed;
    tap.reading.min = std::min(tap.reading.min, value);
    tap.reading.max = std::max(tap.reading.max, value);
    tap.reading.peak_work = std::max(tap.reading.peak_work, value * serving_);
  }
}

void Signals::update() {
  collect();
  const Tally& tally = group_.fleet.tally();
  serving_ = tally.serving;
  if (const std::optional<LoadSpec>& load = group_.spec.load) {
    // With no instance left, the sum of fractional vCPUs may be rounding noise instead of 0.
    const bool serves = tally.serving_instances > 0 && group_.settings.takes_traffic();
    capacity_ =
        serves ? load->per_vcpu * tally.serving_vcpus + load->per_instance * tally.serving_instances
               : 0;
    group_.world.journal.meter().set_load(group_.id, demand_.value(), capacity_);
  }
  for (Tap& tap : taps_) tap.value = value_of(tap);
}

std::optional<double> Signals::value_of(const Tap& tap) const {
  const Tally& tally = group_.fleet.tally();
  if (tap.signal->needs_instances && tally.serving == tally.serving_warming) return std::nullopt;
  if (tap.signal->kind == Signal::Kind::kSeries) return tap.cursor.value();
  if (tap.signal->kind == Signal::Kind::kDemand) return demand_.value();
  if (capacity_ == 0) return 0;  // No traffic reaches the instances.
  if (tap.signal->kind == Signal::Kind::kCpu) {
    return std::min(100.0, 100 * demand_.value() / capacity_);
  }
  return demand_.value() / tally.serving_instances;
}

std::optional<Reading> Signals::take(TapId id) {
  collect();
  Tap& tap = taps_[id];
  if (tap.covered == Duration{}) return std::nullopt;
  Reading reading = std::exchange(tap.reading, {});
  const auto covered = static_cast<double>(std::exchange(tap.covered, {}).count());
  reading.mean = std::exchange(tap.integral, 0) / covered;
  reading.mean_work = std::exchange(tap.work_integral, 0) / covered;
  return reading;
}

}  // namespace fleetsim
