#pragma once

#include <vector>

#include "sim/providers/aws/controller/health_checks.h"
#include "sim/providers/aws/controller/sizing.h"

namespace fleetsim::aws {

/// What an operator asks of single instances.
class Requests {
 public:
  Requests(fleet::Group& group, fleet::Lifecycle& lifecycle, Sizing& sizing, HealthChecks& health)
      : group_(group), lifecycle_(lifecycle), sizing_(sizing), health_(health) {}

  std::optional<Refusal> protect(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                 EventId cause);
  std::optional<Refusal> enter_standby(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                       EventId cause);
  std::optional<Refusal> exit_standby(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                      EventId cause);
  std::optional<Refusal> attach(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                EventId cause);
  /// Detaches or terminates the selected members.
  std::optional<Refusal> take_out(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                  EventId cause);

 private:
  /// Without those on standby, which are outside the desired capacity.
  int capacity_of(const std::vector<fleet::MemberId>& members) const;
  std::optional<Refusal> move_desired(int change, EventId cause);

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
  Sizing& sizing_;
  HealthChecks& health_;
  fleet::MemberNotes<bool> was_protected_;
};

}  // namespace fleetsim::aws
