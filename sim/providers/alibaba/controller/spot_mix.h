#pragma once

#include "sim/fleet/group.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {

/// MIX-3: how much of `size` is on-demand.
int on_demand_share(int size, int base, int percentage, Rounding rounding);

/// How a group divides its launches between spot and on-demand, with every default filled in.
class SpotMix {
 public:
  SpotMix(const fleet::Group& group, const Configuration& configuration)
      : settings_(own_settings(group.settings())),
        assume_(group.assume),
        configuration_(configuration) {}

  /// Whether the base and percentage decide, rather than the configuration alone.
  bool splits() const;
  int on_demand_of(int size) const;
  /// Whether on-demand stands in when spot cannot be had.
  bool compensates() const;
  bool orders_by_price(Market market) const;
  /// Over how many instance types spot is spread; 0 to take the first that can deliver.
  int spot_pools() const;
  /// The price by which pools are ranked. An unknown one ranks last.
  double unit_price(const cloud::CapacityPool& pool, int weight) const;

 private:
  /// An argument can be given by itself, or as its twin under `capacity_options_`.
  template <class Value>
  std::optional<Value> either(std::optional<Value> plain, std::optional<Value> option) const {
    if (plain && option && plain != option) {
      return assume_.flag(OwnAssumption::kCapacityOptionsWin) ? option : plain;
    }
    return option ? option : plain;
  }
  std::optional<int> base() const;
  std::optional<int> percentage() const;

  const OwnSettings& settings_;
  const Assumptions& assume_;
  const Configuration& configuration_;
};

}  // namespace fleetsim::alibaba
