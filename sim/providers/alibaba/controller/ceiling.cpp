#include "sim/providers/alibaba/controller/ceiling.h"

#include <algorithm>

#include "sim/providers/alibaba/assumptions.h"

namespace fleetsim::alibaba {

int Ceiling::limit_by_percentages() const {
  const Limits& limits = present(limits_);
  return fleet::healthy_bounds(group_.capacity(), limits.min_percent, limits.max_percent).ceiling;
}

int Ceiling::limit() const {
  return std::max(limit_by_percentages(), group_.capacity() + present(limits_).least_surge);
}

bool Ceiling::removals_may_return() const {
  return std::ranges::any_of(group_.spec.scale_in_hooks, [](const Hook& hook) {
    return hook.default_result == HookResult::kRollback ||
           (hook.completes_after && hook.completes_with == HookResult::kRollback);
  });
}

int Ceiling::count() const {
  const fleet::Tally& tally = group_.fleet.tally();
  return tally.committed + (removals_may_return() ? tally.held_by_hooks : 0);
}

int Ceiling::count_when_filled() const {
  return count() + launch_weights().most_for(group_.capacity() - group_.fleet.committed_size());
}

fleet::LaunchWeights Ceiling::launch_weights() const {
  fleet::LaunchWeights weights{.lightest = kUnlimited};
  const auto include = [&](int weight) {
    weights = {std::min(weights.lightest, weight), std::max(weights.heaviest, weight)};
  };
  for (const TypeChoice& choice : group_.launch_configuration().types) {
    include(choice.weight.value_or(1));
  }
  // A scale-out restarts stopped instances first, and those may be of any earlier configuration.
  if (group_.fleet.tally().stopped > 0) {
    for (const fleet::Cohort& cohort : group_.fleet.cohorts()) include(cohort.labels.weight);
  }
  return weights;
}

int Ceiling::limit_scale_out_in_refresh(int capacity) const {
  // Without a desired capacity, the ceiling rises with every instance that is added.
  if (!group_.settings().desired) return capacity;
  const fleet::Fleet& fleet = group_.fleet;
  int allowed = launch_weights().sure_to_fit(limit() - count());
  // While nothing is being replaced, the group may always reach its desired capacity, even if a
  // heavy last instance then passes the ceiling (WGT-2).
  if (fleet.reserved() == 0 && fleet.tally().regular_committed == fleet.tally().committed) {
    allowed = std::max(allowed, group_.capacity() - fleet.committed_size());
  }
  return allowed >= capacity || !group_.assume.flag(OwnAssumption::kCeilingCapsGroup) ? capacity
                                                                                      : allowed;
}

bool Ceiling::admits_replacement_in_refresh() const {
  const fleet::Tally& tally = group_.fleet.tally();
  // Old instances whose replacements are not launched yet have a claim on the room too.
  const int staying = tally.committed - tally.outgoing;
  const int unlaunched = std::max(group_.capacity(), group_.fleet.committed_size()) - staying;
  const int needed = launch_weights().most_for(std::max(0, unlaunched) + group_.largest_weight());
  // The extra room of an instance that goes alone (REF-32) is not for others to use after it.
  return count() + needed <= limit_by_percentages() ||
         !group_.assume.flag(OwnAssumption::kCeilingCapsGroup);
}

}  // namespace fleetsim::alibaba
