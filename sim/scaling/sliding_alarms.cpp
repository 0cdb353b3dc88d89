#include "sim/scaling/sliding_alarms.h"

#include <algorithm>
#include <utility>

namespace fleetsim::scaling {

AlarmStatus judge_periods(std::span<const Datapoint> periods, int evaluated,
                          const SlidingRule& rule, AlarmStatus before) {
  int real = 0;
  int breaches = 0;
  int oldest_breach = 0;
  int age = 0;
  for (const Datapoint point : periods) {
    ++age;
    if (point == Datapoint::kMissing) continue;
    if (point == Datapoint::kBreaching) {
      ++breaches;
      oldest_breach = age;
    }
    if (++real == evaluated) break;
  }
  const bool has_good = real > breaches;
  if (rule.missing_data == MissingData::kBreaching) breaches += evaluated - real;
  if (breaches >= rule.breaches) return AlarmStatus::kAlarm;
  if (has_good || rule.missing_data == MissingData::kNotBreaching) return AlarmStatus::kOk;
  if (rule.missing_data == MissingData::kIgnore) return before;
  if (real == 0) return AlarmStatus::kInsufficientData;
  return oldest_breach >= rule.breaches ? AlarmStatus::kAlarm : before;
}

SlidingAlarms::SlidingAlarms(fleet::Group& group, Signals& signals, ScalingTarget& target)
    : group_(group), signals_(signals), target_(target), states_(group.spec.alarms.size()) {
  constexpr Duration kQuickStep = 10 * kSecond;
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Alarm& alarm = group.spec.alarms[index];
    if (!alarm.sliding) continue;
    const AlarmCondition& condition = alarm.conditions.front();
    states_[index].subscriber = signals.subscribe(condition.signal);
    states_[index].step = condition.period < kMinute ? kQuickStep : kMinute;
    plan(index);
  }
}

void SlidingAlarms::plan(std::size_t index) {
  const Timestamp start = group_.world.scenario.start;
  const Duration step = states_[index].step;
  group_.world.scheduler.at<&SlidingAlarms::measure>(
      round_down(start + group_.now(), step) + step - start, group_.turn(Phase::kAlarm), this,
      index);
}

void SlidingAlarms::measure(std::size_t index) {
  State& state = states_[index];
  state.history.push_front(signals_.has_news(state.subscriber) ? signals_.take(state.subscriber)
                                                               : std::nullopt);
  const Verdict verdict = judge(state, group_.spec.alarms[index]);
  const bool is_news = std::exchange(state.judged, verdict.status) != verdict.status;
  if (is_news || verdict.status == AlarmStatus::kAlarm) {
    state.verdicts.push_back(verdict);
    group_.world.scheduler.at<&SlidingAlarms::deliver>(
        group_.now() + group_.assume.time(Assumption::kMetricDelay), group_.turn(Phase::kAlarm),
        this, index);
  }
  plan(index);
}

std::optional<double> SlidingAlarms::value_of(const State& state, const AlarmCondition& condition,
                                              std::size_t first, std::size_t steps) {
  PeriodSummary whole;

  int count = 0;
  for (std::size_t step = first; step < first + steps; ++step) {
    const std::optional<PeriodSummary>& part = state.history[step];
    if (!part) continue;
    whole.mean += part->mean;
    whole.min = std::min(whole.min, part->min);
    whole.max = std::max(whole.max, part->max);
    whole.sum += part->sum;
    ++count;
  }
  if (count == 0) return std::nullopt;
  whole.mean /= count;

  return whole.statistic(condition.statistic);
}

SlidingAlarms::Verdict SlidingAlarms::judge(State& state, const Alarm& alarm) {
  const AlarmCondition& condition = alarm.conditions.front();
  const auto steps = index_of(condition.period / state.step);
  std::size_t wanted = index_of(alarm.evaluation_count);
  std::optional<double> newest;
  periods_.clear();
  for (bool looks_back = false; periods_.size() < wanted;) {
    const std::size_t first = periods_.size() * steps;
    // A group starts settled, so what came before time 0 was in order.
    if (first + steps > state.history.size()) {
      periods_.push_back(Datapoint::kGood);
      continue;
    }
    const std::optional<double> value = value_of(state, condition, first, steps);
    if (!newest) newest = value;
    if (value) {
      periods_.push_back(holds(*value, condition.comparison, condition.threshold)
                             ? Datapoint::kBreaching
                             : Datapoint::kGood);
      continue;
    }
    periods_.push_back(Datapoint::kMissing);
    if (!std::exchange(looks_back, true))
      wanted += index_of(group_.assume.integer(Assumption::kAlarmLookback));
  }
  const auto most = index_of(alarm.evaluation_count) +
                    index_of(group_.world.scenario.assumptions[Assumption::kAlarmLookback]);
  if (state.history.size() > most * steps) state.history.pop_back();
  return {judge_periods(periods_, alarm.evaluation_count, present(alarm.sliding), state.judged),
          newest};
}

void SlidingAlarms::deliver(std::size_t index) {
  State& state = states_[index];
  const Alarm& alarm = group_.spec.alarms[index];
  const AlarmCondition& condition = alarm.conditions.front();
  const Verdict verdict = state.verdicts.front();
  state.verdicts.pop_front();
  const double value = verdict.value.value_or(condition.threshold);
  const PolicyFired fired{group_.id, PolicyFired::Kind::kAlarm, static_cast<std::uint32_t>(index),
                          value};
  if (std::exchange(state.status, verdict.status) != verdict.status) {
    state.acted_at = -kNever;
    state.held = {};
    // One that runs a rule is logged when that acts.
    if (verdict.status == AlarmStatus::kAlarm && !alarm.enabled)
      state.firing = group_.world.journal.record(fired, kNoEvent);
    group_.changed.raise();
  }
  if (state.status != AlarmStatus::kAlarm || !alarm.enabled ||
      group_.now() < state.acted_at + kMinute)
    return;
  state.acted_at = group_.now();
  state.held = {};
  if (alarm_blocker(group_) != fleet::Blocker::kNone) return;
  for (const RuleId id : alarm.rules) {
    const fleet::Wait held =
        target_.run_rule(group_.spec.rules[id],
                         {value - condition.threshold, points_up(condition.comparison)}, fired);
    if (held.blocker != fleet::Blocker::kNone) state.held = held;
  }
}

std::optional<fleet::Wait> SlidingAlarms::held_scale_out() const {
  for (const State& state : states_) {
    if (state.held.blocker != fleet::Blocker::kNone) return state.held;
  }
  return std::nullopt;
}

}  // namespace fleetsim::scaling
