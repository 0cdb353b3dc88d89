// A group's instance refresh, as an entry of the timeline.

#include "sim/import/translation/refreshes.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/providers/alibaba/import/files/resource_types.h"
#include "sim/providers/alibaba/import/groups/groups.h"
#include "sim/providers/alibaba/scenario/fields.h"

namespace fleetsim::alibaba {

using import::Draft;
using import::GroupDraft;
using import::Resource;
using import::Translation;
using import::value_at;
using input::Node;

namespace {

/// The status before any plan. The API's is newer than a stored one.
std::string current_status(const Translation& translation, const Resource& refresh) {
  if (refresh.is_new()) return {};
  const Resource* live = translation.live(refresh);
  return import::text_at(live != nullptr ? live->values : refresh.former_values(), "status");
}

Node refresh_action(Draft& draft, const GroupDraft& group, const Resource& refresh) {
  Node action = import::refresh_entry(group);
  const std::string name = import::text_at(action, "name");
  Node arguments =
      draft.arguments(refresh, action_record(Verb::kStartRefresh), input::path_to("timeline", name),
                      {"status", "desired_configuration_launch_template_id",
                       "desired_configuration_launch_template_version",
                       "desired_configuration_scaling_configuration_id"});
  std::ranges::move(arguments.children, std::back_inserter(action.children));
  if (Node* checkpoints = action.find("checkpoints")) {
    for (Node& checkpoint : checkpoints->children) {
      if (checkpoint.is_object())
        checkpoint = import::number_or_itself(value_at(checkpoint, "percentage"));
    }
  } else {
    import::erase_values(action, {"checkpoint_pause_time"});
  }
  return action;
}

/// Adds what the refresh replaces instances with, and returns whether the group launches that
/// already.
bool aim_refresh(Translation& translation, const GroupDraft& group, const Resource& refresh,
                 const std::string& path, Node& action) {
  constexpr const char* kTemplateId = "desired_configuration_launch_template_id";
  bool is_launched_already =
      !group.image.empty() &&
      import::text_at(action, "desired_configuration_image_id") == group.image;
  const Node& link = value_at(refresh.values, kTemplateId);
  if (!import::is_unset(link)) {
    constexpr const char* kVersion = "desired_configuration_launch_template_version";
    const import::TemplateUse use = import::translate_template(
        translation, template_rules(), refresh, link, value_at(refresh.values, kVersion),
        value_at(action, "desired_configuration_launch_template_overrides"));
    action.put(kTemplateId, Node::of(use.name));
    if (!use.version.empty()) action.put(kVersion, Node::of(use.version));
    // The service reports the template's image beside it.
    if (!refresh.is_new()) import::erase_values(action, {"desired_configuration_image_id"});
    is_launched_already = use.configuration() == group.template_version;
  }
  const std::string id =
      import::text_at(refresh.values, "desired_configuration_scaling_configuration_id");
  if (!id.empty() && import::is_unset(link) &&
      action.find("desired_configuration_image_id") == nullptr) {
    const auto configuration = group.configuration_names.find(id);
    if (configuration != group.configuration_names.end()) {
      action.put("configuration", Node::of(configuration->second));
    } else {
      translation.draft.guess(refresh, path + ".configuration",
                              fmt::format("its configuration {} is not in these files, so it is "
                                          "taken to lead to the active one",
                                          id),
                              "NAME");
    }
  }
  translation.note_types(refresh, action);
  return is_launched_already;
}

void settle_skip_matching(Draft& draft, const Resource& refresh, const std::string& path,
                          bool is_launched_already, Node& action) {
  if (!refresh.is_from_api() && import::is_unset(value_at(refresh.values, "skip_matching"))) {
    action.put("skip_matching", Node::flag(false));
    draft.warn(WarningCode::kProviderSends, refresh, path + ".skip_matching",
               "the provider sends an omitted `skip_matching` as false, not as the API's true, so "
               "instances that already match are replaced too (REF-6)",
               "write `skip_matching`");
  }
  if (is_launched_already && action.find("skip_matching") == nullptr) {
    action.put("may_fail", Node::flag(true));
    draft.remark(path + ".may_fail",
                 "The group launches this already, so there may be nothing to refresh");
  }
}

/// The provider acts on two planned statuses, and ignores any other.
bool is_to_be_ended(const Resource& refresh) {
  return refresh.is_edited("status") && import::is_among(import::text_at(refresh.values, "status"),
                                                         {"Cancelled", "RollbackSuccessful"});
}

std::optional<Node> planned_ending(const Resource& refresh, const Node& start) {
  if (!is_to_be_ended(refresh)) return std::nullopt;
  const bool cancels = import::is_word_at(refresh.values, "status", "Cancelled");
  Node action = input::object_of(
      {{"name", Node::of((cancels ? "cancel-" : "rollback-") + import::text_at(start, "name"))},
       {"at", Node::of("10m1s")},
       {"do", Node::of(cancels ? "cancel_refresh" : "rollback_refresh")},
       {"group", value_at(start, "group")}});
  if (start.find("may_fail") != nullptr) action.put("may_fail", Node::flag(true));
  return action;
}

void translate_refresh(Translation& translation, const GroupDraft& group, const Resource& refresh) {
  Draft& draft = translation.draft;
  const std::string path = import::next_entry_path(draft);
  Node action = refresh_action(draft, group, refresh);
  const bool is_launched_already = aim_refresh(translation, group, refresh, path, action);
  settle_skip_matching(draft, refresh, path, is_launched_already, action);
  translation.report_guessed_link(refresh, "scaling_group_id", path + ".group", "GROUP");
  translation.refreshed_groups[refresh.address] = group.name;
  std::optional<Node> ending = planned_ending(refresh, action);
  import::append_to(draft.root(), "timeline", std::move(action));
  if (!ending) return;
  draft.guess(refresh, import::next_entry_path(draft) + ".at",
              "the plan ends it, and it is taken to be in its first batch by then", "TIME");
  import::append_to(draft.root(), "timeline", std::move(*ending));
}

/// A drill refreshes a group with the settings that its timeline gives. When a plan starts a
/// refresh, the one to compare it with is the group's last, so the earlier side keeps that one's
/// settings.
void keep_last_settings(Draft& draft, const GroupDraft& group,
                        std::span<const Resource* const> ended) {
  const Resource* last = ended.front();
  const auto recency = [](const Resource* each) {
    return std::pair(each->is_replaced, import::time_at(each->values, "start_time"));
  };
  for (const Resource* each : ended) {
    if (recency(each) >= recency(last)) last = each;
  }
  Node action = refresh_action(draft, group, *last);
  std::erase_if(action.children,
                [](const Node& field) { return field.key.starts_with("desired_configuration"); });
  action.put("may_fail", Node::flag(true));
  import::append_to(draft.root(), "timeline", std::move(action));
}

}  // namespace

void translate_refreshes(Translation& translation, const GroupDraft& group) {
  Draft& draft = translation.draft;
  std::vector<const Resource*> open;
  std::vector<const Resource*> ended;
  for (const Resource* refresh : group.members_of(import::kRefreshKind))
    (is_open_status(current_status(translation, *refresh)) ? open : ended).push_back(refresh);
  for (const Resource* refresh : ended) {
    if (is_to_be_ended(*refresh)) {
      draft.skip(*refresh,
                 "it is no longer open, and a change of `status` cannot cancel or undo it",
                 "start a new refresh to the earlier image or version");
    } else {
      draft.pass_over("refreshes that have ended or are being undone");
    }
  }
  if (open.empty()) {
    if (!ended.empty() && translation.groups_to_be_refreshed.contains(group.name))
      keep_last_settings(draft, group, ended);
    return;
  }
  // The refresh that a plan starts is the one that its reader is asking about.
  std::ranges::stable_partition(open, &Resource::is_new);
  translate_refresh(translation, group, *open.front());
  for (const Resource* refresh : std::span(open).subspan(1))
    draft.skip(*refresh, "a group runs one refresh at a time", "add it to the `timeline`");
}

}  // namespace fleetsim::alibaba
