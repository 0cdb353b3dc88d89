#pragma once

#include "sim/fleet/lifecycle/launcher.h"
#include "sim/fleet/lifecycle/member_edits.h"

namespace fleetsim::fleet {

/// The parts that apply a controller's plans to a group's members, from launch to release.
struct Lifecycle {
  Lifecycle(Group& group, const LaunchRules& rules)
      : unhealthy(group),
        states(group),
        shutdown(group, states),
        losses(group, states, unhealthy, shutdown),
        edits(group, states, unhealthy, losses),
        startup(group, states, unhealthy, losses),
        launcher(group, rules, states, startup, shutdown, losses) {}
  Lifecycle(const Lifecycle&) = delete;

  UnhealthyMembers unhealthy;
  MemberStates states;
  Shutdown shutdown;
  Losses losses;
  MemberEdits edits;
  Startup startup;
  Launcher launcher;
};

/// Gives the group its settings and its members at time 0: those that the scenario lists or, if it
/// lists none, what an enabled group would have launched by then. Returns whether it is enabled.
bool populate(Group& group, Lifecycle& lifecycle);

}  // namespace fleetsim::fleet
