#include "sim/input/scenario/context.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/limits.h"

namespace fleetsim::input {
namespace {

template <class Id, class Row>
Id add_within_limit(Table<Id, Row>& table, Row row, std::string_view noun) {
  if (table.size() == kIdsMax) {
    throw InputError("the scenario is " + over_limit(kIdsMax, noun), "split it up");
  }
  return table.add(std::move(row));
}

}  // namespace

void Context::error(const Node& at, std::string message, std::string help) const {
  diagnostics.error(at.place(), std::move(message), std::move(help));
}

void Context::conflict(const Node& object, const Node& at, std::string message,
                       std::string help) const {
  if (!object.is_flawed) error(at, std::move(message), std::move(help));
}

void Context::warn(WarningCode warning_code, const Node& at, std::string message,
                   std::string help) const {
  diagnostics.warn(warning_code, at.place(), at.path, std::move(message), std::move(help));
}

const Node* Context::require(const Node& object, std::string_view name) const {
  return one_of(object, {name}, true);
}

const Node* Context::one_of(const Node& object, const Names& names, bool needed) const {
  const Node* found = nullptr;
  for (const std::string_view name : names) {
    const Node* field = object.get(name);
    if (field == nullptr) continue;
    if (found != nullptr) {
      diagnostics.error(field->key_span,
                        fmt::format("`{}` cannot be combined with `{}`", name, found->key),
                        "keep one; to drop a field that a base file gives, set it to null");
    } else {
      found = field;
    }
  }
  if (found == nullptr && needed) {
    conflict(object, object, fmt::format("`{}` has no `{}`", object.path, names.front()),
             fmt::format("add {}{}", names.size() > 1 ? "one of " : "", list_names(names)));
  }
  return found;
}

std::optional<std::size_t> Context::position_of(const Node& name, const Names& names,
                                                std::string_view noun) const {
  const auto found = std::ranges::find(names, name.text);
  if (found != names.end()) return index_of(found - names.begin());
  error(name, fmt::format("unknown {} `{}`", noun, name.text), suggest(name.text, names));
  return std::nullopt;
}

std::optional<ZoneId> Context::zone(const Node& name) const {
  return look_up<ZoneId>(name, names_in(scenario.cloud.zones), "zone");
}

std::optional<SubnetId> Context::subnet(const Node& name) const {
  // A declared subnet comes later, so it hides a zone of the same name.
  const auto id = subnet_index.find(scenario.cloud.subnets, name.text, &Subnet::name);
  return id ? id
            : look_up<SubnetId>(name, names_of(scenario.cloud.subnets),
                                scenario.provider->words.subnet);
}

std::optional<GroupId> Context::find_group(const std::string& name) const {
  return group_index.find(scenario.groups, name, &GroupSpec::name);
}

std::optional<GroupId> Context::group(const Node& name, std::string_view noun) const {
  const std::optional<GroupId> id = find_group(name.text);
  return id ? id : look_up<GroupId>(name, names_of(scenario.groups), noun);
}

std::optional<TypeId> Context::type(const Node& name) {
  if (const auto known = known_types.find(name.text); known != known_types.end()) {
    return use_type(known->first, known->second);
  }
  if (const std::optional<CatalogType> estimate = format().estimate_type(name.text))
    return use_type(name.text, *estimate);
  Names names;
  for (const auto& [known, facts] : known_types) names.push_back(known);
  const std::string closest = suggest(name.text, names);
  error(name, fmt::format("unknown instance type `{}`", name.text),
        (closest.ends_with('?') ? closest + " If not, add" : "add") +
            " it to `cloud.instance_types`, or name a `cloud.catalog`");
  return std::nullopt;
}

TypeId Context::use_type(const std::string& name, const CatalogType& facts) {
  Table<TypeId, InstanceType>& types = scenario.cloud.types;
  if (const auto used = type_index.find(types, name, &InstanceType::name)) return *used;
  used_types.add(facts);
  return add_within_limit(types,
                          {name, facts.vcpus, facts.memory_gib, facts.gpus, facts.enis,
                           facts.ips_per_eni, facts.monthly_price},
                          "instance types");
}

ImageId Context::image(const std::string& name) {
  Table<ImageId, Image>& images = scenario.cloud.images;
  if (const auto known = image_index.find(images, name, &Image::name)) return *known;
  return add_within_limit(images, {.name = name}, "images");
}

ConfigurationId Context::configuration_name(const std::string& name) {
  Table<ConfigurationId, std::string>& names = scenario.configuration_names;
  if (const auto known = configuration_index.find(names, name)) return *known;
  return add_within_limit(names, name, "configurations");
}

Time Context::moment(const Node& node) const {
  return node.as<Duration>() - (node.is_timestamp ? scenario.start : Duration{});
}

std::optional<Time> Context::moment_in_run(const Node& object, std::string_view name) const {
  const Node* node = object.get(name);
  if (node == nullptr) return std::nullopt;
  const Time time = moment(*node);
  if (time < Time{}) {
    error(*node,
          fmt::format("`{}` is before the start, {}", name, format_timestamp(scenario.start)),
          "give a later time, or an earlier `start`");
  } else if (time > scenario.duration) {
    error(*node,
          fmt::format("`{}` is past the end of the run, {}", name,
                      format_duration(scenario.duration)),
          "give an earlier time, or a longer `duration`");
  }
  return std::clamp(time, Time{}, scenario.duration);
}

}  // namespace fleetsim::input
