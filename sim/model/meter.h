#pragma once

#include <deque>
#include <variant>

#include "sim/model/event.h"
#include "sim/model/metric.h"

namespace fleetsim::inline model {

struct TrafficFlow;

/// Money an hour, in billionths: sums of rates stay exact however often they change. It takes
/// 128 bits because 2,000,000 instances at 100,000 an hour come to 2e20, and 64 bits end at 9e18.
using Rate = __int128_t;
inline constexpr double kRatePerUnit = 1e9;

/// Converting from 128 bits is a slow library call, and nearly every rate fits in 64.
inline double to_double(Rate rate) {
  const auto narrow = static_cast<std::int64_t>(rate);
  return narrow == rate ? static_cast<double>(narrow) : static_cast<double>(rate);
}

// What metrics need to know beyond the events. These are not logged.

struct ProfileAdded {
  Profile labels;
};

/// An instance has taken on other labels where it stands.
struct Relabelled {
  ProfileId from;
  ProfileId to;
  State state;
};

struct ZonesListed {
  GroupId group;
  ZoneSet zones;
};

/// The capacity that a refresh's progress is measured against.
struct RefreshBase {
  GroupId group;
  int capacity;
};

/// From a service that has its own measure of a refresh's progress.
struct RefreshProgress {
  GroupId group;
  double percent;
};
struct TrafficChanged {
  /// It stays at this address for the whole run.
  const TrafficFlow* flow;
  /// What changed the capacity; none if only the demand has changed.
  EventId cause;
  /// The latest event that took capacity away or let a bad instance in, unless the demand has
  /// changed since. A backlog can turn that into failures much later.
  EventId harm;
  /// Another workload's change follows in this instant, so sums over all loads can wait for that.
  bool is_followed = false;
};

struct Job {
  Time arrived{};
  /// What is left to do.
  Duration work{};
};

/// A job has started for the first time.
struct JobStarted {
  GroupId group;
  Duration wait;
};

struct JobCounts {
  GroupId group;
  int waiting;
  int running;
  /// When the oldest of the waiting jobs arrived; `kNever` if none waits.
  Time oldest;
  /// Those that have never started, oldest first.
  const std::deque<Job>* unstarted;
  /// The latest event that took a worker away.
  EventId cause;
};

struct PodTally {
  int running = 0;
  int pending = 0;
  bool operator==(const PodTally&) const = default;
};

struct PodCounts {
  WorkloadId workload;
  PodTally all;
  /// A pending pod is in a zone if its node or its volume is.
  const Table<ZoneId, PodTally>* by_zone;
  EventId cause;
};

using Measurement = std::variant<ProfileAdded, Relabelled, ZonesListed, RefreshBase,
                                 RefreshProgress, TrafficChanged, JobStarted, JobCounts, PodCounts>;

/// Where the simulation reports what metrics are made of. A new metric needs no new method: it is
/// derived from an event, or moved by `add`.
class Meter {
 public:
  virtual ~Meter() = default;

  /// Most events are of these kinds, so they are spared the trip through a variant.
  virtual void measure(const InstanceChanged& change, EventId event) = 0;
  virtual void measure(const SpotReclaimed& reclaim, EventId event) = 0;
  /// The other events for which `kIsMeasured` holds.
  virtual void measure(const EventBody& body, EventId event) = 0;
  virtual void update(const Measurement& measurement) = 0;

  /// Moves a metric about instances. Adding NaN makes it unknown from now on.
  virtual void add(Metric metric, ProfileId profile, double amount) = 0;
  /// Moves a metric about a group.
  virtual void add(Metric metric, GroupId group, double amount) = 0;
  virtual void change_cost_rate(ProfileId profile, Rate change) = 0;
};

/// The kinds of event that some metric is derived from. The meter is not shown the others, which
/// saves a call for each of them.
template <class Body>
inline constexpr bool kIsMeasured =
    std::is_same_v<Body, InstanceChanged> || std::is_same_v<Body, SpotReclaimed> ||
    std::is_same_v<Body, LaunchFailed> || std::is_same_v<Body, RefreshChanged> ||
    std::is_same_v<Body, SizeSet> || std::is_same_v<Body, ClusterEvent> ||
    std::is_same_v<Body, JobsInterrupted>;

}  // namespace fleetsim::inline model
