#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sim/fleet/group_state.h"

namespace fleetsim {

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

/// A source's offers in the order that the group tries them. It is rebuilt only when the settings,
/// the source or the prices have changed.
class LaunchOptions {
 public:
  explicit LaunchOptions(GroupState& group) : group_(group) {}

  void prepare(LaunchSourceId source);
  /// When spot is spread over types, a type's offers stand together, the cheapest type first.
  const std::vector<LaunchOption>& offers(Market market) const { return offers_[index_of(market)]; }

 private:
  void list(LaunchSourceId source, Market market);
  void order_by_price(LaunchSourceId source, Market market);

  GroupState& group_;
  std::array<std::vector<LaunchOption>, CloudSpec::kPoolMarkets> offers_;
  std::optional<LaunchSourceId> source_;
  std::uint64_t revision_ = 0;
  std::uint64_t price_epoch_ = 0;
};

}  // namespace fleetsim
