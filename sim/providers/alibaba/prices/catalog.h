#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/input/document/source.h"

namespace fleetsim {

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
  /// On-demand, from its family's rate. Used only where nothing gives a price.
  std::optional<double> estimated_price;
};

struct CatalogRegion {
  std::map<std::string, CatalogType, std::less<>> types;
  std::vector<std::string> zones;
};

using Catalog = std::map<std::string, CatalogRegion, std::less<>>;

/// {REGION: {"instanceTypePrices": {TYPE: {vcpu, memory, zones, onDemandPricePerHour,
/// spotPricePerHour: {ZONE: price}}}}}
Catalog read_catalog(const SourceText& source);

}  // namespace fleetsim
