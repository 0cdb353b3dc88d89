// What a group launches from: its configurations, or a launch template.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/launch_settings.h"

namespace fleetsim {
namespace {

/// A pair counts only if its vSwitch is one of the group's.
void settle_priorities(Draft& draft, const GroupDraft& group, Node& node) {
  Node* pairs = node.find("custom_priorities");
  if (pairs == nullptr) return;
  const std::size_t dropped = std::erase_if(pairs->children, [&](const Node& pair) {
    return std::ranges::count(group.node.items("vswitch_ids"), text_at(pair, "vswitch_id"),
                              &Node::text) == 0;
  });
  if (dropped > 0) draft.pass_over("custom_priorities outside the group's vSwitches");
}

void ensure_size(Translation& translation, const Resource& resource, Node& node,
                 const std::string& path) {
  if (node.find("instance_types") != nullptr) return;
  for (const auto& [name, standard] : {std::pair{"cpu", 2.0}, {"memory", 4.0}}) {
    const auto gives = [field = name](const Node& part) { return number_at(part, field) > 0; };
    if (gives(node) || std::ranges::any_of(node.items("containers"), gives)) continue;
    node.put(name, Node::of(standard));
    translation.draft.guess(resource, path_to(path, name),
                            fmt::format("`{}` is taken to be {}", name, standard), "NUMBER");
  }
}

bool is_active_source(const Resource& group, const Resource& configuration) {
  if (!configuration.is_from_api()) return is_true_at(configuration.values, "active");
  const std::string active = text_at(group.values, "active_scaling_configuration_id");
  return active.empty() ? is_word_at(configuration.values, "lifecycle_state", "Active")
                        : active == configuration.id;
}

/// Older configurations go first on a scale-in.
void date_configurations(std::span<const Resource* const> resources, Node& configurations) {
  Duration newest{};
  for (const Resource* each : resources)
    newest = std::max(newest, time_at(each->values, "creation_time").value_or(newest));
  for (std::size_t index = 0; index < resources.size(); ++index) {
    const Duration age =
        newest - time_at(resources[index]->values, "creation_time").value_or(newest);
    if (age > Duration{})
      configurations.children[index].put("age", Node::of(duration_literal(age)));
  }
}

/// Returns the active one.
const Resource* translate_configurations(Translation& translation, GroupDraft& group,
                                         std::span<const Resource* const> resources) {
  const bool containers = text_at(group.node, "group_type") == "ECI";
  const std::vector<std::string> names = names_for(resources);
  const Resource* active = nullptr;
  Node configurations = Node::object();
  for (std::size_t index = 0; index < resources.size(); ++index) {
    const Resource& resource = *resources[index];
    const std::string path = path_to(group.path_of("configurations"), names[index]);
    Node node = translate_source(translation, resource, path, containers);
    (containers ? ensure_size : ensure_types)(translation, resource, node, path);
    settle_priorities(translation.draft, group, node);
    note_types(translation, *group.resource, node);
    translation.report_guessed_link(resource, "scaling_group_id", path, "null");
    group.configuration_names[resource.id] = names[index];
    if (is_active_source(*group.resource, resource)) active = &resource;
    if (active == &resource || index == 0) group.image = text_at(node, "image_id");
    configurations.put(names[index], std::move(node));
  }
  date_configurations(resources, configurations);
  group.node.put("configurations", std::move(configurations));
  return active;
}

void settle_enabled(Draft& draft, GroupDraft& group, std::span<const Resource* const> resources,
                    const Resource* active) {
  const auto enables = [](const Resource* each) {
    return each->is_from_api() || is_true_at(each->values, "enable") ||
           each->kind == ResourceKind::kContainerConfiguration;
  };
  if (group.resource->is_from_api() ||
      (active != nullptr && std::ranges::any_of(resources, enables)))
    return;
  group.node.put("enabled", Node::flag(false));
  draft.warn(Concern::kProviderSends, *group.resource, group.path_of("enabled"),
             fmt::format("no configuration has `{} = true`, so the group stays Inactive, with no "
                         "instances (TF-6)",
                         active == nullptr ? "active" : "enable"),
             "write `active = true` and `enable = true` in its scaling configuration");
}

}  // namespace

void translate_sources(Translation& translation, GroupDraft& group) {
  const Resource& resource = *group.resource;
  std::vector<const Resource*> resources = group.members_of(ResourceKind::kContainerConfiguration);
  if (!resources.empty()) group.node.put("group_type", Node::of("ECI"));
  std::ranges::copy(group.members_of(ResourceKind::kConfiguration), std::back_inserter(resources));
  const bool has_template = !is_unset(value_at(resource.values, "launch_template_id"));
  if (is_word_at(resource.values, "lifecycle_state", "Inactive"))
    group.node.put("enabled", Node::flag(false));
  if (has_template) use_template(translation, group);

  // The API says that there is a configuration, even if it was not exported.
  Resource absent{.kind = ResourceKind::kConfiguration,
                  .origin = Resource::Origin::kApi,
                  .file = resource.file,
                  .address = resource.address,
                  .id = text_at(resource.values, "active_scaling_configuration_id")};
  absent.name = absent.id;
  if (!has_template && !absent.id.empty() &&
      std::ranges::count(resources, absent.id, &Resource::id) == 0) {
    resources.push_back(&absent);
  }
  if (resources.empty()) return;
  const Resource* active = translate_configurations(translation, group, resources);
  if (has_template) return;
  if (resources.size() > 1) {
    group.node.put(
        "active_configuration",
        Node::of(group.configuration_names[(active != nullptr ? active : resources[0])->id]));
  }
  settle_enabled(translation.draft, group, resources, active);
}

}  // namespace fleetsim
