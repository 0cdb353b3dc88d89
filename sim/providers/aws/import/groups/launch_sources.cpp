#include "sim/providers/aws/import/groups/launch_sources.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/inventory/address.h"
#include "sim/import/translation/templates.h"
#include "sim/providers/aws/import/files/resource_types.h"
#include "sim/providers/aws/import/groups/groups.h"
#include "sim/providers/aws/scenario/fields/fields.h"

namespace fleetsim::aws {

using import::block_at;
using import::Resource;
using import::text_at;
using import::Translation;
using import::value_at;
using input::Node;
using input::path_to;

namespace {

constexpr const char* kGuessedInstanceType = "m6i.large";
constexpr const char* kMixedField = "mixed_instances_policy";

std::string label_of_resource(const Resource& resource) {
  return resource.is_from_api()
             ? resource.id
             : import::label_of_address(resource.scope, resource.name, resource.key);
}

/// An image that may not be printed is named after what launches it. The name is the same on both
/// sides of a plan, unless the plan changes the image.
std::string image_stand_in(const Translation& translation, const Resource& resource) {
  const Node& image = value_at(resource.values, "image_id");
  const std::vector<Resource>& running = translation.running.resources;
  const auto former = std::ranges::find(running, resource.address, &Resource::address);
  const Node& former_image = former != running.end() ? value_at(former->values, "image_id") : image;
  const bool is_same = import::id_in(image) == import::id_in(former_image) &&
                       import::is_unknown(image) == import::is_unknown(former_image);

  return label_of_resource(resource) + (is_same ? "-image" : "-new-image");
}

/// A state holds 0 for a limit that is not set. A maximum of 0 accelerators is a limit, which
/// excludes them, unless the minimum asks for some.
void drop_unset_limits(Node& holder) {
  Node* requirements = holder.find("instance_requirements");
  if (requirements == nullptr) return;
  std::erase_if(requirements->children, import::is_zero);
  for (Node& range : requirements->children) {
    if (range.key == "accelerator_count" && import::number_at(range, "min").value_or(0) == 0)
      continue;
    std::erase_if(range.children,
                  [](const Node& bound) { return bound.key == "max" && import::is_zero(bound); });
  }
}

Node translate_machine(Translation& translation, const Resource& resource,
                       const input::Record& record, const std::string& path) {
  const Node& image = value_at(resource.values, "image_id");
  input::Names handled{"default_version"};
  if (import::is_withheld(image)) handled.emplace_back("image_id");
  Node machine = translation.draft.arguments(resource, record, path, handled);
  if (import::is_withheld(image)) {
    machine.put("image_id", Node::of(image_stand_in(translation, resource)));
    translation.draft.remark(
        path_to(path, "image_id"),
        fmt::format("Stands for its image, since {}", import::why_missing(image)));
  }
  if (import::is_zero(value_at(machine, "monitoring.enabled")))
    import::erase_values(machine, {"monitoring"});
  drop_unset_limits(machine);
  drop_empty_blocks(machine);
  return machine;
}

Node translate_template_version(Translation& translation, const Resource& resource,
                                const std::string& path) {
  return translate_machine(translation, resource, launch_template_record(), path);
}

/// An instance says what it is, even if the files lack its template.
std::string likely_instance_type(const Translation& translation, const Resource& user) {
  std::vector<const Resource*> instances{&user};
  const auto group = std::ranges::find(translation.groups, &user, &import::GroupDraft::resource);
  if (group != translation.groups.end()) instances = group->members_of(import::kInstanceKind);
  for (const Resource* instance : instances) {
    if (std::string type = text_at(instance->values, "instance_type"); !type.empty()) return type;
  }
  return kGuessedInstanceType;
}

void ensure_instance_type(Translation& translation, const Resource& user, Node& machine,
                          const std::string& path) {
  const Node& launch = block_at(user.values, "mixed_instances_policy.launch_template");
  const bool has_requirements = machine.find("instance_requirements") != nullptr;
  if (has_requirements || text_at(machine, "instance_type").empty())
    import::erase_values(machine, {"instance_type"});
  if (has_requirements || machine.find("instance_type") != nullptr ||
      std::ranges::any_of(entries_in(launch, "override"), &Node::is_object))
    return;
  const std::string type = likely_instance_type(translation, user);
  machine.put("instance_type", Node::of(type));
  translation.draft.guess(user, path_to(path, "instance_type"),
                          fmt::format("the instance type is taken to be {}", type), "TYPE");
}

void warn_of_absent_source(import::Draft& draft, const Resource& user, const std::string& path) {
  draft.warn(WarningCode::kImportGuess, user, path,
             "what it launches from is not in these files, and is taken to ask for no spot",
             "give the output of `aws ec2 describe-launch-template-versions` or `aws autoscaling "
             "describe-launch-configurations` too");
}

const import::TemplateRules& version_rules() {
  static const import::TemplateRules rules{
      .latest_word = "$Latest",
      .default_word = "$Default",
      .default_version_argument = "default_version",
      .update_default_argument = "update_default_version",
      .unversioned_arguments = {"default_version", "update_default_version", "latest_version",
                                "tags", "tags_all", "region"},
      .translate_version = translate_template_version,
      .ensure_types = ensure_instance_type,
      .warn_of_absence = warn_of_absent_source,
  };
  return rules;
}

/// A link by name is known before the resource has an id.
const Resource* find_by_id_or_name(const Translation& translation, import::ResourceKind kind,
                                   const Node& link) {
  const std::string name = import::id_in(link);
  const Resource* found = translation.find(kind, link);
  if (found != nullptr || name.empty()) return found;
  const auto named = std::ranges::find_if(translation.resources, [&](const Resource& each) {
    return each.kind == kind && import::id_in(value_at(each.values, "name")) == name;
  });
  return named != translation.resources.end() ? &*named : nullptr;
}

class SourceTranslator {
 public:
  SourceTranslator(Translation& translation, const Resource& user, const std::string& path)
      : translation_(translation), draft_(translation.draft), user_(user), path_(path) {}

