#include "sim/scaling/predictor.h"

namespace fleetsim::scaling {

Predictor::Predictor(fleet::Group& group, Signals& signals, ScalingTarget& target, RuleId rule)
    : group_(group),
      signals_(signals),
      target_(target),
      id_(rule),
      rule_(group.spec.rules[rule]),
      next_hour_(round_down(group.world.scenario.start, kHour) - group.world.scenario.start) {
  Scheduler& scheduler = group.world.scheduler;
  if (rule_.prediction.forecast) {
    forecast_ = SeriesCursor(*rule_.prediction.forecast, group.random_key.of("forecast"));
  } else {
    subscriber_ = signals.subscribe(rule_.signal);
    scheduler.at<&Predictor::remember_hour>(next_hour_ + kHour, group.turn(Phase::kSeries), this);
  }
  scheduler.at<&Predictor::prepare_hour>(Time{}, group.turn(Phase::kSchedule), this);
}

std::size_t Predictor::hour_of_day(Time time) const {
  const Timestamp moment = group_.world.scenario.start + time;
  return index_of((moment - round_down(moment, kDay)) / kHour);
}

int Predictor::need_of(const PeriodSummary& hour) const {
  const bool by_peak = group_.assume.is(Assumption::kDayBeforeForecast, DayBeforeForecast::kPeak);
  return round_up_whole((by_peak ? hour.peak_work : hour.mean_work) / rule_.target);
}

void Predictor::remember_hour() {
  const std::optional<PeriodSummary> summary = signals_.take(subscriber_);
  yesterday_[hour_of_day(group_.now() - kHour)] =
      summary ? std::optional(need_of(*summary)) : std::nullopt;
  group_.world.scheduler.at<&Predictor::remember_hour>(group_.now() + kHour,
                                                       group_.turn(Phase::kSeries), this);
}

std::optional<int> Predictor::forecast_for(Time hour) {
  if (!rule_.prediction.forecast) return yesterday_[hour_of_day(hour)];
  while (forecast_.next_time() <= hour) forecast_.advance();
  double peak = forecast_.value();
  while (forecast_.next_time() < hour + kHour) {
    forecast_.advance();
    peak = std::max(peak, forecast_.value());
  }
  return round_up_whole(peak);
}

void Predictor::prepare_hour() {
  const std::optional<int> forecast = forecast_for(next_hour_);
  next_hour_ += kHour;
  group_.world.scheduler.at<&Predictor::prepare_hour>(
      std::max(group_.now(), next_hour_ - rule_.prediction.lead), group_.turn(Phase::kSchedule),
      this);
  if (!forecast) return;
  target_.follow_forecast(rule_.prediction, {group_.id, PolicyFired::Kind::kRule,
                                             static_cast<std::uint32_t>(id_), 1.0 * *forecast});
}

}  // namespace fleetsim::scaling
