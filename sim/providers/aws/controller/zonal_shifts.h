#pragma once

#include "sim/fleet/lifecycle/lifecycle.h"
#include "sim/fleet/member_notes.h"

namespace fleetsim::aws {

/// AWS-ZONE-6: keeps a group's launches out of a zone for a time.
class ZonalShifts {
 public:
  ZonalShifts(fleet::Group& group, fleet::Lifecycle& lifecycle)
      : group_(group), lifecycle_(lifecycle) {}

  std::optional<Refusal> start(ZoneId zone, Duration length, EventId cause);

 private:
  struct Shift {
    Time ends{};
    EventId cause = kNoEvent;
  };

  void end(ZoneId zone);
  void set_traffic(ZoneId zone, bool is_on, EventId cause);

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
  fleet::MemberNotes<bool> is_shifted_;
  Table<ZoneId, Shift> shifts_{group_.world.scenario.cloud.zones.size()};
};

}  // namespace fleetsim::aws
