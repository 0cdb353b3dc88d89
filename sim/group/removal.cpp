#include "sim/group/removal.h"

#include <algorithm>
#include <vector>

#include "sim/engine/ranking.h"
#include "sim/group/mix.h"

namespace fleetsim {
namespace {

using Cohorts = std::vector<const Cohort*>;

template <class Value>
bool differ_in(const Cohorts& cohorts, Value Profile::*label) {
  return std::ranges::any_of(cohorts, [&](const Cohort* cohort) {
    return cohort->labels.*label != cohorts.front()->labels.*label;
  });
}

void keep_by_zone(const GroupState& group, Cohorts& cohorts) {
  if (!differ_in(cohorts, &Profile::zone)) return;
  if (group.settings.is_balanced()) {
    keep_highest(cohorts, [&](const Cohort* cohort) {
      const ZoneId zone = cohort->labels.zone;
      return std::pair(group.is_draining(zone), group.fleet.tally().by_zone[zone]);
    });
  } else if (group.settings.policy == ZonePolicy::kPriority &&
             !group.assume.is(Guess::kPriorityScaleIn, PriorityScaleIn::kIgnoreZones)) {
    const bool last_first =
        group.assume.is(Guess::kPriorityScaleIn, PriorityScaleIn::kLastZoneFirst);
    keep_highest(cohorts, [&](const Cohort* cohort) {
      const auto place = std::ranges::find(group.zones, cohort->labels.zone) - group.zones.begin();
      return last_first ? place : -place;
    });
  }
}

/// Keeps the market that is above its share of the final size.
void keep_by_market(const GroupState& group, const Mix& mix, int final_size, Cohorts& cohorts) {
  const Tally& tally = group.fleet.tally();
  const int created = std::max(0, final_size - tally.attached);
  const int on_demand = mix.on_demand_of(created);
  keep_highest(cohorts, [&](const Cohort* cohort) {
    const Market market = cohort->labels.market;
    const int share = market == Market::kOnDemand ? on_demand : created - on_demand;
    return !cohort->attached && tally.created(market) > share;
  });
}

void keep_by_zone_policy(const GroupState& group, int final_size, Cohorts& cohorts) {
  const Mix mix(group, group.launch_configuration());
  const bool by_market = differ_in(cohorts, &Profile::market) && mix.splits();
  const bool market_first = by_market && group.settings.is_balanced() &&
                            group.assume.is(Guess::kScaleInOrder, ScaleInOrder::kBillingFirst);
  if (!market_first) keep_by_zone(group, cohorts);
  if (by_market) keep_by_market(group, mix, final_size, cohorts);
  if (market_first) keep_by_zone(group, cohorts);
  if (mix.orders_by_price(Market::kOnDemand) || mix.orders_by_price(Market::kSpot)) {
    const auto price = [&](const Cohort* cohort) {
      return mix.unit_price(group.cloud.pool(cohort->pool), cohort->labels.weight);
    };
    const double dearest = price(*std::ranges::max_element(cohorts, {}, price));
    std::erase_if(cohorts,
                  [&](const Cohort* cohort) { return order_of(price(cohort), dearest) < 0; });
  }
}

/// Higher for an older configuration; attached instances have none and come last.
Time seniority(const GroupState& group, const Cohort& cohort) {
  return cohort.attached ? -kNever : -group.sources[cohort.source].added;
}

/// Each cohort's candidates, or only those that tie for its oldest or newest.
std::vector<MemberId> gather(const Fleet& fleet, const Cohorts& cohorts,
                             std::optional<RemovalPolicy> by_age) {
  const bool from_newest = by_age == RemovalPolicy::kNewestInstance;
  std::vector<MemberId> members;
  for (const Cohort* cohort : cohorts) {
    const std::size_t first = members.size();
    for (MemberId id = from_newest ? cohort->newest : cohort->oldest; id != MemberId{};
         id = from_newest ? fleet[id].older : fleet[id].newer) {
      if (by_age && members.size() > first && fleet[id].joined != fleet[members[first]].joined)
        break;
      if (fleet[id].is_candidate()) members.push_back(id);
    }
  }
  return members;
}

std::vector<MemberId> keep_by_removal_policies(const GroupState& group, Cohorts& cohorts) {
  const Fleet& fleet = group.fleet;
  std::vector<MemberId> members;
  for (const RemovalPolicy policy : group.settings.removal_policies) {
    if (policy == RemovalPolicy::kOldestConfiguration) {
      keep_highest(cohorts, [&](const Cohort* cohort) { return seniority(group, *cohort); });
      keep_highest(members, [&](MemberId id) { return seniority(group, fleet.cohort_of(id)); });
      continue;
    }
    if (members.empty()) members = gather(fleet, cohorts, policy);
    const int sign = policy == RemovalPolicy::kNewestInstance ? 1 : -1;
    keep_highest(members, [&](MemberId id) { return sign * fleet[id].joined; });
  }
  return members.empty() ? gather(fleet, cohorts, std::nullopt) : members;
}

}  // namespace

std::optional<MemberId> pick_removal(const GroupState& group, const RemovalQuery& query) {
  Cohorts cohorts;
  for (const Cohort& cohort : group.fleet.cohorts()) {
    const Profile& labels = cohort.labels;
    if (cohort.candidates == 0 || labels.weight > query.weight_max) continue;
    if ((query.zones & zone_bit(labels.zone)) == 0) continue;
    if (query.market && (cohort.attached || labels.market != query.market)) continue;
    cohorts.push_back(&cohort);
  }
  if (cohorts.empty()) return std::nullopt;

  keep_by_zone_policy(group, query.final_size, cohorts);
  const std::vector<MemberId> members = keep_by_removal_policies(group, cohorts);
  check(!members.empty(), "a removal filter left no candidate");
  const bool by_id =
      members.size() == 1 || group.assume.is(Guess::kRemovalTieBreak, RemovalTieBreak::kLowestId);
  return *std::ranges::min_element(members, {}, [&](MemberId id) {
    const Member& member = group.fleet[id];
    return by_id ? index_of(member.ordinal) : member.luck.bits();
  });
}

}  // namespace fleetsim
