#pragma once

#include "sim/fleet/placement/removal_order.h"
#include "sim/providers/aws/controller/launch_rules.h"

namespace fleetsim::aws {

/// AWS-TERM-1: which instances go first. The market decides, then the zone, then each policy.
class TerminationRules final : public fleet::RemovalRules {
 public:
  TerminationRules(const fleet::Group& group, const MixRules& mix) : group_(group), mix_(mix) {}

  void narrow(fleet::RemovalCandidates& cohorts, int final_size) const override;
  /// That of the first policy that goes by age; a second would find only ties.
  std::optional<fleet::AgeOrder> age_order() const override;
  void narrow_ties(fleet::RemovalCandidates& cohorts) const override;

 private:
  /// The group's policies, with `Default` spelt out. It also breaks the ties that the others leave.
  std::vector<TerminationPolicy> policies() const;
  void apply(TerminationPolicy policy, fleet::RemovalCandidates& cohorts) const;
  void keep_launched_last(fleet::RemovalCandidates& cohorts) const;
  void keep_oldest_template(fleet::RemovalCandidates& cohorts) const;

  const fleet::Group& group_;
  const MixRules& mix_;
};

}  // namespace fleetsim::aws
