#pragma once

#include "sim/fleet/lifecycle/lifecycle.h"

namespace fleetsim::alibaba {

/// What an operator asks of a group's settings and of single instances.
class Requests {
 public:
  Requests(fleet::Group& group, fleet::Lifecycle& lifecycle)
      : group_(group), lifecycle_(lifecycle) {}

  std::optional<Refusal> change(const GroupChange& change, EventId cause);
  /// Moves the selected members between InService, Protected and Standby.
  std::optional<Refusal> move(const TimelineEntry& entry, std::optional<ZoneId> zone, State from,
                              State to, EventId cause);
  std::optional<Refusal> attach(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                EventId cause);
  /// Detaches or removes the selected members.
  std::optional<Refusal> take_out(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                  EventId cause);

 private:
  std::optional<Refusal> refuse_attach(const InstanceSelection& selection,
                                       std::optional<ZoneId> zone) const;

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
};

}  // namespace fleetsim::alibaba
