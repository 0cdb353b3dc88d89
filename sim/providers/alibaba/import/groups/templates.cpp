// Launch templates, and the groups that use them.

#include "sim/providers/alibaba/import/groups/groups.h"
#include "sim/providers/alibaba/import/groups/launch_settings.h"

namespace fleetsim::alibaba {

using import::value_at;
using input::Node;

namespace {

Node translate_template_version(import::Translation& translation, const import::Resource& resource,
                                const std::string& path) {
  return translate_launch_settings(translation, resource, path, false);
}

void warn_of_absent_template(import::Draft& draft, const import::Resource& user,
                             const std::string& path) {
  draft.guess(user, path + ".spot_strategy",
              "its launch template is not in these files, and is taken to be on-demand",
              "SpotAsPriceGo");
}

}  // namespace

const import::TemplateRules& template_rules() {
  static const import::TemplateRules rules{
      .latest_word = "Latest",
      .default_word = "Default",
      .default_version_argument = "default_version_number",
      .update_default_argument = "update_default_version_number",
      .unversioned_arguments = {"default_version_number", "update_default_version_number",
                                "template_tags"},
      .translate_version = translate_template_version,
      .ensure_types = ensure_types,
      .warn_of_absence = warn_of_absent_template,
  };
  return rules;
}

void use_template(import::Translation& translation, import::GroupDraft& group) {
  const import::Resource& resource = *group.resource;
  settle_weights(translation.draft, resource, group.node.find("launch_template_override"),
                 group.path_of("launch_template_override"), false);
  const import::TemplateUse use = import::translate_template(
      translation, template_rules(), resource, value_at(resource.values, "launch_template_id"),
      value_at(resource.values, "launch_template_version"),
      value_at(group.node, "launch_template_override"));
  group.node.put("launch_template_id", Node::of(use.name));
  if (!use.version.empty() && !import::same_name(use.version, "Default"))
    group.node.put("launch_template_version", Node::of(use.version));
  group.template_version = use.configuration();
  const Node& versions = value_at(
      import::section(import::section(translation.draft.root(), "launch_templates"), use.name),
      "versions");
  const Node* version = versions.find(use.number);
  group.launches_spot = version != nullptr && version->find("spot_strategy") != nullptr;
  group.is_launch_edited = use.is_edited || resource.is_edited("launch_template_id") ||
                           resource.is_edited("launch_template_version");
  translation.report_guessed_link(resource, "launch_template_id",
                                  group.path_of("launch_template_id"), "NAME");
  if (Node* overrides = group.node.find("launch_template_override")) {
    for (Node& entry : overrides->children) {
      if (import::is_zero(value_at(entry, "spot_price_limit")))
        import::erase_values(entry, {"spot_price_limit"});
      round_bid(translation.draft, resource, entry.find("spot_price_limit"),
                group.path_of("launch_template_override"));
    }
  }
  translation.note_types(resource, group.node);
}

}  // namespace fleetsim::alibaba
