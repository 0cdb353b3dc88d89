// What a group launches: its lists of types, and the versions of launch templates.

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/literals.h"
#include "sim/input/scenario/readers.h"

namespace fleetsim::input {
namespace {

std::optional<int> version_number(std::string_view text) {
  const double number = parse_number(text).value_or(0);
  if (number < 1 || number > 1e6 || std::trunc(number) != number) return std::nullopt;
  return static_cast<int>(number);
}

}  // namespace

const Configuration* find_configuration(const Context& context, const GroupSpec& group,
                                        const Node& name) {
  Names names;
  for (const Configuration& configuration : group.configurations) {
    names.push_back(context.scenario.configuration_names[configuration.id]);
  }
  const auto index = context.look_up<std::size_t>(name, names, "configuration");
  return index ? &group.configurations[*index] : nullptr;
}

std::vector<TypeChoice> read_type_list(Context& context, const Node& list) {
  std::vector<TypeChoice> types;
  for (const Node& entry : list.is_list() ? list.children : std::span(&list, 1)) {
    const Node* name = entry.is_object() ? entry.get("instance_type") : &entry;
    const std::optional<TypeId> type = name != nullptr ? context.type(*name) : std::nullopt;
    const TypeChoice choice{type.value_or(TypeId{}), entry.maybe<int>("weighted_capacity"),
                            entry.maybe<double>("spot_price_limit")};
    if (!type) continue;
    if (std::ranges::find(types, choice.type, &TypeChoice::type) != types.end()) {
      context.error(*name, fmt::format("`{}` is listed twice", name->text), "remove one");
    } else if (!types.empty() && types[0].weight.has_value() != choice.weight.has_value()) {
      context.conflict(entry, entry, "only some of the types have a weight",
                       "give `weighted_capacity` for all or none");
    }
    types.push_back(choice);
  }
  return types;
}

LaunchTemplate read_template_versions(Context& context, const Node& node,
                                      const std::function<Configuration(const Node&)>& read) {
  LaunchTemplate launch_template{.name = node.key};
  const auto add = [&](int number, const Node& entry) {
    Configuration version = read(entry);
    version.id = context.configuration_name(fmt::format("{}:{}", node.key, number));
    launch_template.versions.push_back({number, std::move(version)});
  };
  for (const Node& entry : node.items("versions")) {
    const std::optional<int> number = version_number(entry.key);
    if (!number)
      context.error(entry, "a version's key must be its number", R"(write "1", "2" and so on)");
    add(number.value_or(0), entry);
  }
  if (launch_template.versions.empty()) add(1, node);
  std::ranges::sort(launch_template.versions, {}, &LaunchTemplate::Version::number);
  launch_template.default_version =
      node.maybe<int>("default_version").value_or(launch_template.versions[0].number);
  if (launch_template.find({}) == nullptr) {
    context.error(present(node.get("default_version")), "the template has no such version",
                  "add it to `versions`");
    launch_template.default_version = launch_template.versions[0].number;
  }
  return launch_template;
}

std::optional<TemplateId> read_template_id(const Context& context, const Node& name) {
  return context.look_up<TemplateId>(name, names_of(context.scenario.launch_templates),
                                     "launch template");
}

TemplateVersion read_template_version(const Context& context, const Node& version,
                                      std::optional<TemplateId> id, VersionWords words) {
  if (fold(version.text) == fold(words.by_default)) return {};
  if (fold(version.text) == fold(words.latest)) return {TemplateVersion::Kind::kLatest};
  const TemplateVersion numbered{TemplateVersion::Kind::kNumber,
                                 version_number(version.text).value_or(0)};
  if (numbered.number > 0 &&
      (!id || context.scenario.launch_templates[*id].find(numbered) != nullptr))
    return numbered;
  context.error(version, fmt::format("the template has no version `{}`", version.text),
                fmt::format("give a number from its `versions`, `{}` or `{}`", words.by_default,
                            words.latest));
  return {};
}

}  // namespace fleetsim::input
