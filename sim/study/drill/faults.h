#pragma once

// The scenario that each drill plays.

#include "sim/study/drill/drill.h"

namespace fleetsim::study {

/// The scenario without its timeline or the default rate of spot reclaims, and with the drills'
/// duration.
ScenarioSpec calm_scenario(const ScenarioSpec& scenario, Duration duration);

/// What the group launches at time 0; null if it has nothing to launch from.
const Configuration* launch_source_of(const ScenarioSpec& scenario, GroupId group);
/// Its types, with a launch template's overrides.
std::span<const TypeChoice> launch_types_of(const ScenarioSpec& scenario, GroupId group);
/// The name of the first of those; empty if there is none.
std::string first_type_of(const ScenarioSpec& scenario, GroupId group);

/// The zones that the group's subnets lie in, each once.
std::vector<std::string> zones_of_group(const ScenarioSpec& scenario, GroupId group);

/// The refresh whose pace the drill's refresh takes.
struct OwnRefresh {
  const RefreshRequest* request = nullptr;
  /// None if it is the group's `refresh_on_update`.
  std::optional<EntryId> entry;
};

/// The timeline's last `start_refresh` of the group, or else the one that an update would set off.
std::optional<OwnRefresh> own_refresh_of(const ScenarioSpec& scenario, GroupId group);

/// Makes the target of each group's own refresh its active configuration, unless the timeline
/// cancels or rolls that refresh back. So a plan that starts a refresh is judged by what runs after
/// it.
void adopt_refresh_targets(ScenarioSpec& calm, const ScenarioSpec& given);

/// Listed instances keep their market and their type, which would hide a plan's change to either.
/// So a group whose share of spot or first type differs in `other`, the plan's other side, starts
/// settled at its desired size.
void settle_changed_launches(ScenarioSpec& calm, const ScenarioSpec& other);

/// One fault for one group.
struct DrillPlan {
  DrillFault fault{};
  GroupId group{};
  Time at{};
  std::string zone;
  /// For kDoubling: the capacity when the fault strikes.
  int size = 0;
  /// For kApply: the new desired capacity, or none if the group starts from nothing.
  std::optional<int> new_size;
};

/// Adds the fault to a calm scenario. `given` is that scenario with the user's own timeline.
void add_fault(ScenarioSpec& scenario, const ScenarioSpec& given, const DrillPlan& plan);

}  // namespace fleetsim::study
