// What a group launches from: its configurations, or a launch template.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/import/terraform_configuration.h"
#include "sim/import/translation.h"
#include "sim/input/format.h"
#include "sim/input/literals.h"

namespace fleetsim {
namespace {

constexpr const char* kGuessedType = "ecs.g7.large";

const Names& type_arguments() {
  static const Names names{"instance_type_override", "instance_types", "instance_type",
                           "instance_pattern_info"};
  return names;
}

/// The service reports the types in several ways at once, and the scenario takes one.
void keep_one_list_of_types(const Resource& resource, Node& node) {
  const std::span<const Node> weights = entries_at(resource.values, "weighted_capacities");
  const std::span<const Node> types = node.items("instance_types");
  if (!weights.empty() && weights.size() == types.size()) {
    Node overrides = Node::list();
    for (std::size_t index = 0; index < types.size(); ++index) {
      overrides.children.push_back(
          object_of({{"instance_type", types[index]},
                     {"weighted_capacity", Node::of(number_in(weights[index]).value_or(1))}}));
    }
    const auto weighs = [](const Node& weight) { return number_in(weight) > 1; };
    if (std::ranges::any_of(weights, weighs))
      node.put("instance_type_override", std::move(overrides));
  }
  bool has_types = false;
  for (const std::string_view name : type_arguments()) {
    if (has_types) erase_values(node, {name});
    has_types = has_types || node.find(name) != nullptr;
  }
}

void settle_weights(Draft& draft, const Resource& resource, Node* overrides,
                    const std::string& path, bool provider_sends_zero) {
  const auto has_weight = [](const Node& entry) {
    return entry.find("weighted_capacity") != nullptr;
  };
  if (overrides == nullptr || std::ranges::all_of(overrides->children, has_weight)) return;
  const bool some_have = std::ranges::any_of(overrides->children, has_weight);
  for (Node& entry : overrides->children) {
    if (some_have && !has_weight(entry)) entry.put("weighted_capacity", Node::of(1.0));
  }
  if (provider_sends_zero && resource.origin == Resource::Origin::kToCreate) {
    draft.warn(Concern::kProviderSends, resource, path,
               "the provider sends an omitted `weighted_capacity` as 0, which the API does not "
               "allow; it is simulated as 1 (TF-8)",
               "write a weight for every type");
  } else if (some_have) {
    draft.guess(resource, path, "the types without a weight are taken to weigh 1", "[...]");
  }
}

void round_bid(Draft& draft, const Resource& resource, Node* bid, const std::string& path) {
  if (bid == nullptr || !bid->is_number() || resource.is_from_api()) return;
  const double sent = parse_number(fmt::format("{:.2f}", bid->number)).value_or(0);
  if (sent == bid->number) return;
  draft.warn(Concern::kProviderSends, resource, path,
             fmt::format("the provider rounds the price limit {} to {} (TF-7)", bid->number, sent),
             "write a limit with two decimals");
  bid->number = sent;
}

void settle_bids(Draft& draft, const Resource& resource, Node& node, const std::string& path) {
  Node* bids = node.find("spot_price_limit");
  if (bids == nullptr) return;
  if (is_zero(*bids) || (node.find("spot_strategy") == nullptr && bids->is_number())) {
    erase_values(node, {"spot_price_limit"});
    return;
  }
  if (resource.kind == ResourceKind::kTemplate) return;
  const std::string place = path_to(path, "spot_price_limit");
  round_bid(draft, resource, bids, place);
  for (Node& entry : bids->children) round_bid(draft, resource, entry.find("price_limit"), place);
}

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

Node translate_source(Translation& translation, const Resource& resource, const std::string& path,
                      bool containers) {
  Draft& draft = translation.draft;
  Names handled{"active",
                "enable",
                "substitute",
                "latest_version_number",
                "default_version_number",
                "update_default_version_number",
                "version_description",
                "template_tags",
                "template_resource_group_id",
                "network_type",
                "vpc_id"};
  if (!containers) handled.insert(handled.end(), {"cpu", "memory"});
  Node node =
      draft.arguments(resource, record_under(group_record(), "configurations"), path, handled);
  if (number_at(node, "spot_duration") == 0 &&
      (!resource.means_zero("spot_duration") || node.find("spot_strategy") == nullptr)) {
    erase_values(node, {"spot_duration"});
    if (node.find("spot_strategy") != nullptr) {
      draft.guess(resource, path_to(path, "spot_duration"),
                  "a stored `spot_duration` of 0 is taken to mean unset, so an hour is protected",
                  "0");
    }
  }
  if (number_at(node, "termination_grace_period_seconds") == 0)
    erase_values(node, {"termination_grace_period_seconds"});
  if (number_at(node, "memory") == 0) erase_values(node, {"memory"});
  if (Node* patterns = node.find("instance_pattern_info")) {
    for (Node& pattern : patterns->children) std::erase_if(pattern.children, is_zero);
  }
  keep_one_list_of_types(resource, node);
  settle_weights(draft, resource, node.find("instance_type_override"),
                 path_to(path, "instance_type_override"), true);
  settle_bids(draft, resource, node, path);
  return node;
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
  return active.empty() ? text_at(configuration.values, "lifecycle_state") == "Active"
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
    if (age > Duration{}) configurations.children[index].put("age", Node::of(format_duration(age)));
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

void use_template(Translation& translation, GroupDraft& group) {
  const Resource& resource = *group.resource;
  const std::string version = text_at(resource.values, "launch_template_version");
  settle_weights(translation.draft, resource, group.node.find("launch_template_override"),
                 group.path_of("launch_template_override"), false);
  const std::string name =
      translate_template(translation, resource, value_at(resource.values, "launch_template_id"),
                         version, value_at(group.node, "launch_template_override"));
  group.node.put("launch_template_id", Node::of(name));
  if (!version.empty() && version != "Default")
    group.node.put("launch_template_version", Node::of(version));
  translation.report_guessed_link(resource, "launch_template_id",
                                  group.path_of("launch_template_id"), "NAME");
  if (Node* overrides = group.node.find("launch_template_override")) {
    for (Node& entry : overrides->children) {
      if (is_zero(value_at(entry, "spot_price_limit"))) erase_values(entry, {"spot_price_limit"});
      round_bid(translation.draft, resource, entry.find("spot_price_limit"),
                group.path_of("launch_template_override"));
    }
  }
  note_types(translation, resource, group.node);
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

/// The versions of a template that the files hold, under their numbers.
Node template_versions(Translation& translation, const Resource& first, const std::string& path) {
  Node node = object_of({{"versions", Node::object()}});
  for (const Resource* each : translation.all(ResourceKind::kTemplate)) {
    if (each->id != first.id || each->is_from_api() != first.is_from_api()) continue;
    const double number = std::max(
        1.0,
        number_at(each->values, each->is_from_api() ? "version_number" : "latest_version_number")
            .value_or(1));
    const std::string key = fmt::format("{}", number);
    section(node, "versions")
        .put(key, translate_source(translation, *each, path_to(path + ".versions", key), false));
    if (is_true_at(each->values, "default_version")) node.put("default_version", Node::of(number));
  }
  return node;
}

}  // namespace

void note_types(Translation& translation, const Resource& resource, const Node& node) {
  for (const Node& child : node.children) {
    const bool names_type = child.key == "instance_type" || node.key == "instance_types";
    if (child.is_text() && names_type) translation.types.emplace(child.text, &resource);
    note_types(translation, resource, child);
  }
}

void ensure_types(Translation& translation, const Resource& resource, Node& node,
                  const std::string& path) {
  const auto is_given = [&](std::string_view name) { return node.find(name) != nullptr; };
  if (std::ranges::any_of(type_arguments(), is_given) || is_given("instance_patterns")) return;
  node.put("instance_types", list_of({Node::of(kGuessedType)}));
  translation.draft.guess(resource, path_to(path, "instance_types"),
                          fmt::format("the instance type is taken to be {}", kGuessedType),
                          R"(["TYPE"])");
}

std::string translate_template(Translation& translation, const Resource& user, const Node& link,
                               const std::string& version, const Node& overrides) {
  Draft& draft = translation.draft;
  const Resource* resource = translation.find(ResourceKind::kTemplate, link);
  std::string name =
      resource == nullptr ? translation.printable_id(link, "template") : resource->id;
  if (resource != nullptr && !resource->is_from_api())
    name = label_of_address(resource->scope, resource->name, resource->key);
  const std::string path = path_to("launch_templates", name);
  if (section(draft.root(), "launch_templates").find(name) == nullptr) {
    Node added = resource != nullptr
                     ? template_versions(translation, *resource, path)
                     : object_of({{"versions", object_of({{"1", Node::object()}})}});
    if (resource == nullptr) {
      draft.guess(user, path + ".spot_strategy",
                  "its launch template is not in these files, and is taken to be on-demand",
                  "SpotAsPriceGo");
    }
    for (Node& each : section(added, "versions").children) {
      if (each.find("instance_type") == nullptr && !overrides.children.empty())
        each.put("instance_type", value_at(overrides.children[0], "instance_type"));
      ensure_types(translation, user, each, path_to(path + ".versions", each.key));
    }
    note_types(translation, resource != nullptr ? *resource : user, added);
    section(draft.root(), "launch_templates").put(name, std::move(added));
  }
  Node& versions = section(section(section(draft.root(), "launch_templates"), name), "versions");
  if (parse_number(version) && versions.find(version) == nullptr) {
    Node copy = versions.children.back();
    draft.guess(user, path_to(path + ".versions", version),
                fmt::format("version {} of its launch template is not in these files, and is taken "
                            "to equal version {}",
                            version, copy.key),
                R"({"image_id": "IMAGE"})");
    versions.put(version, std::move(copy));
  }
  return name;
}

void translate_sources(Translation& translation, GroupDraft& group) {
  const Resource& resource = *group.resource;
  std::vector<const Resource*> resources = group.members_of(ResourceKind::kContainerConfiguration);
  if (!resources.empty()) group.node.put("group_type", Node::of("ECI"));
  std::ranges::copy(group.members_of(ResourceKind::kConfiguration), std::back_inserter(resources));
  const bool has_template = !is_unset(value_at(resource.values, "launch_template_id"));
  if (text_at(resource.values, "lifecycle_state") == "Inactive")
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
