#pragma once

#include "sim/fleet/placement/launch_options.h"
#include "sim/fleet/placement/removal_order.h"

namespace fleetsim::alibaba {

/// What `multi_az_policy`, the spot mix and `removal_policies` mean for launches and removals.
class PlacementRules final : public fleet::LaunchRules, public fleet::RemovalRules {
 public:
  explicit PlacementRules(const fleet::Group& group) : group_(group) {}

  int on_demand_of_launch(const Configuration& configuration, int capacity) const override;
  bool falls_back_to_on_demand(const Configuration& configuration) const override;
  int spot_type_count(const Configuration& configuration) const override;
  void order_by_priority(const Configuration& configuration,
                         std::vector<fleet::LaunchOption>& options) const override;
  void order_by_price(const Configuration& configuration, Market market,
                      std::vector<fleet::LaunchOption>& options) const override;

  /// By the zone policy first, then by each removal policy.
  void narrow(fleet::RemovalCandidates& cohorts, int final_size) const override;
  /// That of the first removal policy that goes by age; a second would find only ties.
  std::optional<fleet::AgeOrder> age_order() const override;

 private:
  void keep_by_zone(fleet::RemovalCandidates& cohorts) const;
  void keep_by_zone_policy(fleet::RemovalCandidates& cohorts, int final_size) const;

  const fleet::Group& group_;
};

}  // namespace fleetsim::alibaba
