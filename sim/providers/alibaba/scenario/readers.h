#pragma once

#include "sim/input/scenario/readers.h"
#include "sim/providers/alibaba/ack/node_pool_format.h"

namespace fleetsim {

// The readers of the provider's own fields. They carry on after an error, as the shared ones do.

inline constexpr VersionWords kVersionWords{"Default", "Latest"};

Patch<Configuration> read_configuration(Context& context, const Node& node, bool containers);
Configuration read_whole_configuration(Context& context, const Node& node, bool containers);
/// The image that stands for all the containers: a faulty one, else one with a boot time, else the
/// first.
std::optional<ImageId> read_container_image(Context& context, std::span<const Node> containers);
std::vector<TypeChoice> read_type_choices(Context& context, const Node& list);
void read_launch_templates(Context& context);

GroupSpec read_group(Context& context, const Node& node);
Patch<GroupSettings> read_settings(Context& context, const Node& node, const GroupSpec& group);

void read_policies(Context& context, const Node& node, GroupSpec& group);
std::optional<RuleId> read_rule_name(const Context& context, const Node& name,
                                     const GroupSpec& group, bool step_allowed);

void read_request(Context& context, const Node& node, TimelineEntry& entry);

// These warn of set-ups that are valid but unlikely to do what their author means.

/// Zones, the spot mix, health checks and load balancers.
void advise_on_group(const Context& context, GroupId id, const Reach& reach);
/// Refreshes, alarms and schedules.
void advise_on_policies(const Context& context);

}  // namespace fleetsim
