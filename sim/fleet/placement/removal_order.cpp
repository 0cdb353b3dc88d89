#include "sim/fleet/placement/removal_order.h"

#include <algorithm>
#include <vector>

#include "sim/base/ranking.h"
#include "sim/providers/alibaba/controller/spot_mix.h"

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
             !group.assume.is(Assumption::kPriorityScaleIn, PriorityScaleIn::kIgnoreZones)) {
    const bool last_first =
        group.assume.is(Assumption::kPriorityScaleIn, PriorityScaleIn::kLastZoneFirst);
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
                            group.assume.is(Assumption::kScaleInOrder, ScaleInOrder::kBillingFirst);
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

}  // namespace

RemovalOrder::RemovalOrder(const GroupState& group) : group_(group) {
  for (const RemovalPolicy policy : group.settings.removal_policies) {
    if (!by_age_ && policy != RemovalPolicy::kOldestConfiguration) by_age_ = policy;
  }
}

std::optional<MemberId> RemovalOrder::next(const RemovalQuery& query) {
  Cohorts cohorts;
  for (const Cohort& cohort : group_.fleet.cohorts()) {
    const Profile& labels = cohort.labels;
    if (cohort.candidates == 0 || labels.weight > query.weight_max) continue;
    if ((query.zones & zone_bit(labels.zone)) == 0) continue;
    if (query.market && (cohort.attached || labels.market != query.market)) continue;
    cohorts.push_back(&cohort);
  }
  if (cohorts.empty()) return std::nullopt;
  keep_by_zone_policy(group_, query.final_size, cohorts);
  keep_by_removal_policies(cohorts);
  std::optional<MemberId> pick;
  for (const Cohort* cohort : cohorts) {
    const MemberId id = first_by_lot(*cohort);
    if (!pick || goes_before(id, *pick)) pick = id;
  }
  return pick;
}

void RemovalOrder::keep_by_removal_policies(Cohorts& cohorts) const {
  for (const RemovalPolicy policy : group_.settings.removal_policies) {
    if (policy == RemovalPolicy::kOldestConfiguration) {
      keep_highest(cohorts, [&](const Cohort* cohort) { return seniority(group_, *cohort); });
    } else if (policy == by_age_) {
      const int sign = policy == RemovalPolicy::kNewestInstance ? 1 : -1;
      keep_highest(cohorts, [&](const Cohort* cohort) {
        return sign * group_.fleet[first_by_age(*cohort)].joined;
      });
    }
  }
}

MemberId RemovalOrder::step_from(MemberId id) const {
  return by_age_ == RemovalPolicy::kNewestInstance ? group_.fleet[id].older
                                                   : group_.fleet[id].newer;
}

MemberId RemovalOrder::first_by_age(const Cohort& cohort) const {
  MemberId id = by_age_ == RemovalPolicy::kNewestInstance ? cohort.newest : cohort.oldest;
  while (!group_.fleet[id].is_candidate()) id = step_from(id);
  return id;
}

MemberId RemovalOrder::first_by_lot(const Cohort& cohort) {
  const Fleet& fleet = group_.fleet;
  const auto goes_after = [this](MemberId a, MemberId b) { return goes_before(b, a); };
  std::vector<MemberId>& tied = tied_[cohort.profile];
  while (!tied.empty() && !fleet[tied.front()].is_candidate()) {
    std::ranges::pop_heap(tied, goes_after);
    tied.pop_back();
  }
  if (tied.empty()) {
    const MemberId first = first_by_age(cohort);
    for (MemberId id = first; id != MemberId{}; id = step_from(id)) {
      if (by_age_ && fleet[id].joined != fleet[first].joined) break;
      if (fleet[id].is_candidate()) tied.push_back(id);
    }
    std::ranges::make_heap(tied, goes_after);
  }
  return tied.front();
}

bool RemovalOrder::goes_before(MemberId a, MemberId b) const {
  const Member& left = group_.fleet[a];
  const Member& right = group_.fleet[b];
  return group_.assume.is(Assumption::kRemovalTieBreak, RemovalTieBreak::kLowestId)
             ? left.ordinal < right.ordinal
             : left.random_key.bits() < right.random_key.bits();
}

}  // namespace fleetsim
