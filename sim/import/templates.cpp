// Launch templates, and the groups that use them.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/launch_settings.h"
#include "sim/import/terraform_configuration.h"
#include "sim/input/literals.h"

namespace fleetsim {
namespace {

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

void use_template(Translation& translation, GroupDraft& group) {
  const Resource& resource = *group.resource;
  const std::string version = text_at(resource.values, "launch_template_version");
  settle_weights(translation.draft, resource, group.node.find("launch_template_override"),
                 group.path_of("launch_template_override"), false);
  const std::string name =
      translate_template(translation, resource, value_at(resource.values, "launch_template_id"),
                         version, value_at(group.node, "launch_template_override"));
  group.node.put("launch_template_id", Node::of(name));
  if (!version.empty() && !same_name(version, "Default"))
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

}  // namespace fleetsim
