#pragma once

#include "sim/fleet/lifecycle/lifecycle.h"

namespace fleetsim {

/// What an operator asks of a group's settings and of single instances.
class Requests {
 public:
  Requests(GroupState& group, Lifecycle& lifecycle) : group_(group), lifecycle_(lifecycle) {}

  Answer change(const GroupChange& change, EventId cause);
  /// Moves the selected members between InService, Protected and Standby.
  Answer move(const TimelineEntry& entry, std::optional<ZoneId> zone, State from, State to,
              EventId cause);
  Answer attach(const TimelineEntry& entry, std::optional<ZoneId> zone, EventId cause);
  /// Detaches or removes the selected members.
  Answer take_out(const TimelineEntry& entry, std::optional<ZoneId> zone, EventId cause);

 private:
  /// The oldest that qualify, or those named. None if there are too few.
  template <class Qualifies>
  std::optional<std::vector<MemberId>> select(const Selection& selection,
                                              std::optional<ZoneId> zone,
                                              Qualifies qualifies) const;
  /// The first that is up, with a free address if any has one.
  std::optional<SubnetId> subnet_for(std::optional<ZoneId> zone) const;
  void warn_of_addresses(const TimelineEntry& entry, SubnetId full) const;
  Answer refuse_attach(const Selection& selection, std::optional<ZoneId> zone) const;
  void revalue_members();

  GroupState& group_;
  Lifecycle& lifecycle_;
};

}  // namespace fleetsim
