#pragma once

#include <functional>

#include "sim/input/scenario/context.h"

namespace fleetsim::input {

// Each reader turns one part of a checked document into the model. After an error it carries on
// with a harmless stand-in, so that later errors are found too.

/// Reads all of `context.root`, the provider's parts included. Returns what each group may become.
Table<GroupId, Reach> read_scenario(Context& context, std::span<const Node> extra_metrics);

// The parts that `read_scenario` calls.

/// Everything in `cloud` but its capacity pools, which wait until the types in use are known.
void read_cloud(Context& context, const Node& cloud);
void read_capacity_pools(Context& context, const Node& cloud);
/// The zone, instance type and market of an entry of `pools` or of a fault; `zone` may be null.
CapacityPoolFilter read_capacity_filter(Context& context, const Node& entry, const Node* zone);
/// Appends one entry to the timeline, without its `when`, which is read with the other expressions.
EntryId read_timeline_entry(Context& context, const Node& node);

// The rest are for a provider's readers as well.

RandomTime read_random_time(const Context& context, const Node& node);
std::optional<RandomTime> read_random_time(const Context& context, const Node& object,
                                           std::string_view name);
/// `factor` multiplies every value, on top of the series' own `scale`.
SharedSeries read_series(Context& context, const Node& node, SeriesUse use = SeriesUse::kAmount,
                         double factor = 1);
/// Null after an error.
const JobTrace* read_job_trace(Context& context, const Node& node);
/// A group's `load` or `jobs`.
void read_work(Context& context, const Node& node, GroupSpec& group);
/// A workload's `load`.
LoadSpec read_pod_load(Context& context, const Node& node);

/// Where a group or a node pool is written.
const Node& group_node(const Node& root, GroupId id);
/// A group that names no zones or subnets has these.
std::vector<SubnetId> all_zones(const CloudSpec& cloud);
/// `list` is a group's `zones`, or else its list of subnets.
std::vector<SubnetId> read_subnet_list(const Context& context, const Node& list);
/// A group's `max_instance_lifetime`, if it is given.
void read_max_lifetime(const Context& context, const Node& node, Patch<GroupSettings>& patch);
/// Reports a `min_size`, `max_size` and `desired_capacity` that contradict each other.
void check_sizes(const Context& context, const Node& node, const GroupSettings& settings);
void read_instances(Context& context, const Node& node, GroupSpec& group);
/// `is_new` gives the name to an instance; otherwise it must be known, or of the form GROUP-N.
std::optional<InstanceName> read_instance_name(const Context& context, const Node& name,
                                               GroupSpec& group, bool is_new);

/// One of the group's own configurations.
const Configuration* find_configuration(const Context& context, const GroupSpec& group,
                                        const Node& name);
/// A list of names, or of objects with `type_choice_fields`.
std::vector<TypeChoice> read_type_list(Context& context, const Node& list);
/// Reads `versions` and `default_version`. `read` is given each entry of `versions`, or, if there
/// is none, the template itself as version 1.
LaunchTemplate read_template_versions(Context& context, const Node& node,
                                      const std::function<Configuration(const Node&)>& read);
std::optional<TemplateId> read_template_id(const Context& context, const Node& name);
/// The provider's words for a template's default version and for its latest.
struct VersionWords {
  std::string_view by_default;
  std::string_view latest;
};
TemplateVersion read_template_version(const Context& context, const Node& version,
                                      std::optional<TemplateId> id, VersionWords words);

}  // namespace fleetsim::input
