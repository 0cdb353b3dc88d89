#pragma once

#include "sim/input/scenario/readers.h"
#include "sim/providers/alibaba/ack/node_pool_format.h"

namespace fleetsim::alibaba {

// The readers of the provider's own fields. They carry on after an error, as the shared ones do.

inline constexpr input::VersionWords kVersionWords{"Default", "Latest"};

Patch<Configuration> read_configuration(input::Context& context, const input::Node& node,
                                        bool containers);
Configuration read_whole_configuration(input::Context& context, const input::Node& node,
                                       bool containers);
/// The image that stands for all the containers: a faulty one, else one with a boot time, else the
/// first.
std::optional<ImageId> read_container_image(input::Context& context,
                                            std::span<const input::Node> containers);
std::vector<TypeChoice> read_type_choices(input::Context& context, const input::Node& list);
void read_launch_templates(input::Context& context);

GroupSpec read_group(input::Context& context, const input::Node& node);
Patch<GroupSettings> read_settings(input::Context& context, const input::Node& node,
                                   const GroupSpec& group);

void read_policies(input::Context& context, const input::Node& node, GroupSpec& group);
std::optional<RuleId> read_rule_name(const input::Context& context, const input::Node& name,
                                     const GroupSpec& group, bool step_allowed);

void read_request(input::Context& context, const input::Node& node, TimelineEntry& entry);

// These warn of set-ups that are valid but unlikely to do what their author means.

/// Zones, the spot mix, health checks and load balancers.
void advise_on_group(const input::Context& context, GroupId id, const input::Reach& reach);
/// Refreshes, alarms and schedules.
void advise_on_policies(const input::Context& context);

}  // namespace fleetsim::alibaba
