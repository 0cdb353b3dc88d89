#pragma once

#include "sim/input/scenario/context.h"

namespace fleetsim {

// Each reader turns one part of a checked document into the model. After an error it carries on
// with a harmless stand-in, so that later errors are found too.

RandomTime read_random_time(const Context& context, const Node& node);
std::optional<RandomTime> read_random_time(const Context& context, const Node& object,
                                           std::string_view name);
/// `factor` multiplies every value, on top of the series' own `scale`.
SharedSeries read_series(Context& context, const Node& node, SeriesUse use = SeriesUse::kAmount,
                         double factor = 1);

/// Everything in `cloud` but its pools, which wait until the types in use are known.
void read_cloud(Context& context, const Node& cloud);
void read_pools(Context& context, const Node& cloud);
/// Of the types that are made up for container instances sized by `cpu`.
inline constexpr std::string_view kContainerTypePrefix = "eci.";
void add_default_prices(Context& context, const Node& cloud);
std::span<CapacityPoolSpec> pools_of(CloudSpec& spec, TypeId type);
/// The zone, instance type and market of a pool entry or a fault; `zone` may be null.
CapacityPoolFilter read_pool_filter(Context& context, const Node& entry, const Node* zone);

Patch<Configuration> read_configuration(Context& context, const Node& node, bool containers);
Configuration read_whole_configuration(Context& context, const Node& node, bool containers);
/// The image that stands for all the containers: a faulty one, else one with a boot time, else the
/// first.
std::optional<ImageId> read_container_image(Context& context, std::span<const Node> containers);
std::vector<TypeChoice> read_type_choices(Context& context, const Node& list);
void read_launch_templates(Context& context, const Node& root);
std::optional<TemplateId> read_template_id(const Context& context, const Node& name);
TemplateVersion read_template_version(const Context& context, const Node& version,
                                      std::optional<TemplateId> id);

GroupSpec read_group(Context& context, const Node& node);
Patch<GroupSettings> read_settings(Context& context, const Node& node, const GroupSpec& group);
/// One of the group's own configurations.
const Configuration* find_configuration(const Context& context, const GroupSpec& group,
                                        const Node& name);
/// What the group launches from under these settings, with any overrides.
std::optional<Configuration> active_configuration(const ScenarioSpec& scenario,
                                                  const GroupSpec& group,
                                                  const GroupSettings& settings);
void read_instances(Context& context, const Node& node, GroupSpec& group);
/// `is_new` gives the name to an instance; otherwise it must be known, or of the form GROUP-N.
std::optional<InstanceName> read_instance_name(const Context& context, const Node& name,
                                               GroupSpec& group, bool is_new);

/// Whether a group's `load` gives this metric.
bool comes_from_load(std::string_view metric);
void read_policies(Context& context, const Node& node, GroupSpec& group);
std::optional<RuleId> read_rule_name(const Context& context, const Node& name,
                                     const GroupSpec& group, bool step_allowed);

GroupSpec read_node_pool(Context& context, const Node& node);
GroupChange read_pool_update(Context& context, const Node& node, GroupSpec& group);
/// `cluster`, `autoscaler` and `workloads`.
void read_cluster(Context& context, const Node& root);

/// Where a group or a node pool is written.
inline const Node& group_node(const Node& root, GroupId id) {
  const std::span<const Node> groups = root.items("groups");
  return index_of(id) < groups.size() ? groups[index_of(id)]
                                      : root.items("node_pools")[index_of(id) - groups.size()];
}

void read_timeline(Context& context, const Node& root);
/// All of the above, then the expressions and the advice.
void read_scenario(Context& context, const Node& root, std::span<const Node> extra_metrics);

}  // namespace fleetsim
