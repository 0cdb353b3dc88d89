// The fleet at time 0, and the names of instances.

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text/text.h"
#include "sim/input/document/literals.h"
#include "sim/input/scenario/readers.h"

namespace fleetsim::input {
namespace {

std::optional<Configuration> configuration_of(const Context& context, const Node& entry,
                                              const GroupSpec& group) {
  const ScenarioSpec& scenario = context.scenario;
  std::optional<Configuration> active = active_configuration(scenario, group, group.settings);
  const Node* name = entry.get("configuration");
  if (name == nullptr || (active && scenario.configuration_names[active->id] == name->text)) {
    if (!active && !context.diagnostics.has_errors()) {
      context.error(entry, "the group has nothing that these instances could have come from",
                    fmt::format("add one of `{}`", context.format().words().launch_field));
    }
    return active;
  }
  for (const LaunchTemplate& launch_template : scenario.launch_templates) {
    for (const LaunchTemplate::Version& version : launch_template.versions) {
      if (scenario.configuration_names[version.configuration.id] == name->text)
        return version.configuration;
    }
  }
  const Configuration* named = find_configuration(context, group, *name);
  return named != nullptr ? std::optional(*named) : std::nullopt;
}

std::optional<InitialInstance> read_instance(Context& context, const Node& entry,
                                             GroupSpec& group) {
  const std::optional<Configuration> configuration = configuration_of(context, entry, group);
  if (!configuration) return std::nullopt;
  // A template's version has no types if a group's overrides have always supplied them.
  const bool has_types = !configuration->types.empty();
  if (!has_types && entry.find("instance_type") == nullptr) return std::nullopt;
  const bool attached = entry.value<bool>("attached");
  InitialInstance instance{
      .configuration = configuration->id,
      .image = configuration->image,
      .type = has_types ? configuration->types[0] : TypeChoice{},
      .market = entry.maybe<Market>("market").value_or(
          configuration->is_spot() && !attached ? Market::kSpot : Market::kOnDemand),
      .age = entry.maybe<Duration>("age"),
      .state = from_name<State>(entry.value<std::string>("state")).value_or(State::kInService),
      .attached = attached};
  if (group.settings.protects_new_instances && entry.given("state") == nullptr)
    instance.state = State::kProtected;
  if (const Node* image = entry.get("image")) instance.image = context.image(image->text);
  if (const Node* name = entry.get("instance_type")) {
    const TypeId type = context.type(*name).value_or(instance.type.type);
    const auto listed = std::ranges::find(configuration->types, type, &TypeChoice::type);
    instance.type = listed != configuration->types.end() ? *listed : TypeChoice{type};
  }
  if (const auto weight = entry.maybe<int>("weighted_capacity")) instance.type.weight = weight;
  if (const Node* id = entry.get("id")) {
    instance.name = read_instance_name(context, *id, group, true);
    if (entry.value<int>("count") > 1)
      context.error(*id, "several instances cannot share an `id`", "list them one by one");
  }
  return instance;
}

void check_addresses(const Context& context, const Node& entry, SubnetId id, int used) {
  const Subnet& subnet = context.scenario.cloud.subnets[id];
  if (used <= subnet.addresses) return;
  context.warn(WarningCode::kAddressesExceeded, entry,
               fmt::format("the instances listed so far need {} of {}, which has {}",
                           count_of(used, "address"), subnet.name, subnet.addresses),
               "they all run, but none can be launched there; count their addresses in "
               "`free_addresses`, or widen `cidr_block`");
}

/// Takes an address in the zone's first subnet that has room. A listed instance exists even where
/// none has, so the last one is then overdrawn.
SubnetId take_address(const CloudSpec& cloud, const GroupSpec& group, ZoneId zone,
                      Table<SubnetId, int>& used) {
  SubnetId chosen = Context::whole_zone(zone);
  for (const SubnetId id : group.settings.subnets) {
    if (cloud.subnets[id].zone != zone) continue;
    chosen = id;
    if (used[id] < cloud.subnets[id].addresses) break;
  }
  ++used[chosen];
  return chosen;
}

}  // namespace

std::optional<InstanceName> read_instance_name(const Context& context, const Node& name,
                                               GroupSpec& group, bool is_new) {
  std::vector<std::string>& given = group.instance_names;
  const std::pair key(group.name, name.text);
  const auto known = context.instance_index.find(key);
  if (known != context.instance_index.end()) return known->second;

  const std::string prefix = group.name + "-";
  const double ordinal =
      name.text.starts_with(prefix) ? parse_number(name.text.substr(prefix.size())).value_or(0) : 0;
  const bool is_ours = ordinal >= 1 && ordinal <= 1e9 &&
                       name.text == prefix + std::to_string(static_cast<int>(ordinal));
  if (is_ours && !is_new) return static_cast<InstanceName>(static_cast<int>(ordinal));
  if (is_ours) {
    context.error(name, fmt::format("names like `{}` are given to launched instances", name.text),
                  "choose another, such as `i-1`");
  } else if (is_new) {
    given.push_back(name.text);
    return context.instance_index[key] = static_cast<InstanceName>(1 - std::ssize(given));
  } else {
    context.error(
        name, fmt::format("unknown instance `{}`", name.text),
        fmt::format(
            "instances are called {0}1, {0}2 and so on, unless `instances` gives them an `id`",
            prefix));
  }
  return std::nullopt;
}

void read_instances(Context& context, const Node& node, GroupSpec& group) {
  const CloudSpec& cloud = context.scenario.cloud;
  std::vector<InitialInstance> fleet;
  Table<SubnetId, int>& addresses_used = context.addresses_used;
  for (const Node& entry : node.items("instances")) {
    const Node* zone_name = entry.get("zone");
    const std::optional<ZoneId> zone =
        zone_name != nullptr ? context.zone(*zone_name) : std::nullopt;
    const std::size_t names_before = group.instance_names.size();
    std::optional<InitialInstance> instance = read_instance(context, entry, group);
    if (!zone || !instance) continue;
    if (instance->name && group.instance_names.size() == names_before) {
      context.error(present(entry.get("id")), "two instances have this `id`", "rename one");
    }
    const int count = entry.value<int>("count");
    if (std::ssize(fleet) + count > kGroupSizeMax) {
      context.error(entry, fmt::format("the group has over {} instances", kGroupSizeMax),
                    "lower `count`");
      break;
    }
    for (int made = 0; made < count; ++made) {
      instance->subnet = take_address(cloud, group, *zone, addresses_used);
      fleet.push_back(*instance);
    }
    if (count > 0)
      check_addresses(context, entry, instance->subnet, addresses_used[instance->subnet]);
  }
  if (node.get("instances") != nullptr) group.instances = std::move(fleet);
  for (const Node& name : node.items("protected_instances")) {
    if (const auto id = read_instance_name(context, name, group, false))
      group.protected_instances.push_back(*id);
  }
}

}  // namespace fleetsim::input
