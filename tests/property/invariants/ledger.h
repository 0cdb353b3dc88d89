#pragma once

#include <map>
#include <set>

#include "sim/model/event.h"

namespace fleetsim {

inline bool is_stopped(State state) {
  return is_any_of(state, State::kStopped, State::kWarmedStopped);
}

/// The instances that exist, going by the log alone.
class Ledger {
 public:
  struct Entry {
    Profile labels;
    State state = State::kTerminated;
    bool reclaimed = false;

    bool holds_stock() const { return !reclaimed && !is_stopped(state); }
  };
  using Key = std::pair<GroupId, InstanceName>;

  /// Throws if the event does not follow from those before it.
  void enter(const Event& event, const Profiles& profiles);

  const std::map<Key, Entry>& instances() const { return instances_; }
  /// The sum of `amount` over the instances.
  template <class Amount>
  double sum(Amount amount) const {
    double total = 0;
    for (const auto& [key, entry] : instances_) total += amount(entry);
    return total;
  }

 private:
  std::map<Key, Entry> instances_;
  std::set<GroupId> rolled_;
};

/// A new instance, or a stopped or warmed one that starts for the group.
inline bool is_arrival(const InstanceChanged& change) {
  return change.from == State::kTerminated ||
         ((is_stopped(change.from) || is_warmed(change.from)) && change.to == State::kPending);
}

/// A member begins to leave.
inline bool is_departure(const InstanceChanged& change) {
  return change.from != State::kRemovingWait &&
         (change.to == State::kRemovingWait || change.to == State::kRemoving);
}

}  // namespace fleetsim
