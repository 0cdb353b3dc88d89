#include "sim/traffic/jobs/arrivals.h"

namespace fleetsim::traffic {

Arrivals::Arrivals(const JobsSpec& spec, RandomKey random_key, Time end)
    : spec_(spec),
      end_(end),
      gaps_(random_key.of("gaps")),
      random_durations_(random_key.of("arrivals")),
      batch_durations_(random_key.of("batches")),
      trace_durations_(random_key.of("trace")) {
  if (!spec.arrivals) return;
  rate_ = SeriesCursor(*spec.arrivals, random_key.of("rate"));
  draw_next_random();
}

Time Arrivals::next_of_batch() const {
  return batch_ < spec_.batches.size() ? spec_.batches[batch_].at : kNever;
}

Time Arrivals::next_of_trace() const {
  return spec_.trace && row_ < spec_.trace->size() ? (*spec_.trace)[row_].at : kNever;
}

/// The next job comes when the rate has added up to an exponential draw.
void Arrivals::draw_next_random() {
  double needed = gaps_.of(++drawn_).standard_exponential();
  while (true) {
    const double until = to_seconds(rate_.next_time());
    const double expected = rate_.value() * (until - exact_time_);
    if (expected > needed) break;
    if (rate_.next_time() > end_) {
      next_random_ = kNever;
      return;
    }
    needed -= expected;
    exact_time_ = until;
    rate_.advance();
  }
  exact_time_ += needed / rate_.value();
  next_random_ = from_seconds(exact_time_);
}

Job Arrivals::take() {
  const Time now = next_time();
  if (now == next_of_batch()) {
    const RandomKey random_key = batch_durations_.of(batch_).of(index_of(taken_of_batch_));
    if (++taken_of_batch_ == spec_.batches[batch_].count) {
      taken_of_batch_ = 0;
      ++batch_;
    }
    return {now, spec_.duration.draw(random_key)};
  }
  if (now == next_of_trace()) {
    const std::optional<Duration>& recorded = (*spec_.trace)[row_++].duration;
    return {now, recorded ? *recorded : spec_.duration.draw(trace_durations_.of(row_))};
  }
  const Job job{now, spec_.duration.draw(random_durations_.of(drawn_))};
  draw_next_random();
  return job;
}

}  // namespace fleetsim::traffic
