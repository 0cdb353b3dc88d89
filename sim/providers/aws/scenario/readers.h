#pragma once

// The readers of the provider's own fields. They carry on after an error, as the shared ones do.

#include "sim/input/expressions/reach.h"
#include "sim/input/scenario/context.h"
#include "sim/input/scenario/policies.h"
#include "sim/providers/aws/refresh_options.h"

namespace fleetsim::aws {

void read_launch_templates(input::Context& context);

struct TypeDemand {
  CapacityUnit unit = CapacityUnit::kUnits;
  bool buys_spot = false;
  bool is_arm = false;
};
/// The 40 cheapest types that meet any of the requirements, each weighted by the unit.
std::vector<TypeChoice> read_requirements(input::Context& context,
                                          std::span<const input::Node* const> requirements,
                                          TypeDemand demand);

/// The `launch_template`, `mixed_instances_policy` or `launch_configuration` of `node`, as a change
/// to `before`. Returns whether it has any.
bool read_launch_source(input::Context& context, const input::Node& node,
                        const GroupSettings& before, Patch<GroupSettings>& patch);

GroupSpec read_group(input::Context& context, const input::Node& node);
/// The arguments that `node` gives, as a change to `before`. It is a group, or a `set` of `group`.
Patch<GroupSettings> read_settings(input::Context& context, const input::Node& node,
                                   GroupSpec& group, const GroupSettings& before);
/// None if the field is left out, or is -1.
std::optional<int> read_capacity(const input::Context& context, const input::Node& node,
                                 std::string_view name, const GroupSpec& group);
/// Reports healthy percentages that the service would not accept together.
void check_percentages(const input::Context& context, const input::Node& node, int min, int max);

/// None if `node` says nothing of load balancers.
std::optional<std::vector<TargetGroup>> read_target_groups(const input::Context& context,
                                                           const input::Node& node);
/// Gives a load what its own `balancer` leaves out.
void balance_load(const input::Context& context, const input::Node& node, GroupSpec& group);

void read_policies(input::Context& context, const input::Node& node, GroupSpec& group);
void read_hooks(input::Context& context, const input::Node& node, GroupSpec& group);
/// The node that names the metric of a tracking or predictive policy; null for any other.
const input::Node* metric_of_policy(const input::Node& policy);
/// A simple or step policy.
std::optional<RuleId> read_policy_name(const input::Context& context, const input::Node& name,
                                       const GroupSpec& group);
std::vector<ScheduledTask> read_schedules(const input::Context& context, const input::Node& node,
                                          const GroupSpec& group);

/// A group's `instance_refresh` block.
RefreshRequest read_refresh_on_update(const input::Context& context, const input::Node& block,
                                      const GroupSpec& group);
void read_request(input::Context& context, const input::Node& node, TimelineEntry& entry);

// These warn of set-ups that are valid but unlikely to do what their author means.

/// What it launches, spot, health checks, and its refreshes.
void advise_on_group(const input::Context& context, GroupId id, const input::Reach& reach);
/// Alarms, policies and schedules.
void advise_on_policies(const input::Context& context);

}  // namespace fleetsim::aws
