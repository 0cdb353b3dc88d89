#include "sim/input/scenario/catalog.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/json_text.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::input {

namespace {

constexpr const char* kCatalogForm =
    R"(a catalogue is {"REGION": {"instanceTypePrices": {"TYPE": {"vcpu": 2, "onDemandPricePerHour": 0.5}}}})";

double catalog_amount(const Node& node) {
  if (node.is_null()) return 0;
  const std::optional<double> number = node.is_number() ? node.number : parse_number(node.text);
  if (!number || *number < 0 || *number > 1e5) {
    fail_at(node.place(), fmt::format("`{}` must be a number from 0 to 100000", node.key),
            kCatalogForm);
  }
  // A catalogue may hold 32-bit floats, and its 0.10000000149 must equal a bid of 0.1.
  const auto narrow = static_cast<float>(*number);
  return narrow == *number ? parse_number(fmt::format("{}", narrow)).value_or(*number) : *number;
}

std::vector<std::string> zones_in(const Node& field) {
  std::vector<std::string> zones;
  for (const Node& zone :
       field.is_list() || field.is_null() ? field.children : std::span(&field, 1)) {
    if (!zone.is_text())
      fail_at(zone.place(), "`zones` must list names", R"(write it as in ["ZONE"])");
    zones.emplace_back(trim(zone.text));
  }
  return zones;
}

std::map<std::string, double> prices_by_zone(const Node& field) {
  // Some tools write an empty object as [].
  const bool is_empty = field.is_null() || (field.is_list() && field.children.empty());
  if (!field.is_object() && !is_empty)
    fail_at(field.place(), fmt::format("`{}` must give a price for each zone", field.key),
            R"(write it as in {"ZONE": 0.1})");
  std::map<std::string, double> prices;
  for (const Node& price : field.children) {
    if (catalog_amount(price) > 0) prices[price.key] = catalog_amount(price);
  }
  return prices;
}

CatalogType read_catalog_type(const Node& entry) {
  CatalogType type;
  for (const Node& field : entry.children) {
    const std::string name = fold(field.key);
    if (name == "vcpu") type.vcpus = catalog_amount(field);
    if (name == "memory") type.memory_gib = catalog_amount(field);
    if (name == "gpu") type.gpus = static_cast<int>(std::min(catalog_amount(field), 1e3));
    // A price of 0 means that it is not known.
    if (name == "ondemandpriceperhour" && catalog_amount(field) > 0)
      type.price = catalog_amount(field);
    if (name == "zones") type.zones = zones_in(field);
    if (name == "spotpriceperhour") type.spot_prices = prices_by_zone(field);
  }
  if (type.vcpus == 0)
    fail_at(entry.place(), fmt::format("`{}` has no `vcpu`", entry.key), kCatalogForm);
  return type;
}

}  // namespace

Catalog read_catalog(const SourceText& source) {
  const std::string_view text = trim(source.text);
  if (!text.empty() && !text.starts_with('{') && !text.starts_with('/'))
    fail_at({&source}, "a catalogue must be a JSON object",
            std::string(kCatalogForm) + "; a table of prices over time goes in `cloud.pools`");
  Diagnostics diagnostics;
  const Node root = parse_json(source, diagnostics);
  diagnostics.stop_on_errors();
  Catalog catalog;
  for (const Node& region : root.children) {
    for (const Node& section : region.children) {
      if (fold(section.key) != "instancetypeprices") continue;
      CatalogRegion& added = catalog[region.key];
      for (const Node& entry : section.children) {
        const CatalogType& type = added.types[entry.key] = read_catalog_type(entry);
        added.zones.insert(added.zones.end(), type.zones.begin(), type.zones.end());
        for (const auto& [zone, price] : type.spot_prices) added.zones.push_back(zone);
      }
      std::ranges::sort(added.zones);
      added.zones.erase(std::unique(added.zones.begin(), added.zones.end()), added.zones.end());
    }
  }
  if (catalog.empty()) fail_at(root.span, "this is not a catalogue", kCatalogForm);
  return catalog;
}

}  // namespace fleetsim::input
