#include "sim/providers/alibaba/controller/replacement/rebalance_plan.h"

#include <algorithm>
#include <tuple>

#include "sim/providers/alibaba/assumptions.h"

namespace fleetsim::alibaba {

std::optional<Move> plan_move(const fleet::Group& group, const Table<ZoneId, int>& counts) {
  const auto fullness = [&](ZoneId zone) {
    const auto place = std::ranges::find(group.zones(), zone) - group.zones().begin();
    return std::tuple(group.is_draining(zone), counts[zone], -place);
  };
  std::optional<ZoneId> from;
  for (const fleet::Cohort& cohort : group.fleet.cohorts()) {
    if (cohort.candidates == 0) continue;
    if (!from || fullness(cohort.labels.zone) > fullness(*from)) from = cohort.labels.zone;
  }
  if (!from) return std::nullopt;

  const ZoneId to =
      *std::ranges::min_element(group.zones(), {}, [&](ZoneId z) { return counts[z]; });
  if (group.is_draining(*from)) return Move{*from, to};
  const int skew = counts[*from] - counts[to];
  // A gap of one can never be narrowed, whatever the threshold.
  if (skew < 2 ||
      skew < group.assume.integer(OwnAssumption::kRebalanceMinSkew) * group.largest_weight()) {
    return std::nullopt;
  }
  return Move{*from, to};
}

}  // namespace fleetsim::alibaba
