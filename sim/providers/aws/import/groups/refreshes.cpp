// A group's `instance_refresh` block, and the refresh that a plan starts or the API reports.

#include "sim/import/translation/refreshes.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/providers/aws/import/groups/groups.h"
#include "sim/providers/aws/scenario/fields/fields.h"

namespace fleetsim::aws {

using import::GroupDraft;
using import::next_entry_path;
using import::refresh_entry;
using import::Resource;
using import::Translation;
using import::value_at;
using input::Node;

namespace {

void settle_preferences(const Resource& user, Node& holder, GroupAlarms& alarms,
                        const std::string& path) {
  Node* preferences = holder.find("preferences");
  if (preferences == nullptr) return;
  if (preferences->find("checkpoint_percentages") == nullptr)
    import::erase_values(*preferences, {"checkpoint_delay"});
  alarms.watch(user, *preferences, input::path_to(path, "preferences"));
}

void warn_of_strategy(import::Draft& draft, const Resource& user, const Node& refresh,
                      const std::string& path) {
  const std::string strategy = import::text_at(refresh, "strategy");
  if (strategy.empty() || import::same_name(strategy, "Rolling")) return;
  draft.warn(WarningCode::kNotModelled, user, path,
             fmt::format("the refresh strategy {} is not simulated, so the instances are replaced "
                         "as under Rolling",
                         strategy),
             "do not rely on the refresh's length, its dip in capacity or its cost");
}

void restart_reported_refresh(Translation& translation, const GroupDraft& group,
                              const Resource& refresh, GroupAlarms& alarms) {
  import::Draft& draft = translation.draft;
  const std::string path = next_entry_path(draft);
  warn_of_strategy(draft, refresh, refresh.values, path);
  Node entry = refresh_entry(group);
  Node pace = draft.arguments(
      import::part_of(refresh,
                      input::object_of({{"preferences", value_at(refresh.values, "preferences")}})),
      instance_refresh_record(), path);
  settle_preferences(refresh, pace, alarms, path);
  Node& preferences = import::section(pace, "preferences");

  const Node& desired = value_at(refresh.values, "desired_configuration");
  if (names_launch_source(desired)) {
    const ImportedSource source = translate_launch_source(
        translation, translation.parts.emplace_back(import::part_of(refresh, desired)),
        input::path_to(path, "desired_configuration"));
    import::section(entry, "desired_configuration").put(source.field.key, source.field);
  } else {
    import::erase_values(preferences, {"auto_rollback"});
  }
  entry.put("preferences", std::move(preferences));
  draft.remark(path, fmt::format("The refresh {} has not ended, and is started anew", refresh.id));
  import::append_to(draft.root(), "timeline", std::move(entry));
}

}  // namespace

bool update_starts_refresh(const GroupDraft& group) {
  const Node* block = group.node.find("instance_refresh");
  if (block == nullptr) return false;
  input::Names triggers{"launch_template", "mixed_instances_policy", "launch_configuration"};
  for (const Node& trigger : block->items("triggers")) triggers.push_back(trigger.text);
  return std::ranges::any_of(triggers, [&](std::string_view argument) {
    return group.resource->is_edited(argument) ||
           group.resource->is_edited(fmt::format("{}s", argument));
  });
}

void translate_refreshes(Translation& translation, GroupDraft& group, GroupAlarms& alarms) {
  import::Draft& draft = translation.draft;
  if (Node* block = group.node.find("instance_refresh"))
    settle_preferences(*group.resource, *block, alarms, group.path_of("instance_refresh"));
  warn_of_strategy(draft, *group.resource,
                   import::block_at(group.resource->values, "instance_refresh"),
                   group.path_of("instance_refresh"));

  bool has_refresh = update_starts_refresh(group);
  if (has_refresh) {
    draft.remark(next_entry_path(draft),
                 "The apply starts this, at the pace of the group's `instance_refresh` (AWS-TF-1)");
    import::append_to(draft.root(), "timeline", refresh_entry(group));
    translation.refreshed_groups[group.resource->address] = group.name;
  }
  for (const Resource* refresh : group.members_of(import::kRefreshKind)) {
    if (!import::is_among(import::text_at(refresh->values, "status"),
                          {"Pending", "InProgress", "Baking"})) {
      draft.pass_over("refreshes that have ended or are being undone");
    } else if (std::exchange(has_refresh, true)) {
      draft.skip(*refresh, "another refresh of its group takes its place (AWS-TF-3)",
                 "wait for it to end before you apply");
    } else {
      restart_reported_refresh(translation, group, *refresh, alarms);
    }
  }
}

}  // namespace fleetsim::aws
