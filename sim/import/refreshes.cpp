// A group's instance refresh, as an entry of the timeline.

#include <fmt/core.h>

#include "sim/import/launch_settings.h"
#include "sim/import/terraform_configuration.h"
#include "sim/input/format.h"

namespace fleetsim {
namespace {

bool is_over(const Resource& refresh) {
  const std::string status = text_at(refresh.values, "status");
  return refresh.is_from_api() && !status.empty() &&
         !is_among(status, {"Pending", "InProgress", "Paused", "CheckpointPause"});
}

Node refresh_action(Draft& draft, const GroupDraft& group, const Resource& refresh) {
  const std::string name = "refresh-" + label_of_address("", group.name, "");
  Node action = object_of({{"name", Node::of(name)},
                           {"at", Node::of("10m")},
                           {"do", Node::of("start_refresh")},
                           {"group", Node::of(group.name)}});
  Node arguments =
      draft.arguments(refresh, action_record(Verb::kStartRefresh), path_to("timeline", name),
                      {"status", "desired_configuration_launch_template_id",
                       "desired_configuration_scaling_configuration_id"});
  std::ranges::move(arguments.children, std::back_inserter(action.children));
  if (Node* checkpoints = action.find("checkpoints")) {
    for (Node& checkpoint : checkpoints->children) {
      if (checkpoint.is_object()) checkpoint = number_or_itself(value_at(checkpoint, "percentage"));
    }
  } else {
    erase_values(action, {"checkpoint_pause_time"});
  }
  return action;
}

void aim_refresh(Translation& translation, const GroupDraft& group, const Resource& refresh,
                 const std::string& path, Node& action) {
  constexpr const char* kTemplateId = "desired_configuration_launch_template_id";
  const Node& link = value_at(refresh.values, kTemplateId);
  if (!is_unset(link)) {
    const std::string name =
        translate_template(translation, refresh, link,
                           text_at(action, "desired_configuration_launch_template_version"),
                           value_at(action, "desired_configuration_launch_template_overrides"));
    action.put(kTemplateId, Node::of(name));
  }
  const std::string id = text_at(refresh.values, "desired_configuration_scaling_configuration_id");
  if (!id.empty() && is_unset(link) && action.find("desired_configuration_image_id") == nullptr) {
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
  note_types(translation, refresh, action);
}

void settle_skip_matching(Draft& draft, const GroupDraft& group, const Resource& refresh,
                          const std::string& path, Node& action) {
  if (!refresh.is_from_api() && is_unset(value_at(refresh.values, "skip_matching"))) {
    action.put("skip_matching", Node::flag(false));
    draft.warn(Concern::kProviderSends, refresh, path + ".skip_matching",
               "the provider sends an omitted `skip_matching` as false, not as the API's true, so "
               "instances that already match are replaced too (REF-6)",
               "write `skip_matching`");
  }
  if (!group.image.empty() && text_at(action, "desired_configuration_image_id") == group.image &&
      action.find("skip_matching") == nullptr) {
    action.put("may_fail", Node::flag(true));
    draft.remark(path + ".may_fail",
                 "The group launches this image already, so there may be nothing to refresh");
  }
}

void translate_refresh(Translation& translation, const GroupDraft& group, const Resource& refresh) {
  Draft& draft = translation.draft;
  const std::string path = fmt::format("timeline[{}]", draft.root().items("timeline").size());
  Node action = refresh_action(draft, group, refresh);
  aim_refresh(translation, group, refresh, path, action);
  settle_skip_matching(draft, group, refresh, path, action);
  translation.report_guessed_link(refresh, "scaling_group_id", path + ".group", "GROUP");
  translation.refreshed_groups[refresh.address] = group.name;
  append_to(draft.root(), "timeline", std::move(action));
}

}  // namespace

void translate_refreshes(Translation& translation, const GroupDraft& group) {
  bool has_one = false;
  for (const Resource* refresh : group.members_of(ResourceKind::kRefresh)) {
    if (is_over(*refresh)) {
      translation.draft.pass_over("refreshes that have ended or are being undone");
    } else if (std::exchange(has_one, true)) {
      translation.draft.skip(*refresh, "a group runs one refresh at a time",
                             "add it to the `timeline`");
    } else {
      translate_refresh(translation, group, *refresh);
    }
  }
}

}  // namespace fleetsim
