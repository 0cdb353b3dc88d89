#pragma once

#include <vector>

#include "sim/model/traffic/service_time.h"

namespace fleetsim::inline model {

/// The waits of the requests that queue at all, in a steady state. Their density is proportional to
/// exp(-decay × wait), up to the timeout. In an overload `decay` is negative, so the waits crowd
/// against the timeout.
struct SteadyWait {
  double decay = 0;
  double timeout = 0;

  double density_at(double wait) const;
  double mean() const;
  /// Roughly the standard deviation.
  double spread() const;
};

/// How long the requests that a queue answers wait in it, in seconds.
struct WaitTime {
  struct Bucket {
    double from;
    double until;
    /// Of all the requests that are answered.
    double share;
  };

  /// The share that waits at all.
  double share_waiting = 0;
  double mean = 0;
  /// A histogram, while the queue grows or drains. Without one, `steady` holds.
  std::vector<Bucket> buckets;
  SteadyWait steady;

  /// The share whose wait and service together take longer than `seconds`, on an instance that is
  /// `slowdown` times as slow as `service` says.
  double share_slower_than(double seconds, const ServiceTime& service, double slowdown) const;
};

}  // namespace fleetsim::inline model
