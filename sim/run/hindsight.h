#pragma once

#include <span>
#include <vector>

#include "sim/cloud/cloud.h"
#include "sim/observe/metrics/metrics.h"

namespace fleetsim::run {

/// Instances of one kind that are for sale.
struct Supply {
  double serves = 0;  // Requests a second, each.
  double price = 0;
  int stock = 0;
};

/// The least hourly price of whole instances that serve `demand`. If the stock cannot serve it,
/// this is the price of all the stock.
double cheapest_cover(std::vector<Supply> supplies, double demand);

/// Adds up what the demand would cost if, at every moment, each group held the cheapest instances
/// in stock that serve it: with instant boots, no minimum charge and no headroom.
class Hindsight {
 public:
  Hindsight(const cloud::World& world, const cloud::Cloud& cloud, observe::Metrics& metrics);

  /// Call after the last event of each instant.
  void notice();
  double cost() const { return cost_; }

 private:
  struct Need {
    const LoadSpec* load;
    const observe::Track* demand;
    std::vector<CapacityPoolId> pools;
    double covered = -1;  // The demand that `hourly` was worked out for.
    double hourly = 0;
  };

  const cloud::World& world_;
  const cloud::Cloud& cloud_;
  std::vector<Need> needs_;
  std::uint64_t supply_epoch_ = 0;
  Time since_{};
  double cost_ = 0;
};

}  // namespace fleetsim::run
