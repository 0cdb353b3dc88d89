#pragma once

#include "sim/model/meter.h"
#include "sim/model/spec/load_spec.h"

namespace fleetsim::traffic {

/// A group's jobs in the order that they arrive, from all three sources (JOB-1). A job's time and
/// duration are keyed to its place in its own source, so every variant meets the same work.
class Arrivals {
 public:
  Arrivals(const JobsSpec& spec, RandomKey random_key, Time end);

  /// `kNever` if no more come.
  Time next_time() const { return std::min({next_of_batch(), next_of_trace(), next_random_}); }
  Job take();

 private:
  Time next_of_batch() const;
  Time next_of_trace() const;
  void draw_next_random();

  const JobsSpec& spec_;
  Time end_;
  RandomKey gaps_;
  RandomKey random_durations_;
  RandomKey batch_durations_;
  RandomKey trace_durations_;

  std::size_t batch_ = 0;
  int taken_of_batch_ = 0;
  std::size_t row_ = 0;
  SeriesCursor rate_;
  std::uint64_t drawn_ = 0;
  /// In seconds and not rounded, since several jobs may arrive within one millisecond.
  double exact_time_ = 0;
  Time next_random_ = kNever;
};

}  // namespace fleetsim::traffic
