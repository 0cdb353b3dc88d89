#pragma once

// The work that a group does: requests, or else jobs.

#include <memory>
#include <optional>
#include <vector>

#include "sim/base/names.h"
#include "sim/model/ids.h"
#include "sim/model/spec/series.h"
#include "sim/model/traffic/service_time.h"

namespace fleetsim::inline model {

struct BalancerSpec {
  enum class Algorithm : std::uint8_t { kRoundRobin, kLeastConnections };

  /// How many targets must be healthy: in all or, if requests stay within their zone, in each.
  struct HealthyMinimum {
    int count = 0;
    double percent = 0;

    bool is_met(int healthy, int registered) const {
      return healthy >= count && 100.0 * healthy >= percent * registered;
    }
    bool operator==(const HealthyMinimum&) const = default;
  };

  Algorithm algorithm = Algorithm::kRoundRobin;
  bool cross_zone = true;
  /// `kNever` for a check that cannot see the fault. None leaves it to the assumption.
  std::optional<Duration> eject_after;
  /// A new target's share of the requests rises to a full one over this time.
  Duration slow_start{};
  /// Below the first, unhealthy targets are sent requests too. Below the second, a zone gets none.
  std::optional<HealthyMinimum> fails_open_below;
  std::optional<HealthyMinimum> withdraws_zone_below;

  bool counts_ejected() const { return fails_open_below || withdraws_zone_below; }
  bool operator==(const BalancerSpec&) const = default;
};
constexpr auto names(BalancerSpec::Algorithm) { return words("round_robin", "least_connections"); }

struct LoadSpec {
  SharedSeries demand;
  double per_vcpu = 0;
  double per_instance = 0;
  /// Without it there is no queue, and no latency.
  std::shared_ptr<const ServiceTime> service_time;
  Duration timeout{};
  int retries = 0;
  double slo = 0;
  std::optional<BalancerSpec> balancer;
  /// Every image that the group may run, for charts.
  std::vector<ImageId> images;

  bool balances_by(BalancerSpec::Algorithm algorithm) const {
    return balancer && balancer->algorithm == algorithm;
  }
  /// The requests a second that this many instances, with this many vCPUs in all, can serve.
  double throughput_of(double instances, double vcpus) const {
    return per_vcpu * vcpus + per_instance * instances;
  }
};

struct JobsSpec {
  enum class OnScaleIn : std::uint8_t { kKill, kDrain, kProtect };
  struct Batch {
    Time at{};
    int count = 0;
  };
  /// A row of a trace. Without a duration, it draws one.
  struct Recorded {
    Time at{};
    std::optional<Duration> duration;
  };
  using Trace = std::vector<Recorded>;

  /// Jobs a second; may be null.
  SharedSeries arrivals;
  /// Both are in order of time. The trace may be null.
  std::vector<Batch> batches;
  std::shared_ptr<const Trace> trace;
  RandomTime duration;

  int slots = 1;
  /// If above 0, it takes the place of `slots`.
  double slots_per_vcpu = 0;
  Duration checkpoint_every = kNever;
  Duration retry_after{};
  OnScaleIn on_scale_in = OnScaleIn::kKill;
};
constexpr auto names(JobsSpec::OnScaleIn) { return words("kill", "drain", "protect"); }

}  // namespace fleetsim::inline model
