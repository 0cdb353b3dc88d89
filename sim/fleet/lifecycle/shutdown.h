#pragma once

#include <functional>
#include <vector>

#include "sim/fleet/lifecycle/member_states.h"

namespace fleetsim::fleet {

struct Leaving {
  Reason reason{};
  EventId cause = kNoEvent;
  ActivityId activity{};
  Exit exit = Exit::kRelease;
  bool hooks = true;
};

/// Takes a member out of service: hooks, draining, then its release or its stop. It keeps the
/// stopped ones.
class Shutdown {
 public:
  Shutdown(Group& group, MemberStates& states) : group_(group), states_(states) {}

  void remove(MemberId id, const Leaving& leaving);
  /// Who takes the members that leave by `Exit::kWarmPool`.
  void set_warm_pool(std::function<void(MemberId)> take) { warm_pool_ = std::move(take); }

  /// Stops the member's machine at once.
  void stop(MemberId id, EventId cause);
  /// The member that was stopped last, if any. The caller must start it or terminate it.
  std::optional<MemberId> take_stopped();
  /// `take_stopped` takes the last of these.
  const std::vector<MemberId>& stopped() const { return stopped_; }
  void release_stopped(int capacity, EventId cause);

 private:
  Duration shutdown_time(MemberId id) const;
  void end_scale_in_hooks(MemberId id);
  Duration deregistration_time(const Member& member) const;
  void begin_shutdown(MemberId id, EventId cause, Duration drain = {});
  void end_removal(MemberId id);

  Group& group_;
  MemberStates& states_;
  std::vector<MemberId> stopped_;
  std::function<void(MemberId)> warm_pool_;
};

}  // namespace fleetsim::fleet
