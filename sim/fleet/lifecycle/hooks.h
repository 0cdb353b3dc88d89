#pragma once

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

struct HookOutcome {
  Duration wait{};
  HookResult result = HookResult::kContinue;
};

/// How long the group's hooks, which run side by side, hold the member, and what they decide. The
/// answer stays the same until its `hook_rounds` moves on.
HookOutcome hook_outcome(const Group& group, MemberId id, Transition transition);

}  // namespace fleetsim::fleet
