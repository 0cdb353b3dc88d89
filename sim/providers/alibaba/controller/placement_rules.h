#pragma once

#include "sim/fleet/placement/launch_options.h"
#include "sim/fleet/placement/removal_order.h"

namespace fleetsim {

/// What `multi_az_policy`, the spot mix and `removal_policies` mean for launches and removals.
class PlacementRules final : public LaunchRules, public RemovalRules {
 public:
  explicit PlacementRules(const Group& group) : group_(group) {}

  int on_demand_of_launch(const Configuration& configuration, int capacity) const override;
  bool falls_back_to_on_demand(const Configuration& configuration) const override;
  int spot_type_count(const Configuration& configuration) const override;
  void order_by_priority(const Configuration& configuration,
                         std::vector<LaunchOption>& options) const override;
  void order_by_price(const Configuration& configuration, Market market,
                      std::vector<LaunchOption>& options) const override;

  /// By the zone policy first, then by each removal policy.
  void narrow(RemovalCandidates& cohorts, int final_size) const override;
  /// That of the first removal policy that goes by age; a second would find only ties.
  std::optional<AgeOrder> age_order() const override;

 private:
  void keep_by_zone(RemovalCandidates& cohorts) const;
  void keep_by_zone_policy(RemovalCandidates& cohorts, int final_size) const;

  const Group& group_;
};

}  // namespace fleetsim
