// Scaling configurations and launch templates.

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/literals.h"
#include "sim/input/scenario/readers.h"
#include "sim/providers/alibaba/market.h"
#include "sim/providers/alibaba/prices/type_estimates.h"

namespace fleetsim {
namespace {

constexpr std::size_t kTypesMax = 10;
constexpr std::size_t kContainerTypesMax = 5;

std::optional<double> price_or_estimate(const CatalogType& type) {
  return type.price ? type.price : type.estimated_price;
}

bool fits_pattern(const Node& pattern, const std::string& name, const CatalogType& type) {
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
  const std::optional<double> price = price_or_estimate(type);
  const bool affordable = price && *price <= pattern.maybe<double>("max_price").value_or(kNoLimit);
  return within(type.vcpus, "cores", "minimum_cpu_core_count", "maximum_cpu_core_count") &&
         within(type.memory_gib, "memory", "minimum_memory_size", "maximum_memory_size") &&
         affordable && (families.empty() || std::ranges::any_of(families, is_family)) &&
         std::ranges::none_of(pattern.items("excluded_instance_types"), excludes);
}

bool is_sold_in_any_zone(const CloudSpec& cloud, const CatalogType& type) {
  return type.zones.empty() ||
         std::ranges::find_first_of(type.zones, cloud.zones) != type.zones.end();
}

std::vector<TypeChoice> read_patterns(Context& context, const Node& patterns) {
  const bool has_prices = std::ranges::any_of(context.known_types, [](const auto& known) {
    return known.second.price && !known.first.starts_with(kContainerTypePrefix);
  });
  if (!has_prices) {
    for (const std::string& name : estimated_type_names())
      context.known_types.emplace(name, present(estimate_type(name)));
  }
  std::vector<std::pair<double, std::string>> by_price;
  for (const auto& known : context.known_types) {
    if (known.first.starts_with(kContainerTypePrefix) ||
        !is_sold_in_any_zone(context.scenario.cloud, known.second)) {
      continue;
    }
    const auto fits = [&](const Node& pattern) {
      return fits_pattern(pattern, known.first, known.second);
    };
    if (std::ranges::count_if(patterns.children, fits) > 0)
      by_price.emplace_back(present(price_or_estimate(known.second)), known.first);
  }
  std::ranges::sort(by_price);
  by_price.resize(std::min(by_price.size(), kTypesMax));
  std::vector<TypeChoice> types;
  types.reserve(by_price.size());
  for (const auto& [price, name] : by_price)
    types.push_back({context.use_type(name, context.known_types[name])});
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
  CatalogType& type = context.known_types[name];
  type.vcpus = cpu;
  if (!type.price) type.price = cpu * context.eci_vcpu_price + memory * context.eci_memory_price;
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
  for (const Node& container : node.items("containers")) {
    for (const char* size : {"cpu", "memory"})
      container.get(size);  // They only divide the whole up.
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

const Names& type_fields() {
  static const Names names{"instance_types", "instance_type", "instance_type_override",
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

std::optional<int> version_number(std::string_view text) {
  const double number = parse_number(text).value_or(0);
  if (number < 1 || number > 1e6 || std::trunc(number) != number) return std::nullopt;
  return static_cast<int>(number);
}

LaunchTemplate read_launch_template(Context& context, const Node& node) {
  LaunchTemplate launch_template{.name = node.key};
  Configuration base{.spot_protection = kDefaultSpotProtection};
  read_configuration(context, node, false).apply_to(base);
  const auto add = [&](int number, Configuration version, const Node& at) {
    version.id = context.configuration_name(fmt::format("{}:{}", node.key, number));
    if (base.types.empty()) require_types(context, at, version, false);
    launch_template.versions.push_back({number, std::move(version)});
  };
  for (const Node& entry : node.items("versions")) {
    Configuration version = base;
    read_configuration(context, entry, false).apply_to(version);
    const std::optional<int> number = version_number(entry.key);
    if (!number)
      context.error(entry, "a version's key must be its number", R"(write "1", "2" and so on)");
    add(number.value_or(0), std::move(version), entry);
  }
  if (launch_template.versions.empty()) add(1, base, node);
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

void read_launch_templates(Context& context, const Node& root) {
  for (const Node& node : root.items("launch_templates")) {
    context.scenario.launch_templates.add(read_launch_template(context, node));
  }
}

std::optional<TemplateId> read_template_id(const Context& context, const Node& name) {
  return context.look_up<TemplateId>(name, names_of(context.scenario.launch_templates),
                                     "launch template");
}

TemplateVersion read_template_version(const Context& context, const Node& version,
                                      std::optional<TemplateId> id) {
  if (fold(version.text) == "default") return {};
  if (fold(version.text) == "latest") return {TemplateVersion::Kind::kLatest};
  const TemplateVersion numbered{TemplateVersion::Kind::kNumber,
                                 version_number(version.text).value_or(0)};
  if (numbered.number > 0 &&
      (!id || context.scenario.launch_templates[*id].find(numbered) != nullptr))
    return numbered;
  context.error(version, fmt::format("the template has no version `{}`", version.text),
                "give a number from its `versions`, `Default` or `Latest`");
  return {};
}

}  // namespace fleetsim
