#include "sim/fleet/placement/removal_filters.h"

#include "sim/base/ranking.h"

namespace fleetsim::fleet {

void keep_fullest_zones(const Group& group, RemovalCandidates& cohorts) {
  keep_highest(cohorts, [&](const Cohort* cohort) {
    const ZoneId zone = cohort->labels.zone;
    return std::pair(group.is_draining(zone), group.fleet.tally().by_zone[zone]);
  });
}

void keep_markets_above_share(const Group& group, int on_demand_share, int spot_share,
                              RemovalCandidates& cohorts) {
  keep_highest(cohorts, [&](const Cohort* cohort) {
    const Market market = cohort->labels.market;
    const int share = market == Market::kOnDemand ? on_demand_share : spot_share;
    return !cohort->attached && group.fleet.tally().created(market) > share;
  });
}

void keep_oldest_configuration(const Group& group, RemovalCandidates& cohorts) {
  keep_highest(cohorts, [&](const Cohort* cohort) {
    return cohort->attached ? -kNever : -group.sources[cohort->source].added;
  });
}

void keep_by_age(const Group& group, AgeOrder order, RemovalCandidates& cohorts) {
  const int sign = order == AgeOrder::kNewestFirst ? 1 : -1;
  keep_highest(cohorts, [&](const Cohort* cohort) {
    return sign * group.fleet[first_candidate(group.fleet, *cohort, order)].joined;
  });
}

std::optional<MemberId> oldest_candidate(const Fleet& fleet) {
  const auto age = [&](MemberId id) { return std::pair(fleet[id].joined, fleet[id].ordinal); };
  std::optional<MemberId> oldest;
  for (const Cohort& cohort : fleet.cohorts()) {
    if (cohort.candidates == 0 || cohort.attached) continue;
    const MemberId id = first_candidate(fleet, cohort, AgeOrder::kOldestFirst);
    if (!oldest || age(id) < age(*oldest)) oldest = id;
  }
  return oldest;
}

MemberId first_candidate(const Fleet& fleet, const Cohort& cohort, AgeOrder order) {
  MemberId id = order == AgeOrder::kNewestFirst ? cohort.newest : cohort.oldest;
  while (!fleet[id].is_candidate()) id = next_by_age(fleet[id], order);
  return id;
}

}  // namespace fleetsim::fleet
