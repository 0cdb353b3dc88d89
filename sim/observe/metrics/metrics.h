#pragma once

#include <array>
#include <deque>
#include <vector>

#include "sim/model/journal.h"
#include "sim/observe/metrics/refresh_history.h"
#include "sim/observe/metrics/track.h"

namespace fleetsim {

/// Turns events into the values of selectors. It knows only what the log shows, so a metric can
/// never disagree with the log.
class Metrics final : public Meter {
 public:
  Metrics(const ScenarioSpec& scenario, const Scheduler& clock);
  Metrics(const Metrics&) = delete;

  /// All selectors must be asked for before the run begins.
  const Track& track(const Selector& selector) { return probe(selector).track; }
  const Track& track(Metric metric) const { return whole_[index_of(metric)].track; }
  /// Differs from its last value if any selector has changed since.
  std::uint64_t changes() const;
  const std::vector<RefreshRecord>& refreshes() const { return history_.records(); }
  Stats finish(Metric metric, Time end) { return whole_[index_of(metric)].track.finish(end); }

  void measure(const InstanceChanged& change, EventId event) override;
  void measure(const EventBody& body, EventId event) override;
  void update(const Measurement& measurement) override;
  void add(Metric metric, ProfileId profile, double amount) override;
  void add(Metric metric, GroupId group, double amount) override;
  void change_cost_rate(ProfileId profile, Rate change) override;

 private:
  struct Probe {
    Selector selector;
    Track track;
    Rate rate = 0;
  };
  /// The probes that an event about one profile or group reaches, by metric; the whole comes first.
  using Routes = std::array<std::vector<Probe*>, kCountOf<Metric>>;

  struct ProfileRow {
    Profile labels;
    double vcpus = 0;
    Routes routes;
  };
  struct ZoneRow {
    int in_service = 0;
    bool is_used = false;  // The group has a vSwitch there.
  };
  struct GroupRow {
    Routes routes;
    int target = 0;
    int min_size = 0;
    int max_size = 0;
    int capacity = 0;
    int shortfall = 0;
    Table<ZoneId, ZoneRow> zones;
    int skew = 0;
    std::optional<RefreshStatus> refresh;
    int refreshed_capacity = 0;
    int refresh_base = 0;
    TrafficFlow traffic;
  };

  struct WorkloadRow {
    Routes routes;
    int running = 0;
    int pending = 0;
  };

  void take(const SpotReclaimed& reclaim);
  void take(const LaunchFailed& failure);
  void take(const RefreshChanged& change);
  void take(const SizeSet& sizes);
  void take(const ClusterEvent& happening);
  void take(const ProfileAdded& added);
  void take(const Relabelled& change);
  void take(const ZonesListed& listed);
  void take(const RefreshBase& base);
  void take(const TrafficChanged& change);
  void take(const PodCounts& pods);

  Probe& probe(const Selector& selector);
  void enlist(Probe& added);
  TrafficFlow traffic_of(const Probe& probe) const;
  void add(const Routes& routes, Metric metric, double change);
  void add_to_narrowed(const std::vector<Probe*>& route, double change);
  void count_event(const ProfileRow& row, Metric metric, Reason reason, int count);
  void count_states(const ProfileRow& row, State from, State to);
  void count_serving(const ProfileRow& row, int sign);
  void update_shortfall(GroupRow& group);
  void update_skew(GroupRow& group);
  void update_refresh_percent(const GroupRow& group);
  template <class Visit>
  void for_each_group(const Probe& probe, Visit visit) const;

  const ScenarioSpec& scenario_;
  const Scheduler& clock_;
  std::array<Probe, kCountOf<Metric>> whole_;  // Those without labels.
  std::deque<Probe> narrowed_;
  std::vector<Probe*> probes_;  // Both kinds.
  Table<ProfileId, ProfileRow> profiles_;
  Table<GroupId, GroupRow> groups_;
  Table<WorkloadId, WorkloadRow> workloads_;
  std::vector<GroupId> groups_with_load_;
  RefreshHistory history_;
  EventId event_ = kNoEvent;  // The one being measured, or the latest.
};

}  // namespace fleetsim
