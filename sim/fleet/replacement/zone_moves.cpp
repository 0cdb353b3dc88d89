#include "sim/fleet/replacement/zone_moves.h"

#include <algorithm>
#include <tuple>

namespace fleetsim::fleet {

std::optional<Move> plan_move(const Group& group, const Table<ZoneId, int>& counts,
                              ZoneSet targets) {
  const auto fullness = [&](ZoneId zone) {
    const auto place = std::ranges::find(group.zones(), zone) - group.zones().begin();
    return std::tuple(group.is_draining(zone), counts[zone], -place);
  };
  std::optional<ZoneId> from;
  for (const Cohort& cohort : group.fleet.cohorts()) {
    if (cohort.candidates == 0 || group.avoids(cohort.labels.zone)) continue;
    if (!from || fullness(cohort.labels.zone) > fullness(*from)) from = cohort.labels.zone;
  }
  std::optional<ZoneId> to;
  for (const ZoneId zone : group.open_zones()) {
    if ((targets & zone_bit(zone)) != 0 && (!to || counts[zone] < counts[*to])) to = zone;
  }
  if (!from || !to) return std::nullopt;
  if (group.is_draining(*from)) return Move{*from, *to};
  const int skew = counts[*from] - counts[*to];
  // A gap of one can never be narrowed, whatever the threshold.
  if (skew < 2 ||
      skew < group.assume.integer(Assumption::kRebalanceMinSkew) * group.largest_weight())
    return std::nullopt;
  return Move{*from, *to};
}

}  // namespace fleetsim::fleet
