#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <vector>

#include "sim/model/metric.h"
#include "sim/model/traffic/wait_time.h"

namespace fleetsim::inline model {

/// How an instance that is sent requests deals with them.
enum class TargetStatus : std::uint8_t {
  kWarm,
  /// In its image's `warm_up`.
  kCold,
  /// Dead or broken, and not ejected by the balancer.
  kDown,
};

/// What is sent to some alike instances. The rates are for all of them together, a second.
struct TargetFlow {
  ZoneId zone{};
  ImageId image{};
  TargetStatus status{};
  double instances = 0;
  double slowdown = 1;
  /// Attempts over capacity, as a share.
  double utilization = 0;
  double attempts = 0;
  double failed_attempts = 0;
  /// The requests whose last attempt failed there, other than by overload.
  double errors = 0;
  /// The requests whose last attempt got a response there, be it an error.
  double answered = 0;
  /// The requests that are waiting there.
  double backlog = 0;
  /// In `TrafficFlow::waits`, if the load has a service time and they are not down.
  std::size_t wait = 0;
};

/// The requests of a group or a workload from now on. Rates are a second.
struct TrafficFlow {
  LoadOwner owner;
  double offered = 0;
  /// The requests that fail: by overload, and on a bad or dead instance.
  double lost = 0;
  double errors = 0;
  double retries = 0;
  /// The attempts that serving instances get, or all attempts if none serves.
  double load = 0;
  /// What the serving instances could take.
  double capacity = 0;

  std::vector<TargetFlow> targets;
  std::vector<WaitTime> waits;
  /// Null if the load has none.
  const ServiceTime* service_time = nullptr;
};

/// The figures of the part of some flows that a selector's `zone` and `image` pick out.
// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector of plain values cannot throw.
class FlowFigures {
 public:
  explicit FlowFigures(const Selector& selector) : selector_(selector) {}
  FlowFigures(const Selector& selector, const TrafficFlow& flow) : selector_(selector) {
    add(flow);
  }

  /// The flow must outlive this.
  void add(const TrafficFlow& flow);

  double errors() const { return errors_; }
  double backlog() const { return backlog_; }
  /// Of requests or, for a zone or an image, of the attempts sent there. None if there are none.
  std::optional<double> error_rate() const;
  /// At the selector's quantile. None if no request is answered.
  std::optional<double> latency() const;
  std::optional<double> mean_latency() const;
  /// The requests a second that are answered more slowly than this.
  double slower_than(double seconds) const;

 private:
  /// The requests that meet one distribution of latency.
  struct Answers {
    const WaitTime* wait;
    const ServiceTime* service_time;
    double slowdown;
    double rate;
  };

  Selector selector_;
  double sent_ = 0;
  double failed_ = 0;
  double errors_ = 0;
  double backlog_ = 0;
  boost::container::small_vector<Answers, 4> answers_;
};

}  // namespace fleetsim::inline model
