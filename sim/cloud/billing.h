#pragma once

#include <vector>

#include "sim/cloud/capacity_pool.h"

namespace fleetsim::cloud {

Rate to_rate(double hourly_price);

/// Turns machines and prices into the rate at which cost accrues.
class Billing {
 public:
  Billing(World& world, const CapacityPools& pools)
      : world_(world), pools_(pools), cohorts_(pools.size()) {}

  /// Compute is billed from `start` to `stop`; a protected spot machine keeps its launch price.
  void start(Machine& machine);
  void stop(Machine& machine);
  /// Disks and addresses are billed for as long as the machine exists. `sign` is 1 or -1.
  void count_extras(const Machine& machine, int sign);
  void charge_minimum(const Machine& machine);
  /// For a spot machine that is being reclaimed, if it is still in its first hour.
  void refund_first_hour(const Machine& machine);
  /// Whether its present price holds until its next full hour, whatever the market does.
  bool keeps_price_for_hour(const Machine& machine) const;
  void relabel(Machine& machine, ProfileId profile);
  void on_price_change(CapacityPoolId pool);

 private:
  /// Machines that follow the market together, so that a price step does not visit each.
  struct PriceCohort {
    ProfileId profile;
    double bid;
    Rate rate;
    int machines = 0;
  };

  static double market_price(const CapacityPool& pool, double bid);
  void count_compute(const Machine& machine, int sign);
  /// Returns the rate of one machine of its cohort.
  [[gnu::noinline]] Rate count_in_cohort(const Machine& machine, int sign);
  [[gnu::cold]] void report_unknown_price(const Machine& machine);

  World& world_;
  const CapacityPools& pools_;
  Table<CapacityPoolId, std::vector<PriceCohort>> cohorts_;
  std::vector<bool> unpriced_profiles_;
};

}  // namespace fleetsim::cloud
