#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/input/document/source.h"

namespace fleetsim::input {

/// What is known of an instance type, from a catalogue, from the scenario or from its name.
struct CatalogType {
  double vcpus = 0;
  double memory_gib = 0;
  std::optional<double> price;
  std::vector<std::string> zones;
  std::map<std::string, double> spot_prices;  // By zone.
  int gpus = 0;
  int enis = 0;
  int ips_per_eni = 0;
  std::optional<double> monthly_price;
  /// The provider's estimate of the on-demand price. It is used only where nothing gives a price.
  std::optional<double> estimated_price;
  /// The same for its spot price, as a share of that, if the provider has one for this type.
  std::optional<double> estimated_spot_share;
};

struct CatalogRegion {
  std::map<std::string, CatalogType, std::less<>> types;
  std::vector<std::string> zones;
};

/// By the name of the region.
using Catalog = std::map<std::string, CatalogRegion, std::less<>>;

/// {REGION: {"instanceTypePrices": {TYPE: {vcpu, memory, zones, onDemandPricePerHour,
/// spotPricePerHour: {ZONE: price}}}}}. Throws InputError.
Catalog read_catalog(const SourceText& source);

}  // namespace fleetsim::input
