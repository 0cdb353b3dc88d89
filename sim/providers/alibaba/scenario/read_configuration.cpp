// Scaling configurations and launch templates.

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/prices.h"
#include "sim/providers/alibaba/market.h"
#include "sim/providers/alibaba/prices/default_prices.h"
#include "sim/providers/alibaba/prices/type_estimates.h"
#include "sim/providers/alibaba/scenario/readers.h"

namespace fleetsim::alibaba {

using input::Context;
using input::Node;

namespace {

constexpr std::size_t kTypesMax = 10;
constexpr std::size_t kContainerTypesMax = 5;

bool fits_pattern(const Node& pattern, const std::string& name, const input::CatalogType& type) {
  const auto within = [&](double value, const char* exact, const char* min, const char* max) {
    const std::optional<double> low = pattern.maybe<double>(min);
    const std::optional<double> high = pattern.maybe<double>(max);
    return pattern.maybe<double>(exact).value_or(value) == value && value >= low.value_or(0) &&
           value <= high.value_or(kNoLimit);
  };
  const auto families = pattern.items("instance_type_families");
  const auto is_family = [&](const Node& family) { return name.starts_with(family.text + "."); };
  const auto excludes = [&](const Node& excluded) {
    const std::string_view text = excluded.text;
    return text.ends_with('*') ? name.starts_with(text.substr(0, text.size() - 1)) : name == text;
  };
  const std::optional<double> price = input::price_or_estimate(type);
  const bool affordable = price && *price <= pattern.maybe<double>("max_price").value_or(kNoLimit);
  return within(type.vcpus, "cores", "minimum_cpu_core_count", "maximum_cpu_core_count") &&
         within(type.memory_gib, "memory", "minimum_memory_size", "maximum_memory_size") &&
         affordable && (families.empty() || std::ranges::any_of(families, is_family)) &&
         std::ranges::none_of(pattern.items("excluded_instance_types"), excludes);
}

std::vector<TypeChoice> read_patterns(Context& context, const Node& patterns) {
  const bool has_prices = std::ranges::any_of(context.known_types, [](const auto& known) {
    return known.second.price && !known.first.starts_with(kContainerTypePrefix);
  });
  if (!has_prices) {
    for (const std::string& name : estimated_type_names())
      context.known_types.emplace(name, present(estimate_type(name)));
  }
  std::vector<TypeChoice> types = input::cheapest_types(
      context, kTypesMax, [&](const std::string& name, const input::CatalogType& type) {
        const auto fits = [&](const Node& pattern) { return fits_pattern(pattern, name, type); };
        // Every pattern is asked, so that the fields of each count as read.
        return !name.starts_with(kContainerTypePrefix) &&
               std::ranges::count_if(patterns.children, fits) > 0;
      });
  if (types.empty()) {
    context.error(patterns, "no instance type with a known price matches in these zones",
                  "widen the pattern, or name a `cloud.catalog`");
  }
  return types;
}

/// A container instance sized by vCPUs and memory is given a type of its own, such as eci.2c4g.
std::optional<TypeId> read_container_size(Context& context, const Node& node) {
  double cpu = 0;
  double memory = 0;
  for (const Node& container : node.items("containers")) {
    cpu += container.value<double>("cpu");
    memory += container.value<double>("memory");
  }
  cpu = node.maybe<double>("cpu").value_or(cpu);
  memory = node.maybe<double>("memory").value_or(memory);
  if (cpu == 0 && memory == 0) return std::nullopt;
  if (cpu == 0 || memory == 0) {
    context.conflict(node, node, "a container instance needs both `cpu` and `memory`",
                     "give the missing one");
  }
  const std::string name = fmt::format("{}{}c{}g", kContainerTypePrefix, cpu, memory);
  input::CatalogType& type = context.known_types[name];
  type.vcpus = cpu;
  const Node* prices = present(context.root.get("cloud")).get("eci_prices");
  if (!type.price && prices != nullptr)
    type.price = cpu * prices->value<double>("vcpu") + memory * prices->value<double>("memory_gib");
  return context.use_type(name, type);
}

void check_container_types(const Context& context, const Node& list,
                           const std::vector<TypeChoice>& types) {
  if (!types.empty() && types[0].weight) {
    context.error(list, "container instances have no weights", "use `instance_types` instead");
  }
  if (types.size() > kContainerTypesMax && types.size() <= kTypesMax) {
    context.warn(
        WarningCode::kServiceLimit, list,
        fmt::format("the service allows an ECI group {} instance types", kContainerTypesMax),
        "all are simulated, but shorten the list before you deploy it");
  }
}

void read_container_fields(Context& context, const Node& node, bool has_types,
                           Patch<Configuration>& patch) {
  if (const auto type = has_types ? std::nullopt : read_container_size(context, node)) {
    patch.set(&Configuration::types, std::vector<TypeChoice>{{*type}});
  }
  // Where the instance has its own size, these only share it out, which is no cause for a warning.
  for (const Node& container : node.items("containers")) {
    for (const char* size : {"cpu", "memory"}) container.get(size);
  }
  if (const auto image = read_container_image(context, node.items("containers")))
    patch.set(&Configuration::image, *image);
  if (const auto deadline = node.maybe<Duration>("active_deadline_seconds"))
    patch.set(&Configuration::active_deadline, *deadline);
  if (const auto grace = node.maybe<Duration>("termination_grace_period_seconds"))
    patch.set(&Configuration::termination_grace, *grace);
}

std::vector<PriceLimit> read_price_limits(Context& context, const Node& limits) {
  if (limits.is_number()) return {{std::nullopt, limits.number}};
  std::vector<PriceLimit> read;
  for (const Node& entry : limits.children) {
    const Node* type = entry.get("instance_type");
    read.push_back(
        {type != nullptr ? context.type(*type) : std::nullopt, entry.value<double>("price_limit")});
  }
  return read;
}

std::vector<CustomPriority> read_custom_priorities(Context& context, const Node& list) {
  std::vector<CustomPriority> pairs;
  for (const Node& entry : list.children) {
    if (entry.is_flawed) continue;
    const std::optional<SubnetId> subnet = context.subnet(present(entry.get("vswitch_id")));
    const std::optional<TypeId> type = context.type(present(entry.get("instance_type")));
    if (subnet && type) pairs.push_back({*subnet, *type});
  }
  return pairs;
}

const input::Names& type_fields() {
  static const input::Names names{"instance_types", "instance_type", "instance_type_override",
                                  "instance_pattern_info"};
  return names;
}

void require_types(const Context& context, const Node& node, const Configuration& configuration,
                   bool containers) {
  const bool tried = std::ranges::any_of(
      type_fields(), [&](std::string_view name) { return node.find(name) != nullptr; });
  if (!configuration.types.empty() || tried) return;
  context.conflict(
      node, node, fmt::format("`{}` does not say what to launch", node.path),
      containers ? "add `cpu` and `memory`, or `instance_types`" : "add `instance_types`");
}

LaunchTemplate read_launch_template(Context& context, const Node& node) {
  Configuration base{.spot_protection = kDefaultSpotProtection};
  read_configuration(context, node, false).apply_to(base);
  return input::read_template_versions(context, node, [&](const Node& entry) {
    Configuration version = base;
    if (&entry != &node) read_configuration(context, entry, false).apply_to(version);
    if (base.types.empty()) require_types(context, entry, version, false);
    return version;
  });
}

}  // namespace

std::optional<ImageId> read_container_image(Context& context, std::span<const Node> containers) {
  std::optional<ImageId> chosen;
  const auto weight_of = [&](ImageId id) {
    const Image& image = context.scenario.cloud.images[id];
    return std::pair(image.failure_rate > 0 || image.broken_rate > 0, image.boot_time.has_value());
  };
  for (const Node& container : containers) {
    container.get("name");
    const Node* name = container.get("image");
    if (name == nullptr) continue;
    const ImageId id = context.image(name->text);
    if (!chosen || weight_of(id) > weight_of(*chosen)) chosen = id;
  }
  return chosen;
}

std::vector<TypeChoice> read_type_choices(Context& context, const Node& list) {
  std::vector<TypeChoice> types = input::read_type_list(context, list);
  if (types.size() > kTypesMax) {
    context.warn(WarningCode::kServiceLimit, list,
                 fmt::format("the service allows {} instance types", kTypesMax),
                 "all are simulated, but shorten the list before you deploy it");
  }
  return types;
}

Patch<Configuration> read_configuration(Context& context, const Node& node, bool containers) {
  Patch<Configuration> patch;
  const Node* types = context.one_of(node, type_fields(), false);
  if (types != nullptr) {
    const bool by_pattern = types->key == "instance_pattern_info";
    const std::vector<TypeChoice> choices =
        by_pattern ? read_patterns(context, *types) : read_type_choices(context, *types);
    if (containers) check_container_types(context, *types, choices);
    patch.set(&Configuration::types, choices);
  }
  if (const Node* image = node.get("image_id"))
    patch.set(&Configuration::image, context.image(image->text));
  if (containers) read_container_fields(context, node, types != nullptr, patch);
  if (const auto strategy = node.maybe<SpotStrategy>("spot_strategy"))
    patch.set(&Configuration::spot_strategy, *strategy);
  if (const Node* limits = node.get("spot_price_limit"))
    patch.set(&Configuration::price_limits, read_price_limits(context, *limits));
  if (const auto hours = node.maybe<int>("spot_duration"))
    patch.set(&Configuration::spot_protection, *hours * kHour);
  if (const Node* pairs = node.get("custom_priorities")) {
    patch.set(&Configuration::custom_priorities, read_custom_priorities(context, *pairs));
  }
  if (const auto price = node.maybe<double>("extra_price"))
    patch.set(&Configuration::extra_price, *price);
  return patch;
}

Configuration read_whole_configuration(Context& context, const Node& node, bool containers) {
  Configuration configuration{.id = context.configuration_name(node.key),
                              .age = node.value<Duration>("age"),
                              .spot_protection = kDefaultSpotProtection};
  read_configuration(context, node, containers).apply_to(configuration);
  require_types(context, node, configuration, containers);
  return configuration;
}

void read_launch_templates(Context& context) {
  for (const Node& node : context.root.items("launch_templates")) {
    context.scenario.launch_templates.add(read_launch_template(context, node));
  }
}

}  // namespace fleetsim::alibaba
