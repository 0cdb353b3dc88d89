#pragma once

#include <algorithm>
#include <optional>

#include "sim/traffic/requests/percentiles.h"

namespace fleetsim::traffic {

/// A smaller share counts as none, or `unserved == 0` could never hold for a queue.
inline constexpr double kLeastShareLost = 1e-9;

/// One queue with its servers, and what arrives at it. Rates are a second, and times in seconds.
struct QueueLoad {
  double arrivals = 0;
  double capacity = 0;
  /// How many requests it works on at once. It is at least 1, and need not be whole.
  double servers = 1;
  double timeout = 0;
  /// See `ServiceTime::variability`.
  double variability = 1;

  SteadyWait steady_wait() const { return {(capacity - arrivals) / variability, timeout}; }
  /// How fast the wait grows while every server is busy.
  double drift() const { return arrivals / capacity - 1; }
  /// Half of how fast its variance does. Below full load, this value keeps the steady state exact.
  double diffusion() const { return variability / capacity * std::max(1.0, arrivals / capacity); }
};

/// What a queue does over a step of time.
struct QueueFlow {
  /// The attempts a second that would wait longer than the timeout.
  double lost = 0;
  /// The share of the servers that are busy.
  double busy = 0;
  WaitTime wait;
};

/// The backlog of an M/M/c queue whose requests give up after a fixed time (TRF-2, TRF-3). In a
/// steady state that has a closed form. After a large change of load it is followed in steps.
class Queue {
 public:
  /// No request waits.
  static Queue empty(const QueueLoad& load);
  /// As a run finds it: in its steady state if that is quickly reached, and otherwise empty.
  static Queue at_start(const QueueLoad& load);

  /// If not, its figures are those of the steady state under whatever load it is given.
  bool is_moving() const { return moving_.has_value(); }
  /// Starts it moving if the load's steady state is too far from its own. True if it did.
  bool unsettle_for(const QueueLoad& load);
  /// For a moving queue: whether it would be at rest, if its load did not follow its own losses.
  bool is_creeping() const { return just_settled_.has_value(); }
  double mean_wait() const { return moving_ ? moving_->mean() : steady_.mean(); }
  /// For a moving queue: a time in which its waits change by about a tenth.
  double step_length(const QueueLoad& load) const;

  /// The means over the next `seconds`. `lost_over` is the same as `flow_over(...).lost`.
  double lost_over(double seconds, const QueueLoad& load) const;
  QueueFlow flow_over(double seconds, const QueueLoad& load) const;

  void advance(double seconds, const QueueLoad& load);
  /// For a change of capacity, after which the same backlog takes `factor` times as long.
  void scale_waits(double factor);

 private:
  explicit Queue(const SteadyWait& wait) : steady_(wait) {}

  bool is_near(const QueueLoad& load) const;

  /// The waits of the requests that find every server busy. `steady_` holds unless it is moving.
  SteadyWait steady_;
  std::optional<Percentiles> moving_;
  /// The state from which it settled in this instant. Retries make the load depend on the state, so
  /// the rest may prove false. Going on from `steady_` would then undo the progress, for ever.
  std::optional<Percentiles> just_settled_;
};

}  // namespace fleetsim::traffic
