#pragma once

#include <vector>

#include "sim/observe/metrics/instance_metrics.h"
#include "sim/observe/metrics/job_metrics.h"
#include "sim/observe/metrics/load_metrics.h"
#include "sim/observe/metrics/pod_metrics.h"

namespace fleetsim::observe {

/// Turns what a run reports into the values of selectors. It hands each report to the parts that
/// have a `take` for it, and they move the tracks. A metric that `Meter::add` moves needs no part.
class Metrics final : public Meter {
 public:
  Metrics(const ScenarioSpec& scenario, const Scheduler& clock);

  /// Without this, the metrics for which `is_detail` holds are unknown unless `track` asks for one.
  void keep_details() { tracks_.keep_details(); }
  /// A selector with labels must first be asked for before the run begins.
  const Track& track(const Selector& selector);
  const Track& track(Metric metric) const {
    check(tracks_.keeps_details() || !is_detail(metric),
          "a metric was read that is not being kept");
    return tracks_.whole(metric);
  }
  bool is_tracked(const Selector& selector) const { return tracks_.find(selector) != nullptr; }
  /// Differs from its last value if any selector has changed since.
  std::uint64_t changes() const { return tracks_.sum_of_versions(); }
  const std::vector<RefreshRecord>& refreshes() const { return refreshes_.records(); }
  Stats finish(Metric metric, Time end);

  void measure(const InstanceChanged& change, EventId event) override;
  void measure(const SpotReclaimed& reclaim, EventId event) override;
  void measure(const EventBody& body, EventId event) override;
  void update(const Measurement& measurement) override;
  void add(Metric metric, ProfileId profile, double amount) override;
  void add(Metric metric, GroupId group, double amount) override;
  void change_cost_rate(ProfileId profile, Rate change) override;

 private:
  template <class Report>
  void hand_out(const Report& report);

  Tracks tracks_;
  SizeMetrics sizes_;
  RefreshMetrics refreshes_;
  InstanceMetrics instances_;
  LoadMetrics load_;
  JobMetrics jobs_;
  PodMetrics pods_;
};

}  // namespace fleetsim::observe
