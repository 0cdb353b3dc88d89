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
        rules_(rules),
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
  /// The zone of each member that it would start, in that order.
  std::vector<ZoneId> zones_of_restarts() const;
  /// Carries out an `attach` that the service has accepted.
  void attach(const TimelineEntry& entry, std::optional<ZoneId> zone, EventId cause);
  /// Gives the group one member that has a machine but no state yet; none if it cannot be had.
  std::optional<MemberId> create_idle(const LaunchOrder& order);

  /// Whether any of the order could be had. It launches nothing.
  bool can_launch(const LaunchOrder& order) { return first_zone_of(order).has_value(); }
  /// Where the first instance of it would go.
  std::optional<ZoneId> first_zone_of(const LaunchOrder& order);
  /// Whether a spot instance could be had in any of the group's zones.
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
  void attach_one(SubnetId subnet, std::optional<InstanceName> name, bool hooks,
                  ActivityId activity);

  Group& group_;
  const LaunchRules& rules_;
  Placement placement_;
  MemberStates& states_;
  Startup& startup_;
  Shutdown& shutdown_;
  Losses& losses_;
};

}  // namespace fleetsim::fleet
