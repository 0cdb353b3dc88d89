#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "sim/cloud/machine.h"

namespace fleetsim::cloud {

/// One (zone, instance type, market) as it is now.
struct CapacityPool {
  const CapacityPoolSpec* spec = nullptr;
  double vcpus = 0;
  double price = std::numeric_limits<double>::quiet_NaN();  // NaN when unknown.
  /// The most that a machine without a bid pays: the on-demand price.
  double price_cap = kNoLimit;
  /// Whether the price or its cap ever changes.
  bool price_moves = false;
  int stock = kUnlimited;
  /// The stock-outs in force, by the event that began each.
  std::vector<EventId> stock_outs;
  std::vector<MachineId> running;
  int under_notice = 0;

  int in_use() const { return static_cast<int>(running.size()); }
  bool is_spot() const { return spec->market == Market::kSpot; }
};

using CapacityPools = Table<CapacityPoolId, CapacityPool>;

}  // namespace fleetsim::cloud
