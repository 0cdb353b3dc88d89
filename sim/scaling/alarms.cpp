#include "sim/scaling/alarms.h"

#include <algorithm>

namespace fleetsim {

Alarms::Alarms(GroupState& group, Signals& signals, Rules& rules)
    : group_(group), signals_(signals), rules_(rules) {
  for (const Alarm& alarm : group.spec.alarms) {
    if (!alarm.enabled) continue;
    Watch watch{.alarm = &alarm, .first_probe = probes_.size(), .fastest_probe = probes_.size()};
    for (const AlarmCondition& condition : alarm.conditions) {
      const std::size_t probe = add_probe(condition.signal, condition.period, condition.statistic);
      if (condition.period < probes_[watch.fastest_probe].period) watch.fastest_probe = probe;
    }
    watches_.push_back(watch);
  }
  for (const RuleId id : group.spec.rules.ids()) {
    const Rule& rule = group.spec.rules[id];
    if (rule.type != RuleType::kTargetTracking) continue;
    trackers_.push_back({id, add_probe(rule.signal, rule.period, Statistic::kAverage)});
  }
  schedule();
}

std::size_t Alarms::add_probe(const Signal& signal, Duration period, Statistic statistic) {
  const Timestamp start = group_.world.scenario.start;
  probes_.push_back({.tap = signals_.tap(signal),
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
    const std::optional<Reading> reading = signals_.take(probe.tap);
    reports_.push_back(
        {now + group_.assume.time(Assumption::kMetricDelay), index,
         reading ? std::optional(reading->statistic(probe.statistic)) : std::nullopt});
  }
  for (; !reports_.empty() && reports_.front().due == now; reports_.pop_front()) {
    Probe& probe = probes_[reports_.front().probe];
    probe.latest = reports_.front().value;
    probe.is_fresh = true;
  }
  for (Watch& watch : watches_) {
    if (probes_[watch.fastest_probe].is_fresh) judge(watch);
  }
  track();
  schedule();
}

bool Alarms::may_act() const {
  return group_.enabled && !group_.gave_up && !group_.is_suspended(Process::kAlarmNotification);
}

bool Alarms::is_breached(const Watch& watch) const {
  std::size_t breached = 0;
  std::size_t probe = watch.first_probe;
  for (const AlarmCondition& condition : watch.alarm->conditions) {
    const std::optional<double>& value = probes_[probe++].latest;
    if (value && holds(*value, condition.comparison, condition.threshold)) ++breached;
  }
  return watch.alarm->needs_all ? breached == watch.alarm->conditions.size() : breached > 0;
}

void Alarms::judge(Watch& watch) {
  const Alarm& alarm = *watch.alarm;
  watch.breaches = is_breached(watch) ? watch.breaches + 1 : 0;
  if (watch.breaches < alarm.evaluation_count || !may_act()) return;
  if (alarm.effective && !alarm.effective->contains(group_.world.scenario.start + group_.now())) {
    return;
  }
  // A step rule measures its breach on the first condition.
  const AlarmCondition& first = alarm.conditions.front();
  const double value = probes_[watch.first_probe].latest.value_or(first.threshold);
  const Trigger trigger{true, value - first.threshold, points_up(first.comparison)};
  for (const RuleId id : alarm.rules) {
    const Rule& rule = group_.spec.rules[id];
    const std::optional<int> goal = rules_.goal_of(rule, trigger);
    if (!goal) continue;
    const auto index = static_cast<std::uint32_t>(&alarm - group_.spec.alarms.data());
    const PolicyFired fired{group_.id, PolicyFired::Kind::kAlarm, index, value};
    rules_.apply(rule, *goal, true, group_.world.journal.record(fired, kNoEvent));
  }
}

void Alarms::count(Tracker& tracker) const {
  const Rule& rule = group_.spec.rules[tracker.rule];
  const std::optional<double>& value = probes_[tracker.probe].latest;
  const bool high = value && holds(*value, Comparison::kAbove, rule.target);
  const bool low = value && !high && rule.scales_in &&
                   holds(*value, Comparison::kBelow,
                         rule.target * group_.assume.number(Assumption::kScaleInRatio));
  tracker.high = high ? tracker.high + 1 : 0;
  tracker.low = low ? tracker.low + 1 : 0;
}

int Alarms::change_for(const Tracker& tracker) const {
  const Tally& tally = group_.fleet.tally();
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

  // Any rule may scale out. A scale-in needs all that allow one, and takes the smallest.
  const Tracker* gentlest = nullptr;
  bool all_low = true;
  for (const Tracker& tracker : trackers_) {
    const Rule& rule = group_.spec.rules[tracker.rule];
    if (tracker.high >= rule.scale_out_count) {
      if (probes_[tracker.probe].is_fresh) act_on(tracker);
      all_low = false;
    } else if (tracker.low >= rule.scale_in_count) {
      if (gentlest == nullptr || change_for(tracker) > change_for(*gentlest)) gentlest = &tracker;
    } else if (rule.scales_in) {
      all_low = false;
    }
  }
  if (all_low && gentlest != nullptr) act_on(*gentlest);
}

void Alarms::act_on(const Tracker& tracker) {
  const std::optional<int> goal = rules_.goal_past_warmup(change_for(tracker));
  if (!goal) return;
  const PolicyFired fired{group_.id, PolicyFired::Kind::kRule,
                          static_cast<std::uint32_t>(tracker.rule),
                          present(probes_[tracker.probe].latest)};
  rules_.apply(group_.spec.rules[tracker.rule], *goal, true,
               group_.world.journal.record(fired, kNoEvent));
}

}  // namespace fleetsim
