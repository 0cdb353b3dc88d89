#include "sim/scaling/alarms.h"

#include <algorithm>

#include "sim/scaling/adjustments.h"

namespace fleetsim::scaling {

using fleet::Blocker;

Alarms::Alarms(fleet::Group& group, Signals& signals, ScalingTarget& target)
    : group_(group), signals_(signals), target_(target) {
  for (const Alarm& alarm : group.spec.alarms) {
    if (!alarm.enabled || alarm.sliding) continue;
    AlarmState state{
        .alarm = &alarm, .first_probe = probes_.size(), .fastest_probe = probes_.size()};
    for (const AlarmCondition& condition : alarm.conditions) {
      const std::size_t probe = add_probe(condition.signal, condition.period, condition.statistic);
      if (condition.period < probes_[state.fastest_probe].period) state.fastest_probe = probe;
    }
    alarms_.push_back(state);
  }
  for (const RuleId id : group.spec.rules.ids()) {
    const Rule& rule = group.spec.rules[id];
    if (rule.type != RuleType::kTargetTracking || !rule.enabled) continue;
    trackers_.push_back({id, add_probe(rule.signal, rule.period, Statistic::kAverage)});
  }
  schedule();
}

std::size_t Alarms::add_probe(const Signal& signal, Duration period, Statistic statistic) {
  const Timestamp start = group_.world.scenario.start;
  probes_.push_back({.subscriber = signals_.subscribe(signal),
                     .period = period,
                     .statistic = statistic,
                     .period_end = round_down(start, period) + period - start});
  return probes_.size() - 1;
}

void Alarms::schedule() {
  Time next = reports_.empty() ? kNever : reports_.front().due;
  for (const Probe& probe : probes_) next = std::min(next, probe.period_end);
  group_.world.scheduler.at<&Alarms::tick>(next, group_.turn(Phase::kAlarm), this);
}

void Alarms::tick() {
  const Time now = group_.now();
  for (std::size_t index = 0; index < probes_.size(); ++index) {
    Probe& probe = probes_[index];
    probe.is_fresh = false;
    if (probe.period_end != now) continue;
    probe.period_end += probe.period;
    if (signals_.has_news(probe.subscriber)) {
      const std::optional<PeriodSummary> summary = signals_.take(probe.subscriber);
      probe.measured = summary ? std::optional(summary->statistic(probe.statistic)) : std::nullopt;
    } else if (group_.assume.is(Assumption::kSparseMetric, SparseMetric::kGaps)) {
      continue;
    }
    reports_.push_back({now + group_.assume.time(Assumption::kMetricDelay), index, probe.measured});
  }
  for (; !reports_.empty() && reports_.front().due == now; reports_.pop_front()) {
    Probe& probe = probes_[reports_.front().probe];
    probe.latest = reports_.front().value;
    probe.is_fresh = true;
  }
  for (AlarmState& state : alarms_) {
    if (probes_[state.fastest_probe].is_fresh) evaluate(state);
  }
  track();
  schedule();
}

std::optional<fleet::Wait> Alarms::held_scale_out() const {
  for (const AlarmState& state : alarms_) {
    if (state.held.blocker != Blocker::kNone) return state.held;
  }
  for (const Tracker& tracker : trackers_) {
    if (tracker.held.blocker != Blocker::kNone) return tracker.held;
  }
  return std::nullopt;
}

bool Alarms::is_breached(const AlarmState& state) const {
  std::size_t breached = 0;
  std::size_t probe = state.first_probe;
  for (const AlarmCondition& condition : state.alarm->conditions) {
    const std::optional<double>& value = probes_[probe++].latest;
    if (value && holds(*value, condition.comparison, condition.threshold)) ++breached;
  }
  return state.alarm->needs_all ? breached == state.alarm->conditions.size() : breached > 0;
}

void Alarms::evaluate(AlarmState& state) {
  const Alarm& alarm = *state.alarm;
  state.held.blocker = Blocker::kNone;
  state.breaches = is_breached(state) ? state.breaches + 1 : 0;
  if (state.breaches < alarm.evaluation_count || !may_act()) return;
  if (alarm.effective && !alarm.effective->contains(group_.world.scenario.start + group_.now())) {
    return;
  }
  // A step rule measures its breach on the first condition.
  const AlarmCondition& first = alarm.conditions.front();
  const double value = probes_[state.first_probe].latest.value_or(first.threshold);
  const Breach breach{value - first.threshold, points_up(first.comparison)};
  const auto index = static_cast<std::uint32_t>(&alarm - group_.spec.alarms.data());
  const PolicyFired fired{group_.id, PolicyFired::Kind::kAlarm, index, value};
  for (const RuleId id : alarm.rules) {
    const fleet::Wait held = target_.run_rule(group_.spec.rules[id], breach, fired);
    if (held.blocker != Blocker::kNone) state.held = held;
  }
}

void Alarms::count(Tracker& tracker) const {
  const Rule& rule = group_.spec.rules[tracker.rule];
  const std::optional<double>& value = probes_[tracker.probe].latest;
  const bool high = value && holds(*value, Comparison::kAbove, rule.target);
  const bool low = value && !high && rule.scales_in &&
                   holds(*value, Comparison::kBelow,
                         rule.target * group_.assume.number(Assumption::kScaleInRatio));
  tracker.held.blocker = Blocker::kNone;
  tracker.high = high ? tracker.high + 1 : 0;
  tracker.low = low ? tracker.low + 1 : 0;
}

int Alarms::change_for(const Tracker& tracker) const {
  const fleet::Tally& tally = group_.fleet.tally();
  return tracking_change(group_.spec.rules[tracker.rule], tally.serving - tally.serving_warming,
                         present(probes_[tracker.probe].latest));
}

void Alarms::track() {
  bool any_fresh = false;
  for (Tracker& tracker : trackers_) {
    if (!probes_[tracker.probe].is_fresh) continue;
    any_fresh = true;
    count(tracker);
  }
  if (!any_fresh || !may_act()) return;

  // Any one rule may scale out. A scale-in needs every rule that allows scale-ins to want one, and
  // takes the smallest.
  Tracker* smallest = nullptr;
  bool all_low = true;
  for (Tracker& tracker : trackers_) {
    const Rule& rule = group_.spec.rules[tracker.rule];
    if (tracker.high >= rule.scale_out_count) {
      if (probes_[tracker.probe].is_fresh) act_on(tracker);
      all_low = false;
    } else if (tracker.low >= rule.scale_in_count) {
      if (smallest == nullptr || change_for(tracker) > change_for(*smallest)) smallest = &tracker;
    } else if (rule.scales_in) {
      all_low = false;
    }
  }
  if (all_low && smallest != nullptr) act_on(*smallest);
}

void Alarms::act_on(Tracker& tracker) {
  const PolicyFired fired{group_.id, PolicyFired::Kind::kRule,
                          static_cast<std::uint32_t>(tracker.rule),
                          present(probes_[tracker.probe].latest)};
  tracker.held = target_.track_target(group_.spec.rules[tracker.rule], change_for(tracker), fired);
}

}  // namespace fleetsim::scaling
