#pragma once

#include "sim/observe/metrics/refresh_history.h"
#include "sim/observe/metrics/tracks.h"

namespace fleetsim::observe {

/// The metrics of refreshes: their number, length, pauses and progress.
class RefreshMetrics {
 public:
  RefreshMetrics(const ScenarioSpec& scenario, Tracks& tracks)
      : scenario_(scenario), tracks_(tracks), groups_(scenario.groups.size()) {}

  void take(const RefreshChanged& change);
  void take(const RefreshBase& base);
  void take(const RefreshProgress& progress);
  /// The serving capacity that a refresh has put in place has changed by this much.
  void count_refreshed(GroupId id, int change);

  const std::vector<RefreshRecord>& records() const { return history_.records(); }

 private:
  struct GroupRow {
    std::optional<RefreshStatus> status;
    int refreshed_capacity = 0;
    int base = 0;
    /// The service's own figure, if it has one.
    std::optional<double> percent;
  };

  void update_percent(GroupId id);

  const ScenarioSpec& scenario_;
  Tracks& tracks_;
  Table<GroupId, GroupRow> groups_;
  RefreshHistory history_;
};

}  // namespace fleetsim::observe
