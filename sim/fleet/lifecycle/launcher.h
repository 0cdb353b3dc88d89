#pragma once

#include "sim/fleet/lifecycle/losses.h"
#include "sim/fleet/lifecycle/startup.h"
#include "sim/fleet/placement/placement.h"

namespace fleetsim::fleet {

/// Gives the group new members, each with a machine, and hands them to `Startup`.
class Launcher {
 public:
  Launcher(Group& group, const LaunchRules& rules, MemberStates& states, Startup& startup,
           Shutdown& shutdown, Losses& losses)
      : group_(group),
        placement_(group, rules),
        states_(states),
        startup_(startup),
        shutdown_(shutdown),
        losses_(losses) {}

  /// Adds an instance that exists at time 0.
  void add_initial(const InitialInstance& instance);
  /// Places `capacity` as a launch would, but already in service.
  void settle(int capacity);

  /// The activity is told of what could not be launched.
  void launch(const LaunchOrder& order, const Joining& joining);
  /// Starts Stopped members, and releases those that cannot start. Returns the capacity started.
  int restart_stopped(int capacity, const Joining& joining);
  void attach(SubnetId subnet, std::optional<InstanceName> name, bool hooks, ActivityId activity);
  /// Whether a spot instance could be had in any of the group's zones. It launches nothing.
  bool can_launch_spot();

 private:
  struct NewMember {
    CohortId cohort{};
    SubnetId subnet{};
    double bid = kNoLimit;
    std::optional<InstanceName> name;
    Time created{};
    std::optional<Time> joined;  // Given for an instance that is running already.
  };

  MemberId create(const NewMember& plan);
  Time created_when_unknown(const Cohort& cohort) const;
  bool can_restart(MemberId id) const;

  Group& group_;
  Placement placement_;
  MemberStates& states_;
  Startup& startup_;
  Shutdown& shutdown_;
  Losses& losses_;
};

}  // namespace fleetsim::fleet
