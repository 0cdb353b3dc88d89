// What a group launches from: its configurations, or a launch template.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/import/translation/groups.h"
#include "sim/input/document/literals.h"
#include "sim/providers/alibaba/import/groups/groups.h"
#include "sim/providers/alibaba/import/groups/launch_settings.h"

namespace fleetsim::alibaba {

using import::Draft;
using import::GroupDraft;
using import::is_true_at;
using import::Resource;
using import::text_at;
using input::Node;

namespace {

/// A pair in `custom_priorities` counts only if its vSwitch is one of the group's.
void settle_priorities(Draft& draft, const GroupDraft& group, Node& node) {
  Node* pairs = node.find("custom_priorities");
  if (pairs == nullptr) return;
  const std::size_t dropped = std::erase_if(pairs->children, [&](const Node& pair) {
    return std::ranges::count(group.node.items("vswitch_ids"), text_at(pair, "vswitch_id"),
                              &Node::text) == 0;
  });
  if (dropped > 0) draft.pass_over("custom_priorities outside the group's vSwitches");
}

void ensure_size(import::Translation& translation, const Resource& resource, Node& node,
                 const std::string& path) {
  if (node.find("instance_types") != nullptr) return;
  for (const auto& [name, standard] : {std::pair{"cpu", 2.0}, {"memory", 4.0}}) {
    const auto gives = [field = name](const Node& part) {
      return import::number_at(part, field) > 0;
    };
    if (gives(node) || std::ranges::any_of(node.items("containers"), gives)) continue;
    node.put(name, Node::of(standard));
    translation.draft.guess(resource, input::path_to(path, name),
                            fmt::format("`{}` is taken to be {}", name, standard), "NUMBER");
  }
}

/// What in the files says that a configuration is the active one. Several may be marked `active`:
/// it is computed, so in a plan it stays true on a configuration that another is about to displace.
enum class ActiveEvidence : std::uint8_t {
  kNone,
  kPlanned,     // The plan activates it.
  kSubstitute,  // The plan deactivates another, which names it as its `substitute`.
  kLive,        // The API reports it as the group's active one.
  kWritten,     // It is marked as active, and its author wrote that.
  kStored,      // It is marked as active.
};

constexpr std::array kStrongestEvidenceFirst{ActiveEvidence::kPlanned, ActiveEvidence::kSubstitute,
                                             ActiveEvidence::kLive, ActiveEvidence::kWritten,
                                             ActiveEvidence::kStored};

ActiveEvidence evidence_for(const GroupDraft& group, const Resource& configuration,
                            std::span<const Resource* const> all) {
  const bool is_marked = is_true_at(configuration.values, "active");
  if (is_marked && (configuration.is_new() || configuration.is_edited("active")))
    return ActiveEvidence::kPlanned;
  if (configuration.is_edited("active")) return ActiveEvidence::kNone;
  const auto hands_over = [&](const Resource* other) {
    return other->is_edited("active") && !is_true_at(other->values, "active") &&
           text_at(other->values, "substitute") == configuration.id;
  };
  if (std::ranges::any_of(all, hands_over)) return ActiveEvidence::kSubstitute;
  const std::string live =
      group.live != nullptr ? text_at(group.live->values, "active_scaling_configuration_id") : "";
  if (!live.empty() && (live == configuration.id || live == configuration.former_id))
    return ActiveEvidence::kLive;
  if (is_marked && configuration.is_written("active")) return ActiveEvidence::kWritten;
  return is_marked || import::is_word_at(configuration.values, "lifecycle_state", "Active")
             ? ActiveEvidence::kStored
             : ActiveEvidence::kNone;
}

/// Returns null if no configuration is active.
const Resource* find_active(Draft& draft, const GroupDraft& group,
                            std::span<const Resource* const> resources) {
  std::map<ActiveEvidence, std::vector<const Resource*>> by_evidence;
  for (const Resource* each : resources)
    by_evidence[evidence_for(group, *each, resources)].push_back(each);
  for (const ActiveEvidence evidence : kStrongestEvidenceFirst) {
    const std::vector<const Resource*>& candidates = by_evidence[evidence];
    if (candidates.size() > 1) {
      draft.guess(*candidates.back(), group.path_of("active_configuration"),
                  "several configurations have `active = true`, and this one is taken to be active",
                  "NAME");
    }
    if (!candidates.empty()) return candidates.back();
  }
  return nullptr;
}

/// Gives each configuration its age, since a scale-in may remove the instances of the oldest first.
void date_configurations(std::span<const Resource* const> resources, Node& configurations) {
  Duration newest{};
  for (const Resource* each : resources)
    newest = std::max(newest, import::time_at(each->values, "creation_time").value_or(newest));
  for (std::size_t index = 0; index < resources.size(); ++index) {
    const Duration age =
        newest - import::time_at(resources[index]->values, "creation_time").value_or(newest);
    if (age > Duration{})
      configurations.children[index].put("age", Node::of(duration_literal(age)));
  }
}

/// `launched` is null if the group launches from a template instead.
void translate_configurations(import::Translation& translation, GroupDraft& group,
                              std::span<const Resource* const> resources,
                              const Resource* launched) {
  const bool containers = text_at(group.node, "group_type") == "ECI";
  const std::vector<std::string> names = import::names_for(resources);
  Node configurations = Node::object();
  for (std::size_t index = 0; index < resources.size(); ++index) {
    const Resource& resource = *resources[index];
    const std::string path = input::path_to(group.path_of("configurations"), names[index]);
    Node node = translate_launch_settings(translation, resource, path, containers);
    (containers ? ensure_size : ensure_types)(translation, resource, node, path);
    settle_priorities(translation.draft, group, node);
    translation.note_types(*group.resource, node);
    translation.report_guessed_link(resource, "scaling_group_id", path, "null");
    group.configuration_names[resource.id] = names[index];
    if (launched == &resource) {
      group.image = text_at(node, "image_id");
      group.launches_spot = node.find("spot_strategy") != nullptr;
      group.is_launch_edited =
          resource.is_new() || std::ranges::any_of(resources, [](const Resource* each) {
            return each->is_edited("active") || each->is_edited("spot_strategy");
          });
    }
    configurations.put(names[index], std::move(node));
  }
  date_configurations(resources, configurations);
  group.node.put("configurations", std::move(configurations));
}

bool enables_group(const Resource* configuration) {
  return is_true_at(configuration->values,
                    configuration->kind == kContainerConfigurationKind ? "active" : "enable");
}

/// The provider enables or disables a group only when `enable` changes. Returns nothing if
/// the plan does not change it.
std::optional<bool> planned_enabling(std::span<const Resource* const> resources) {
  std::optional<bool> planned;
  for (const Resource* each : resources) {
    const char* argument = each->kind == kContainerConfigurationKind ? "active" : "enable";
    if (enables_group(each) && (each->is_new() || each->is_edited(argument))) return true;
    if (each->is_edited("enable") && is_true_at(each->former_values(), "enable")) planned = false;
  }
  return planned;
}

void leave_inactive(Draft& draft, GroupDraft& group, std::string_view argument) {
  group.node.put("enabled", Node::flag(false));
  draft.warn(WarningCode::kProviderSends, *group.resource, group.path_of("enabled"),
             fmt::format("no configuration has `{} = true`, so the group is Inactive, with no "
                         "instances (TF-6)",
                         argument),
             "write `active = true` and `enable = true` in its scaling configuration");
}

/// The provider never reads `enable` back, so a state does not say whether the group is Active.
void settle_enabled(Draft& draft, GroupDraft& group, std::span<const Resource* const> resources,
                    const Resource* active) {
  const std::optional<bool> planned = planned_enabling(resources);
  if (!planned && group.live != nullptr) return;
  import::erase_values(group.node, {"enabled"});
  const auto is_off = [](const Resource* each) {
    return import::is_zero(import::value_at(each->values, "enable"));
  };
  const auto is_not_active = [](const Resource* each) {
    return each->is_new() || import::is_zero(import::value_at(each->values, "active"));
  };
  const bool is_new = group.resource->is_new();
  if (active == nullptr && (is_new || std::ranges::all_of(resources, is_not_active))) {
    leave_inactive(draft, group, "active");
  } else if (planned.value_or(std::ranges::any_of(resources, enables_group))) {
    return;
  } else if (planned || is_new || std::ranges::all_of(resources, is_off)) {
    leave_inactive(draft, group, "enable");
  } else {
    draft.warn(WarningCode::kImportGuess, *group.resource, group.path_of("enabled"),
               "the provider never reads `enable` back, so the group is taken to be Active (TF-6)",
               "give its DescribeScalingGroups response too");
  }
}

}  // namespace

void translate_configurations_and_template(import::Translation& translation, GroupDraft& group) {
  const Resource& resource = *group.resource;
  std::vector<const Resource*> resources = group.members_of(kContainerConfigurationKind);
  if (!resources.empty()) group.node.put("group_type", Node::of("ECI"));
  std::ranges::copy(group.members_of(kConfigurationKind), std::back_inserter(resources));
  const bool has_template =
      !import::is_unset(import::value_at(resource.values, "launch_template_id"));
  const Node& live = (group.live != nullptr ? *group.live : resource).values;
  if (import::is_word_at(live, "lifecycle_state", "Inactive"))
    group.node.put("enabled", Node::flag(false));
  if (has_template) use_template(translation, group);

  // The API says that there is a configuration, even if it was not exported.
  Resource absent{.kind = kConfigurationKind,
                  .origin = Resource::Origin::kApi,
                  .file = resource.file,
                  .address = resource.address,
                  .id = text_at(live, "active_scaling_configuration_id")};
  absent.name = absent.id;
  const auto stands_for_it = [&](const Resource* each) {
    return each->id == absent.id || each->former_id == absent.id ||
           is_any_of(evidence_for(group, *each, resources), ActiveEvidence::kPlanned,
                     ActiveEvidence::kSubstitute);
  };
  if (!has_template && !absent.id.empty() && std::ranges::none_of(resources, stands_for_it))
    resources.push_back(&absent);
  if (resources.empty()) return;
  if (has_template) {
    translate_configurations(translation, group, resources, nullptr);
    return;
  }
  const Resource* active = find_active(translation.draft, group, resources);
  const Resource* launched = active != nullptr ? active : resources[0];
  translate_configurations(translation, group, resources, launched);
  if (resources.size() > 1)
    group.node.put("active_configuration", Node::of(group.configuration_names[launched->id]));
  settle_enabled(translation.draft, group, resources, active);
}

}  // namespace fleetsim::alibaba