  ImportedSource translate() {
    if (!import::is_unset(value_at(user_.values, "launch_configuration"))) {
      use_launch_configuration();
    } else if (block_at(user_.values, "mixed_instances_policy.launch_template").is_object()) {
      use_mixed_policy();
    } else {
      source_.field = use_template(kPlainTemplateBlock, {});
      source_.field.key = "launch_template";
    }
    translation_.note_types(user_, source_.field);
    return std::move(source_);
  }

 private:
  void use_launch_configuration() {
    const Node& link = value_at(user_.values, "launch_configuration");
    const Resource* resource = find_by_id_or_name(translation_, kLaunchConfigurationKind, link);
    source_.resource = resource;
    source_.name = resource != nullptr ? label_of_resource(*resource)
                                       : translation_.printable_id(link, "configuration");
    source_.field = Node::of(source_.name);
    source_.field.key = "launch_configuration";
    translation_.report_guessed_link(user_, source_.field.key, path_to(path_, source_.field.key),
                                     "NAME");
    if (const Node* declared =
            import::section(draft_.root(), "launch_configurations").find(source_.name)) {
      source_.machine = *declared;
      return;
    }
    const std::string path = path_to("launch_configurations", source_.name);
    if (resource == nullptr) warn_of_absent_source(draft_, user_, path);
    source_.machine = resource != nullptr ? translate_machine(translation_, *resource,
                                                              launch_configuration_record(), path)
                                          : Node::object();
    ensure_instance_type(translation_, user_, source_.machine, path);
    translation_.note_types(user_, source_.machine);
    import::section(draft_.root(), "launch_configurations").put(source_.name, source_.machine);
  }

  /// The block has an id and a name, and a plan may have had to guess the one that is not written.
  Node link_to_template(const TemplateBlock& block) {
    const Node& values = block_at(user_.values, block.path);
    const auto either = [&](std::string_view own, std::string_view of_api) -> const Node& {
      return value_at(values, user_.is_from_api() ? of_api : own);
    };
    const Node& id = either(block.id, "LaunchTemplateId");
    const Node& name = either(block.name, "LaunchTemplateName");
    const auto argument = [&](std::string_view field) {
      return fmt::format("{}.{}", block.path, field);
    };
    const auto is_guessed = [&](std::string_view field) {
      return user_.guessed_links.contains(argument(field));
    };
    const bool is_by_name =
        !import::id_in(name).empty() &&
        (import::id_in(id).empty() || (is_guessed(block.id) && !is_guessed(block.name)));
    translation_.report_guessed_link(user_, argument(is_by_name ? block.name : block.id),
                                     fmt::format("{}.{}.id", path_, block.path), "NAME");
    const Node& link = is_by_name ? name : id;
    source_.resource = find_by_id_or_name(translation_, import::kTemplateKind, link);
    return source_.resource != nullptr ? Node::of(source_.resource->id) : link;
  }

  /// Returns the reference to the template.
  Node use_template(const TemplateBlock& block, const Node& overrides) {
    const import::TemplateUse use = import::translate_template(
        translation_, version_rules(), user_, link_to_template(block),
        value_at(block_at(user_.values, block.path), "version"), overrides);
    source_.name = use.name;
    source_.number = use.number;
    const Node& entry =
        import::section(import::section(draft_.root(), "launch_templates"), use.name);
    if (const Node* version = value_at(entry, "versions").find(use.number))
      source_.machine = *version;
    Node reference = input::object_of({{"id", Node::of(use.name)}});
    if (!use.version.empty()) reference.put("version", Node::of(use.version));
    return reference;
  }

