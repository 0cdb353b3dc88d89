#pragma once

#include <deque>
#include <optional>

#include "sim/model/kube/hpa_spec.h"

namespace fleetsim::kube {

/// What an HPA learns from the metrics.
struct HpaReading {
  /// The mean of the ready pods, in whole percent of their request.
  int cpu_percent = 0;
  /// The pods that have run for the whole of the last measurement. There is at least one.
  int ready = 0;
  /// The pods on nodes that are not Ready, which report nothing. All others count as not yet ready.
  int missing = 0;
};

/// HPA-1 and HPA-3: the replicas that the reading calls for, before any limit.
int recommend_replicas(const HpaSpec& spec, int replicas, const HpaReading& reading);

/// HPA-4 to HPA-6: what stands between a recommendation and the new replicas. It remembers the
/// recent recommendations, and the changes that it has allowed.
class HpaLimits {
 public:
  explicit HpaLimits(const HpaSpec& spec) : spec_(spec) {}

  /// Times must not go back.
  void record(Time time, int recommendation);
  /// The replicas to have now, after the recommendation of this instant has been recorded.
  int decide(Time now, int replicas);
  /// What the stabilization windows alone would allow.
  int stabilized(Time now, int replicas) const;

 private:
  struct Entry {
    Time at;
    int value;
  };

  /// The furthest that the policies of one direction let the replicas go. `sign` is 1 for up.
  int furthest(const HpaRules& rules, int sign, Time now, int replicas) const;

  const HpaSpec& spec_;
  /// Of equal ones in a row, only the latest is kept.
  std::deque<Entry> recommendations_;
  std::deque<Entry> changes_;
};

}  // namespace fleetsim::kube
