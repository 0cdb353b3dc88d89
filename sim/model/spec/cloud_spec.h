#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "sim/engine/random.h"
#include "sim/model/spec/series.h"
#include "sim/model/states.h"

namespace fleetsim::inline model {

inline constexpr int kUnlimited = std::numeric_limits<int>::max();
/// For an hour. A higher price is taken for a mistake, such as the wrong column of a file.
inline constexpr double kPriceMax = 1e5;
inline constexpr double kNoLimit = std::numeric_limits<double>::infinity();

struct Subnet {
  std::string name;
  ZoneId zone{};
  int addresses = kUnlimited;
};

struct InstanceType {
  std::string name;
  double vcpus = 0;
  double memory_gib = 0;
  int gpus = 0;
  int enis = 0;
  int ips_per_eni = 0;
  std::optional<double> monthly_price;
};

struct Image {
  /// A new instance is slower by this factor for this long.
  struct WarmUp {
    Duration length{};
    double slowdown = 1;
  };

  std::string name;
  std::optional<RandomTime> boot_time;
  double failure_rate = 0;
  double broken_rate = 0;
  double error_rate = 0;
  double slowdown = 1;
  std::optional<RandomTime> crash_after;
  WarmUp warm_up;
  std::optional<RandomTime> ready_time;
};

struct CapacityPoolSpec {
  ZoneId zone{};
  TypeId type{};
  Market market{};
  bool sold = true;
  SharedSeries price;  // Null when unknown.
  SharedSeries stock;  // Null when unlimited.
  int reserved = 0;
  std::optional<RandomTime> lifetime;
  /// Without a `lifetime`, the share of spot instances that is assumed to be reclaimed in a month.
  double monthly_reclaim_share = 0;
};

/// Selects pools; what is left out matches everything.
struct CapacityPoolFilter {
  std::optional<ZoneId> zone;
  std::optional<TypeId> type;
  std::optional<Market> market;

  bool matches(const CapacityPoolSpec& pool) const {
    return zone.value_or(pool.zone) == pool.zone && type.value_or(pool.type) == pool.type &&
           market.value_or(pool.market) == pool.market;
  }
};

struct Quota {
  std::optional<Market> market;
  double vcpus = 0;
};

struct CloudSpec {
  /// The markets that a group can launch into, which come first in `Market`.
  static constexpr std::size_t kPoolMarkets = 2;

  Table<ZoneId, std::string> zones;
  Table<SubnetId, Subnet> subnets;
  Table<TypeId, InstanceType> types;
  Table<ImageId, Image> images;
  Table<CapacityPoolId, CapacityPoolSpec> pools;
  std::vector<Quota> quotas;
  std::optional<RandomTime> boot_time;
  /// From entering service until the application serves.
  std::optional<RandomTime> ready_time;
  std::optional<RandomTime> remove_time;
  std::string currency;

  /// Subscriptions draw on the on-demand stock.
  CapacityPoolId pool_of(ZoneId zone, TypeId type, Market market) const {
    if (market == Market::kSubscription) market = Market::kOnDemand;
    return static_cast<CapacityPoolId>(
        (index_of(type) * zones.size() + index_of(zone)) * kPoolMarkets + index_of(market));
  }
};

}  // namespace fleetsim::inline model