  void settle_distribution(Node& distribution) {
    constexpr const char* kPercentage = "on_demand_percentage_above_base_capacity";
    // The service reports a number of pools whatever the strategy.
    const std::string strategy = text_at(distribution, "spot_allocation_strategy");
    if (import::is_zero(value_at(distribution, "spot_instance_pools")) ||
        (!user_.is_new() && !strategy.empty() && strategy != "lowest-price")) {
      import::erase_values(distribution, {"spot_instance_pools"});
    }
    const Node& written = block_at(user_.values, "mixed_instances_policy.instances_distribution");
    if (user_.is_from_api() || !import::is_unset(value_at(written, kPercentage))) return;
    distribution.put(kPercentage, Node::of(0.0));
    draft_.warn(WarningCode::kProviderSends, user_,
                fmt::format("{}.{}.instances_distribution.{}", path_, kMixedField, kPercentage),
                fmt::format("the provider sends an omitted `{}` as 0, not as the API's 100, so all "
                            "above the base is spot (AWS-TF-5)",
                            kPercentage),
                "write the percentage that you mean");
  }

  void use_mixed_policy() {
    Resource policy = import::part_of(
        user_, input::object_of({{kMixedField, value_at(user_.values, kMixedField)}}));
    if (Node* reference = import::find_argument(policy.values, kMixedTemplateBlock.path))
      *reference = {};
    Node copy = draft_.arguments(policy, group_record(), path_);
    Node& field = import::section(copy, kMixedField);
    if (Node* distribution = field.find("instances_distribution");
        distribution != nullptr && distribution->is_object())
      settle_distribution(*distribution);

    Node& launch = import::section(field, "launch_template");
    if (Node* overrides = launch.find("override")) {
      for (Node& entry : overrides->children) {
        drop_unset_limits(entry);
        drop_empty_blocks(entry);
      }
      // An override is left without a type if that is sensitive or unknown, or if it only names a
      // template of its own. `Draft::arguments` has warned of both, so it is dropped in silence.
      std::erase_if(overrides->children, [](const Node& entry) {
        return entry.find("instance_type") == nullptr &&
               entry.find("instance_requirements") == nullptr;
      });
    }
    Node reference = use_template(kMixedTemplateBlock, value_at(launch, "override"));
    reference.key = "launch_template_specification";
    launch.children.insert(launch.children.begin(), std::move(reference));
    drop_empty_blocks(field);
    source_.field = std::move(field);
  }

  Translation& translation_;
  import::Draft& draft_;
  const Resource& user_;
  const std::string& path_;
  ImportedSource source_;
};

}  // namespace

bool ImportedSource::is_spot() const {
  return machine.find("spot_price") != nullptr ||
         !text_at(machine, "instance_market_options.market_type").empty();
}

std::span<const Node> ImportedSource::overrides() const {
  return value_at(field, "launch_template.override").children;
}

bool ImportedSource::has_requirements() const {
  const auto has_them = [](const Node& each) {
    return each.find("instance_requirements") != nullptr;
  };
  return overrides().empty() ? has_them(machine) : std::ranges::any_of(overrides(), has_them);
}

std::span<const Node> ImportedSource::types() const {
  if (has_requirements()) return {};
  return overrides().empty() ? std::span<const Node>(&machine, 1) : overrides();
}

const Node* ImportedSource::find_type(std::string_view type) const {
  for (const Node& each : types()) {
    if (text_at(each, "instance_type") == type) return &each;
  }
  return nullptr;
}

bool names_launch_source(const Node& values) {
  return std::ranges::any_of(
      words("launch_template", "mixed_instances_policy", "launch_configuration"),
      [&](std::string_view name) { return !import::is_unset(value_at(values, name)); });
}

ImportedSource translate_launch_source(Translation& translation, const Resource& user,
                                       const std::string& path) {
  return SourceTranslator(translation, user, path).translate();
}

ImportedSource translate_former_source(Translation& translation, Translation& earlier,
                                       const Resource& group) {
  ImportedSource former = translate_launch_source(
      earlier, earlier.parts.emplace_back(import::part_of(group, group.former_values())), "");
  const bool is_template = !former.number.empty();
  const Resource* kept =
      former.resource != nullptr
          ? translation.find(former.resource->kind, Node::of(former.resource->id))
          : nullptr;
  const char* list = is_template ? "launch_templates" : "launch_configurations";
  if (kept != nullptr && !kept->is_new() && is_template) {
    const Node types = input::list_of({former.machine});
    former.name = import::translate_template(translation, version_rules(), group,
                                             Node::of(kept->id), Node::of(former.number), types)
                      .name;
    return former;
  }
  // What takes its place may have the same address, and so the same name.
  if (former.resource != nullptr && (kept == nullptr || kept->is_new())) former.name += "-before";
  Node& declared = import::section(import::section(translation.draft.root(), list), former.name);
  if (is_template) {
    Node& versions = import::section(declared, "versions");
    if (versions.find(former.number) == nullptr) versions.put(former.number, former.machine);
  } else if (declared.children.empty()) {
    declared.children = former.machine.children;
  }
  translation.note_types(group, former.machine);
  return former;
}

}  // namespace fleetsim::aws
