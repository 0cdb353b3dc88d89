#pragma once

#include <algorithm>
#include <vector>

#include "sim/engine/scheduler.h"
#include "sim/model/event.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim {

/// Money an hour, in billionths: sums of rates stay exact however often they change. It takes
/// 128 bits because 2,000,000 instances at 100,000 an hour come to 2e20, and 64 bits end at 9e18.
using Rate = __int128_t;
inline constexpr double kRatePerUnit = 1e9;

/// Converting from 128 bits is a slow library call, and nearly every rate fits in 64.
inline double to_double(Rate rate) {
  const auto narrow = static_cast<std::int64_t>(rate);
  return narrow == rate ? static_cast<double>(narrow) : static_cast<double>(rate);
}

enum class Interest : std::uint8_t { kEverything, kNotable };

class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_event(const Event& event, const Profiles& profiles) = 0;
};

/// Takes what metrics are made of: some of the events, and quantities that are no events.
class Meter {
 public:
  virtual ~Meter() = default;
  virtual void measure(const InstanceChanged& change, EventId event) = 0;
  virtual void measure(const SpotReclaimed& reclaim, EventId event) = 0;
  virtual void measure(const LaunchFailed& failure, EventId event) = 0;
  virtual void measure(const RefreshChanged& change, EventId event) = 0;
  virtual void measure(const SizeSet& sizes, EventId event) = 0;

  virtual void measure(const ClusterEvent& happening, EventId event) = 0;
  virtual void add_profile(const Profile& profile) = 0;
  virtual void change_rate(ProfileId profile, Rate change) = 0;
  /// A one-off charge; NaN makes the cost unknown from now on.
  virtual void charge(ProfileId profile, double amount) = 0;
  /// Cash for a subscription, whose cost comes as a rate.
  virtual void prepay(ProfileId profile, double amount) = 0;
  virtual void set_pods(WorkloadId workload, int running, int pending, EventId cause) = 0;
  virtual void relabel(ProfileId from, ProfileId to, State state) = 0;
  virtual void count_reversal(GroupId group) = 0;
  virtual void set_zones(GroupId group, ZoneSet zones) = 0;
  /// The capacity that a refresh's progress is measured against.
  virtual void set_refresh_base(GroupId group, int capacity) = 0;
  /// Both in requests a second.
  virtual void set_load(GroupId group, double demand, double capacity) = 0;
};

/// Numbers events and hands them to the observers. It keeps none, so memory stays flat.
class Journal {
 public:
  Journal(const Scheduler& clock, Meter& meter) : clock_(clock), meter_(meter) {}

  void add_observer(Observer& observer, Interest interest) {
    observers_.push_back(&observer);
    if (interest == Interest::kEverything) routine_observers_.push_back(&observer);
  }
  Meter& meter() { return meter_; }

  template <class Body>
  [[gnu::always_inline]] EventId record(const Body& body, EventId cause,
                                        EventId obstacle = kNoEvent) {
    const auto id = static_cast<EventId>(++recorded_);
    if constexpr (requires { meter_.measure(body, id); }) meter_.measure(body, id);
    const std::vector<Observer*>& audience = is_routine(body) ? routine_observers_ : observers_;
    if (!audience.empty()) announce({id, clock_.now(), cause, obstacle, body}, audience);
    return id;
  }

  /// The caller keeps the id: this does not look for an equal profile.
  ProfileId add_profile(const Profile& profile) {
    meter_.add_profile(profile);
    return profiles_.add(profile);
  }
  const Profiles& profiles() const { return profiles_; }

  /// Keeps the first warning of each code and path.
  void warn(Warning warning) {
    const auto same = [&](const Warning& other) {
      return other.code == warning.code && other.path == warning.path;
    };
    if (std::ranges::none_of(warnings_, same)) warnings_.push_back(std::move(warning));
  }
  const std::vector<Warning>& warnings() const { return warnings_; }

 private:
  void announce(const Event& event, const std::vector<Observer*>& audience) const {
    for (Observer* observer : audience) observer->on_event(event, profiles_);
  }

  const Scheduler& clock_;
  Meter& meter_;
  std::vector<Observer*> observers_;
  std::vector<Observer*> routine_observers_;
  Profiles profiles_;
  std::vector<Warning> warnings_;
  std::uint64_t recorded_ = 0;
};

}  // namespace fleetsim
