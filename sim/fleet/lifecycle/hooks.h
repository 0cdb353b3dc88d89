#pragma once

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

struct HookOutcome {
  Duration wait{};
  HookResult result = HookResult::kContinue;
};

/// How long the group's hooks, which run side by side, hold the member, and what they decide. The
/// answer stays the same until its `hook_rounds` moves on. With a `drain` time, the member
/// completes each hook itself, and no sooner than that.
HookOutcome hook_outcome(const Group& group, MemberId id, Transition transition,
                         std::optional<Duration> drain = std::nullopt);

}  // namespace fleetsim::fleet
