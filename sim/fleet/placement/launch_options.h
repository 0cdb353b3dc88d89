#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

/// One way to launch an instance.
struct LaunchOption {
  SubnetId subnet{};
  CapacityPoolId pool{};
  double bid = kNoLimit;
  CohortId cohort{};
  ZoneId zone{};
  TypeId type{};
  int weight = 1;
  int listed = 0;  // Its position by priority, which breaks ties in price.
};

/// A provider's rules for which market, type and subnet a launch tries first.
class LaunchRules {
 public:
  virtual ~LaunchRules() = default;

  /// How much of a launch of `capacity` is on-demand. The rest is spot.
  virtual int on_demand_of_launch(const Configuration& configuration, int capacity) const = 0;
  /// Whether on-demand stands in when spot cannot be had.
  virtual bool falls_back_to_on_demand(const Configuration& configuration) const = 0;
  /// Over how many instance types spot is spread; 0 to take the first that can deliver.
  virtual int spot_type_count(const Configuration& configuration) const = 0;

  /// The options come subnet by subnet, each with the types in the order of the configuration.
  virtual void order_by_priority(const Configuration& configuration,
                                 std::vector<LaunchOption>& options) const = 0;
  /// Called again whenever a price has changed. If spot is spread over types, the options of one
  /// type must end up together.
  virtual void order_by_price(const Configuration& configuration, Market market,
                              std::vector<LaunchOption>& options) const = 0;

  /// The hourly bid for a spot instance; none when it follows the market.
  virtual std::optional<double> bid_for(const Configuration& configuration,
                                        const TypeChoice& choice) const {
    return configuration.bid_for(choice);
  }
  /// Whether `pick_spot_pool` decides, instead of `spot_type_count`.
  virtual bool compares_spot_pools(const Configuration&) const { return false; }
  /// Chooses among the options of one zone that can deliver. They are in order, and never none.
  virtual const LaunchOption* pick_spot_pool(std::span<const LaunchOption* const> options) const {
    return options.front();
  }
};

/// The ways to launch from a source, in the order that the group tries them. The list is rebuilt
/// only when the settings, the source or the prices have changed.
class LaunchOptions {
 public:
  LaunchOptions(Group& group, const LaunchRules& rules) : group_(group), rules_(rules) {}

  void prepare(LaunchSourceId source);
  const std::vector<LaunchOption>& in(Market market) const { return options_[index_of(market)]; }

 private:
  void list(LaunchSourceId source, Market market);

  Group& group_;
  const LaunchRules& rules_;
  std::array<std::vector<LaunchOption>, CloudSpec::kPoolMarkets> options_;
  std::optional<LaunchSourceId> source_;
  std::uint64_t revision_ = 0;
  std::uint64_t price_epoch_ = 0;
};

}  // namespace fleetsim::fleet
