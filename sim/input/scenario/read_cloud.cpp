// Zones, subnets, instance types, images, quotas and capacity pools.

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/base/text/text.h"
#include "sim/input/document/literals.h"
#include "sim/input/scenario/prices.h"
#include "sim/input/scenario/readers.h"

namespace fleetsim::input {
namespace {

void read_zones(Context& context, const Node& cloud, const CatalogRegion* region) {
  Table<ZoneId, std::string>& zones = context.scenario.cloud.zones;
  const auto add = [&](const std::string& name) {
    const bool is_new = std::ranges::find(zones, name) == zones.end();
    if (is_new && zones.size() == kZonesMax)
      fail_at(cloud.place(), "`cloud` is " + over_limit(kZonesMax, "zones"),
              "list those that matter in `zones`");
    if (is_new) zones.add(name);
    return is_new;
  };
  for (const Node& zone : cloud.items("zones")) {
    if (!add(zone.text))
      context.error(zone, fmt::format("the zone `{}` is listed twice", zone.text), "remove one");
    if (zone.text == "each" || zone.text == "random") {
      context.error(zone, fmt::format("`{}` has a meaning of its own in the timeline", zone.text),
                    "rename the zone");
    }
  }
  if (!zones.empty()) return;
  for (const Node& subnet : cloud.items(context.format().words().subnets_field))
    add(subnet.value<std::string>("zone"));
  if (zones.empty() && region != nullptr) std::ranges::for_each(region->zones, add);
  if (zones.empty())
    context.conflict(cloud, cloud, "`cloud` has no zones", R"(add "zones": ["a", "b", "c"])");
}

int addresses_in(const Context& context, const Node& block) {
  const std::vector<std::string_view> halves = split(block.text, '/');
  const std::vector<std::string_view> octets = split(halves[0], '.');
  const auto is_whole = [](std::string_view text, double min, double max) {
    const double number = parse_number(text).value_or(-1);
    return number >= min && number <= max && std::trunc(number) == number;
  };
  if (halves.size() != 2 || octets.size() != 4 || !is_whole(halves[1], 8, 29) ||
      !std::ranges::all_of(octets,
                           [&](std::string_view octet) { return is_whole(octet, 0, 255); })) {
    context.error(block, "this is not an IPv4 block of /8 to /29",
                  R"(write it as in "10.0.0.0/24")");
    return 0;
  }
  return static_cast<int>(std::exp2(32 - present(parse_number(halves[1])))) -
         context.format().tables().reserved_addresses;
}

void read_subnets(Context& context, const Node& cloud) {
  CloudSpec& spec = context.scenario.cloud;
  for (const ZoneId zone : spec.zones.ids()) spec.subnets.add({spec.zones[zone], zone});
  for (const Node& node : cloud.items(context.format().words().subnets_field)) {
    Subnet subnet{.name = node.key};
    if (const Node* zone = node.get("zone")) subnet.zone = context.zone(*zone).value_or(ZoneId{});
    if (const Node* block = node.get("cidr_block"))
      subnet.addresses = addresses_in(context, *block);
    subnet.addresses = node.maybe<int>("free_addresses").value_or(subnet.addresses);
    spec.subnets.add(std::move(subnet));
  }
}

const CatalogRegion* read_region(Context& context, const Node* spec) {
  const Node* file = spec != nullptr ? spec->get("file") : nullptr;
  if (file == nullptr) return nullptr;
  const SourceText& source = context.files.open(*file);
  context.scenario.fingerprint += context.files.hash(source);
  const Catalog& catalog = context.files.catalog(source);
  Names regions;
  for (const auto& [name, region] : catalog) regions.push_back(name);
  const Node* name = spec->get("region");
  if (name == nullptr && catalog.size() == 1) return &catalog.begin()->second;
  if (name == nullptr)
    fail_at(spec->place(), "the catalogue has several regions",
            "add `region`: " + list_names(regions));
  const auto found = catalog.find(name->text);
  if (found != catalog.end()) return &found->second;
  fail_at(name->span, fmt::format("the catalogue has no region `{}`", name->text),
          suggest(name->text, regions));
}

/// Takes the catalogue's types. A zone that it does not know sells them all, at their mean price.
void adopt_catalog(Context& context, const Node& cloud, const CatalogRegion& region) {
  Names foreign;
  for (const std::string& zone : context.scenario.cloud.zones) {
    if (!std::ranges::binary_search(region.zones, zone)) foreign.push_back(zone);
  }
  for (auto [name, type] : region.types) {
    double sum = 0;
    for (const auto& [zone, price] : type.spot_prices) sum += price;
    const auto priced = static_cast<double>(type.spot_prices.size());
    for (const std::string_view zone : foreign) {
      if (!type.zones.empty()) type.zones.emplace_back(zone);
      if (priced > 0) type.spot_prices[std::string(zone)] = sum / priced;
    }
    context.known_types[name] = std::move(type);
  }
  if (foreign.empty()) return;
  context.warn(WarningCode::kZoneNotInCatalog, present(cloud.get("catalog")),
               fmt::format("the catalogue does not know {}; every type is taken to be sold there, "
                           "at its mean spot price",
                           list_names(foreign)),
               "name the zones as it does: " + list_names(names_in(region.zones)));
}

void read_types(Context& context, const Node& cloud) {
  for (const Node& node : cloud.items("instance_types")) {
    const std::optional<double> assumed = node.maybe<double>("assumed_vcpu");
    if (!context.known_types.contains(node.key)) {
      const std::optional<CatalogType> estimate = context.format().estimate_type(node.key);
      if (!estimate && !assumed) context.require(node, "vcpu");
      context.known_types[node.key] = estimate.value_or(CatalogType{.vcpus = assumed.value_or(0)});
    }
    CatalogType& type = context.known_types[node.key];
    type.vcpus = node.maybe<double>("vcpu").value_or(type.vcpus);
    if (const Node* memory = node.get("memory_gib")) type.memory_gib = memory->number;
    type.gpus = node.maybe<int>("gpu").value_or(type.gpus);
    // Only a provider that has these among its `instance_type_fields` lets a scenario give them.
    type.enis = node.value<int>("enis");
    type.ips_per_eni = node.value<int>("ips_per_eni");
    type.monthly_price = node.maybe<double>("monthly_price");
    if (const std::optional<double> price = node.maybe<double>("price")) type.price = price;
    if (const std::optional<double> price = node.maybe<double>("spot_price")) {
      for (const std::string& zone : context.scenario.cloud.zones) type.spot_prices[zone] = *price;
    }
  }
}

Image read_image(const Context& context, const Node& node) {
  Image image{.name = node.key,
              .boot_time = read_random_time(context, node, "boot_time"),
              .failure_rate = node.value<double>("failure_rate"),
              .broken_rate = node.value<double>("broken_rate"),
              .error_rate = node.value<double>("error_rate"),
              .slowdown = node.value<double>("slowdown"),
              .crash_after = read_random_time(context, node, "crash_after")};
  image.ready_time = read_random_time(context, node, "ready_time");
  if (const Node* warm_up = node.get("warm_up"))
    image.warm_up = {warm_up->value<Duration>("for"), warm_up->value<double>("slowdown")};
  return image;
}

CapacityPoolSpec plain_pool(const Context& context, TypeId type, ZoneId zone, Market market) {
  const CatalogType& facts = context.used_types[type];
  const std::string& name = context.scenario.cloud.zones[zone];
  CapacityPoolSpec pool{.zone = zone, .type = type, .market = market};
  pool.sold = facts.zones.empty() || std::ranges::find(facts.zones, name) != facts.zones.end();
  if (market == Market::kOnDemand) {
    if (facts.price) pool.price = constant_series(*facts.price);
  } else if (const auto price = facts.spot_prices.find(name); price != facts.spot_prices.end()) {
    pool.price = constant_series(price->second);
  } else if (!facts.spot_prices.empty()) {
    pool.sold = false;  // Spot is sold only in the zones that have a spot price.
  }
  return pool;
}

void apply_pool_entry(Context& context, const Node& entry, const CapacityPoolFilter& filter) {
  const auto series = [&](std::string_view name, SeriesUse use) {
    const Node* node = entry.get(name);
    return node != nullptr ? read_series(context, *node, use) : nullptr;
  };
  const SharedSeries price = series("price", SeriesUse::kPrice);
  const SharedSeries stock = series("stock", SeriesUse::kAmount);
  const std::optional<int> reserved = entry.maybe<int>("reserved");
  const auto lifetime = filter.market == Market::kOnDemand
                            ? std::nullopt
                            : read_random_time(context, entry, "lifetime");
  if (price && std::ranges::any_of(
                   price->steps, [](const Series::Step& step) { return step.value > kPriceMax; })) {
    context.error(present(entry.get("price")), fmt::format("a price is over {} an hour", kPriceMax),
                  "check its `column` and `scale`");
  }
  CloudSpec& spec = context.scenario.cloud;
  for (CapacityPoolSpec& pool :
       filter.type ? pools_of(spec, *filter.type) : std::span(spec.pools)) {
    if (!filter.matches(pool)) continue;
    if (price) pool.price = price;
    if (stock) pool.stock = stock;
    if (reserved) pool.reserved = *reserved;
    if (lifetime) pool.lifetime = lifetime;
    // A price or stock for one named zone means that it is sold there, whatever the catalogue says.
    if (filter.zone && (price || (stock && pool.price))) pool.sold = true;
  }
}

}  // namespace

void read_cloud(Context& context, const Node& cloud) {
  CloudSpec& spec = context.scenario.cloud;
  const CatalogRegion* region = read_region(context, cloud.get("catalog"));
  read_zones(context, cloud, region);
  read_subnets(context, cloud);
  context.addresses_used = Table<SubnetId, int>(spec.subnets.size());
  if (region != nullptr) adopt_catalog(context, cloud, *region);
  read_types(context, cloud);

  spec.currency = cloud.value<std::string>("currency");
  spec.boot_time = read_random_time(context, cloud, "boot_time");
  spec.ready_time = read_random_time(context, cloud, "ready_time");
  spec.remove_time = read_random_time(context, cloud, "remove_time");
  context.image("default");  // It gets id 0, which a configuration without an image has.
  for (const Node& node : cloud.items("images")) {
    const ImageId id = context.image(node.key);
    spec.images[id] = read_image(context, node);
  }
  for (const Node& quota : cloud.items("quotas")) {
    spec.quotas.push_back({quota.maybe<Market>("market"), quota.value<double>("vcpus")});
  }
}

CapacityPoolFilter read_capacity_filter(Context& context, const Node& entry, const Node* zone) {
  CapacityPoolFilter filter{.market = entry.maybe<Market>("market")};
  if (zone != nullptr) filter.zone = context.zone(*zone);
  if (const Node* type = entry.get("instance_type")) filter.type = context.type(*type);
  return filter;
}

void read_capacity_pools(Context& context, const Node& cloud) {
  CloudSpec& spec = context.scenario.cloud;
  std::vector<CapacityPoolFilter> filters;
  for (const Node& entry : cloud.items("pools"))
    filters.push_back(read_capacity_filter(context, entry, entry.get("zone")));
  for (const TypeId type : spec.types.ids()) {
    for (const ZoneId zone : spec.zones.ids()) {
      for (const Market market : IdRange<Market>(CloudSpec::kPoolMarkets)) {
        spec.pools.add(plain_pool(context, type, zone, market));
      }
    }
  }
  auto filter = filters.begin();
  for (const Node& entry : cloud.items("pools")) apply_pool_entry(context, entry, *filter++);
}

}  // namespace fleetsim::input
