#pragma once

#include <array>
#include <deque>
#include <vector>

#include "sim/model/journal.h"
#include "sim/observe/metrics/track.h"

namespace fleetsim::observe {

struct SelectorTrack {
  Selector selector;
  Track track;
  /// For a track with a slope, the sum of the rates that make it up. Being whole, it stays exact.
  Rate rate = 0;
};

/// Nearly every event moves these, yet a text report shows none unless it is asked to.
constexpr bool is_detail(Metric metric) {
  using enum Metric;
  return is_any_of(metric, kInService, kPending, kTotal, kVcpus, kZoneSkew, kWarmPool);
}

/// The tracks of one metric that a change reaches. The one without labels comes first.
using Route = std::vector<SelectorTrack*>;
using Routes = std::array<Route, kCountOf<Metric>>;

/// A track for each metric, and one for each narrower selector that has been asked for. Which of
/// them a profile, group or workload reaches is worked out once, so that no event searches them.
class Tracks {
 public:
  Tracks(const ScenarioSpec& scenario, const Scheduler& clock);
  Tracks(const Tracks&) = delete;

  /// Null if the selector has no track.
  const Track* find(const Selector& selector) const;
  /// Only before the run begins.
  const Track& add(const Selector& selector);
  /// Profiles must be added in the order of their ids.
  void add(const Profile& profile);

  Track& whole(Metric metric) { return whole_[index_of(metric)].track; }
  const Track& whole(Metric metric) const { return whole_[index_of(metric)].track; }
  std::uint64_t sum_of_versions() const;

  const Routes& routes(ProfileId id) const { return profiles_[id]; }
  const Routes& routes(GroupId id) const { return groups_[id]; }
  const Routes& routes(WorkloadId id) const { return workloads_[id]; }
  const Routes& routes(LoadOwner owner) const {
    const auto* group = std::get_if<GroupId>(&owner);
    return group != nullptr ? groups_[*group] : workloads_[std::get<WorkloadId>(owner)];
  }
  template <class Id>
  const Route& route(Metric metric, Id id) const {
    return routes(id)[index_of(metric)];
  }

  Time now() const { return clock_.now(); }
  /// The event that is being measured or, between events, the latest one.
  EventId cause() const { return cause_; }
  void set_cause(EventId event) { cause_ = event; }

  bool is_narrowed(Metric metric) const { return is_narrowed_[index_of(metric)]; }
  /// Moves every track of a metric that a profile, group or workload reaches. The metric must have
  /// no slope.
  template <class Id>
  [[gnu::always_inline]] void step(Id id, Metric metric, double change) {
    whole(metric).step(now(), change, cause_);
    if (is_narrowed(metric)) [[unlikely]] {
      step_narrowed(route(metric, id), change);
    }
  }

  /// Whether the metrics for which `is_detail` holds are being worked out.
  bool keeps_details() const { return keeps_details_; }
  /// Only before the run begins.
  void keep_details();

 private:
  void enlist(SelectorTrack& added);
  [[gnu::noinline]] void step_narrowed(const Route& route, double change) const;

  const Scheduler& clock_;
  EventId cause_ = kNoEvent;
  bool keeps_details_ = false;
  std::array<SelectorTrack, kCountOf<Metric>> whole_;
  std::deque<SelectorTrack> narrowed_;
  /// Most metrics have no track with labels, and a change to those need not look up its route.
  std::array<bool, kCountOf<Metric>> is_narrowed_{};
  std::vector<SelectorTrack*> all_;
  Table<ProfileId, Routes> profiles_;
  Table<GroupId, Routes> groups_;
  Table<WorkloadId, Routes> workloads_;
};

/// Calls `visit` with each row of a table of groups that the selector admits.
template <class Row, class Visit>
void for_each_admitted(const Table<GroupId, Row>& rows, const Selector& selector, Visit visit) {
  if (const auto& only = selector.labels[index_of(Label::kGroup)]) {
    visit(rows[static_cast<GroupId>(*only)]);
  } else {
    for (const Row& row : rows) visit(row);
  }
}

}  // namespace fleetsim::observe
