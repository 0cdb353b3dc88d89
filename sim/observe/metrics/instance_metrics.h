#pragma once

#include "sim/observe/metrics/refresh_metrics.h"
#include "sim/observe/metrics/size_metrics.h"

namespace fleetsim::observe {

/// The metrics of instances: how many there are, how many came and went, and what they cost. It
/// also tells the metrics of sizes and refreshes which instances serve.
class InstanceMetrics {
 public:
  InstanceMetrics(const ScenarioSpec& scenario, Tracks& tracks, SizeMetrics& sizes,
                  RefreshMetrics& refreshes)
      : scenario_(scenario), tracks_(tracks), sizes_(sizes), refreshes_(refreshes) {}

  void take(const ProfileAdded& added);
  void take(const InstanceChanged& change);
  void take(const Relabelled& change);
  void take(const SpotReclaimed& reclaim);
  void take(const LaunchFailed& failure);
  void add_cost(ProfileId profile, double amount);
  void change_cost_rate(ProfileId profile, Rate change);

 private:
  struct ProfileRow {
    Profile labels;
    double vcpus = 0;
  };

  void count_states(ProfileId profile, State from, State to);
  [[gnu::noinline]] void count_details(ProfileId profile, State from, State to);
  void count_event(ProfileId profile, Metric metric, Reason reason, int count);
  [[gnu::noinline]] void count_event_narrowed(ProfileId profile, Metric metric, Reason reason,
                                              int count);

  const ScenarioSpec& scenario_;
  Tracks& tracks_;
  SizeMetrics& sizes_;
  RefreshMetrics& refreshes_;
  Table<ProfileId, ProfileRow> profiles_;
};

}  // namespace fleetsim::observe
