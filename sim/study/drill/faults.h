#pragma once

// The scenario that each drill plays.

#include "sim/study/drill/drill.h"

namespace fleetsim {

/// The scenario without its timeline, and with a duration that suits the drills.
Scenario calm_scenario(const Scenario& scenario);

/// What the group launches at time 0; null if it has nothing to launch from.
const Configuration* launch_source_of(const Scenario& scenario, GroupId group);
/// Its types, with a launch template's overrides.
std::span<const TypeChoice> launch_types_of(const Scenario& scenario, GroupId group);

/// The zones that the group's vSwitches lie in, each once.
std::vector<std::string> zones_of_group(const Scenario& scenario, GroupId group);

/// One side of one row, before it is run.
struct DrillPlan {
  DrillFault fault{};
  GroupId group{};
  std::string zone;
  /// The capacity when the fault strikes.
  int size = 0;
  /// For kApply: the new desired capacity, or none if the group starts from nothing.
  std::optional<int> new_size;
};

/// Ready to be measured. `given` has the user's own timeline, whose refresh sets the pace of ours.
DrillSide stage_drill(const Trial& given, const Scenario& calm, const DrillPlan& plan);

}  // namespace fleetsim
