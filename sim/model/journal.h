#pragma once

#include <algorithm>
#include <vector>

#include "sim/engine/scheduler.h"
#include "sim/model/event.h"
#include "sim/model/meter.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::inline model {

/// Which events an observer is shown: all, or only those that `is_routine` leaves.
enum class Interest : std::uint8_t { kEverything, kNotable };

class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_event(const Event& event, const Profiles& profiles) = 0;
};

/// Numbers events and hands them to the observers. It keeps none, so memory stays flat.
class Journal {
 public:
  Journal(const Scheduler& clock, Meter& meter) : clock_(clock), meter_(meter) {}

  void add_observer(Observer& observer, Interest interest) {
    observers_.push_back(&observer);
    if (interest == Interest::kEverything) routine_observers_.push_back(&observer);
    is_observed_ = true;
    shows_routine_ = !routine_observers_.empty();
    follows_random_reclaim_.resize(kEventsTraced);
  }
  Meter& meter() { return meter_; }

  template <class Body>
  [[gnu::always_inline]] EventId record(const Body& body, EventId cause,
                                        EventId obstacle = kNoEvent) {
    const auto id = static_cast<EventId>(++recorded_);
    if constexpr (kIsMeasured<Body>) meter_.measure(body, id);
    if (!is_observed_) return id;
    const bool is_traced = trace(body, id, cause);
    if (shows_routine_ || !is_routine(body, is_traced))
      announce({id, clock_.now(), cause, obstacle, body, is_traced}, is_routine(body, is_traced));
    return id;
  }

  /// The caller keeps the id: this does not look for an equal profile.
  ProfileId add_profile(const Profile& profile) {
    meter_.update(ProfileAdded{profile});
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
  /// A cause further back than this many events is taken to be no random reclaim.
  static constexpr std::size_t kEventsTraced = 1U << 16U;

  /// Works out `Event::follows_random_reclaim`. An observer could do so only if it were shown every
  /// routine event, which costs far more.
  template <class Body>
  bool trace(const Body& body, EventId id, EventId cause) {
    bool follows = false;
    if constexpr (std::is_same_v<Body, SpotNoticed>) {
      follows = body.why == ReclaimCause::kLifetime;
    } else if (index_of(id) - index_of(cause) < kEventsTraced) {
      // For `kNoEvent` this reads the first flag, which no event has had by then.
      follows = follows_random_reclaim_[index_of(cause) % kEventsTraced].is_set;
    }
    follows_random_reclaim_[index_of(id) % kEventsTraced].is_set = follows;
    return follows;
  }

  [[gnu::noinline]] void announce(const Event& event, bool is_routine) const {
    for (Observer* observer : is_routine ? routine_observers_ : observers_)
      observer->on_event(event, profiles_);
  }

  const Scheduler& clock_;
  Meter& meter_;
  std::vector<Observer*> observers_;
  std::vector<Observer*> routine_observers_;
  bool is_observed_ = false;
  bool shows_routine_ = false;
  /// Unlike a packed bit, it is written without being read.
  struct Flag {
    bool is_set = false;
  };
  std::vector<Flag> follows_random_reclaim_;
  Profiles profiles_;
  std::vector<Warning> warnings_;
  std::uint64_t recorded_ = 0;
};

}  // namespace fleetsim::inline model
