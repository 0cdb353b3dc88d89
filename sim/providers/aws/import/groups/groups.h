#pragma once

// Translates Auto Scaling groups, with all that belongs to them.

#include <span>
#include <string_view>

#include "sim/import/translation/translation.h"
#include "sim/providers/aws/import/groups/alarms.h"
#include "sim/providers/aws/import/groups/launch_sources.h"
#include "sim/providers/aws/import/kinds.h"

namespace fleetsim::aws {

/// Fills in every one of `translation.groups`.
void translate_groups(import::Translation& translation);

// The parts of a group, in the order in which they are translated.

/// Fills in `translation.addresses_in_use`, before any group is translated.
void count_subnet_addresses(import::Translation& translation);
void translate_subnets(import::Translation& translation, import::GroupDraft& group);
void translate_target_groups(import::Translation& translation, import::GroupDraft& group);
/// Returns the names of those that an alarm can run.
PolicyNames translate_policies(import::Translation& translation, import::GroupDraft& group,
                               WatchedMetrics& metrics);
void translate_schedules(import::Translation& translation, import::GroupDraft& group);
void translate_hooks(import::Translation& translation, import::GroupDraft& group);
/// Whether the plan's update of the group starts a refresh (AWS-TF-1).
bool update_starts_refresh(const import::GroupDraft& group);
void translate_refreshes(import::Translation& translation, import::GroupDraft& group,
                         GroupAlarms& alarms);
/// What a group launched before a plan that may change that.
struct FormerLaunches {
  ImportedSource source;
  /// The translation of what runs before the plan.
  const import::Translation* earlier = nullptr;
};
/// `former` is null if no plan changes what the group launches.
void translate_instances(import::Translation& translation, import::GroupDraft& group,
                         const ImportedSource& source, const FormerLaunches* former);

// What follows once all groups have been translated.

/// Warns of the attributes that belong to no target group.
void report_stray_attributes(import::Translation& translation);
/// Sets the scenario's `start` by the schedules.
void translate_calendar(import::Translation& translation);

/// The zones of a group whose subnets have been translated.
std::vector<std::string> planned_zones(import::Draft& draft, const import::GroupDraft& group);
/// Its zones before the plan. If the files do not tell them, this warns and guesses.
std::vector<std::string> former_zones(import::Draft& draft, const import::Translation& earlier,
                                      const import::GroupDraft& group);
/// The entries of a list, which Pulumi and the API name in the plural.
std::span<const input::Node> entries_in(const input::Node& values, std::string_view singular);
/// Removes the blocks that are left empty once their unset arguments have been dropped.
void drop_empty_blocks(input::Node& node);
/// Whether an instance of the API's is being terminated or detached, or has been.
bool is_leaving_group(const import::Resource& instance);

}  // namespace fleetsim::aws
