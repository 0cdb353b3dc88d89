#pragma once

#include "sim/fleet/lifecycle/losses.h"

namespace fleetsim::fleet {

/// Changes to a member that stays in its group.
class MemberEdits {
 public:
  MemberEdits(Group& group, MemberStates& states, UnhealthyMembers& unhealthy, Losses& losses)
      : group_(group), states_(states), unhealthy_(unhealthy), losses_(losses) {}

  /// Moves a member between InService, Protected and Standby.
  void set_state(MemberId id, State state, EventId cause);
  /// For a node that is not Ready, although its machine is sound.
  void set_offline(MemberId id, bool offline, Reason reason, EventId cause);
  void relabel(MemberId id, bool refreshed, int weight,
               std::optional<ImageId> image = std::nullopt);

  /// Gives each member the weight that its type has now.
  void reweigh();
  /// From now on, the label `refreshed` marks only what is launched or renewed.
  void begin_generation();
  /// Marks a member as refreshed where it stands. A new image may break it, or cure it.
  void renew(MemberId id, std::optional<ImageId> image, EventId cause);

 private:
  Group& group_;
  MemberStates& states_;
  UnhealthyMembers& unhealthy_;
  Losses& losses_;
};

}  // namespace fleetsim::fleet
