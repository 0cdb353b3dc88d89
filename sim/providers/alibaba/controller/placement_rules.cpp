#include "sim/providers/alibaba/controller/placement_rules.h"

#include <algorithm>

#include "sim/base/ranking.h"
#include "sim/providers/alibaba/controller/spot_mix.h"

namespace fleetsim::alibaba {

using fleet::LaunchOption;

// ---- Launches

int PlacementRules::on_demand_of_launch(const Configuration& configuration, int capacity) const {
  const SpotMix mix(group_, configuration);
  if (!mix.splits()) return mix.on_demand_of(capacity);
  const fleet::Tally& tally = group_.fleet.tally();
  return mix.on_demand_of(tally.created() + capacity) - tally.created(Market::kOnDemand);
}

bool PlacementRules::falls_back_to_on_demand(const Configuration& configuration) const {
  return SpotMix(group_, configuration).compensates();
}

int PlacementRules::spot_type_count(const Configuration& configuration) const {
  return SpotMix(group_, configuration).spot_pools();
}

void PlacementRules::order_by_priority(const Configuration& configuration,
                                       std::vector<LaunchOption>& options) const {
  if (own_settings(group_.settings()).policy != ZonePolicy::kPriority) return;
  std::ranges::stable_sort(options, {}, [&](const LaunchOption& option) {
    return std::ranges::find_if(configuration.custom_priorities, [&](const CustomPriority& pair) {
      return pair.subnet == option.subnet && pair.type == option.type;
    });
  });
}

void PlacementRules::order_by_price(const Configuration& configuration, Market market,
                                    std::vector<LaunchOption>& options) const {
  const SpotMix mix(group_, configuration);
  if (market == Market::kSpot && !mix.splits()) return;
  if (!mix.orders_by_price(market)) return;
  std::ranges::sort(options, {}, [&](const LaunchOption& option) {
    return std::tuple(mix.unit_price(group_.cloud.pool(option.pool), option.weight), option.listed);
  });
  if (market != Market::kSpot || mix.spot_pools() == 0) return;
  // A type ranks as its cheapest zone, which is where it first appears.
  for (auto rest = options.begin(); rest != options.end();) {
    rest = std::stable_partition(
        rest, options.end(),
        [type = rest->type](const LaunchOption& option) { return option.type == type; });
  }
}

// ---- Removals

void PlacementRules::keep_by_zone(fleet::RemovalCandidates& cohorts) const {
  constexpr OwnAssumption kOrder = OwnAssumption::kPriorityScaleIn;
  if (!fleet::differ_in(cohorts, &Profile::zone)) return;
  if (group_.settings().is_balanced()) {
    fleet::keep_fullest_zones(group_, cohorts);
  } else if (own_settings(group_.settings()).policy == ZonePolicy::kPriority &&
             !group_.assume.is(kOrder, PriorityScaleIn::kIgnoreZones)) {
    const bool last_first = group_.assume.is(kOrder, PriorityScaleIn::kLastZoneFirst);
    const std::vector<ZoneId>& zones = group_.zones();
    keep_highest(cohorts, [&](const fleet::Cohort* cohort) {
      const auto place = std::ranges::find(zones, cohort->labels.zone) - zones.begin();
      return last_first ? place : -place;
    });
  }
}

void PlacementRules::keep_by_zone_policy(fleet::RemovalCandidates& cohorts, int final_size) const {
  const SpotMix mix(group_, group_.launch_configuration());
  const bool by_market = fleet::differ_in(cohorts, &Profile::market) && mix.splits();
  const bool market_first =
      by_market && group_.settings().is_balanced() &&
      group_.assume.is(OwnAssumption::kScaleInOrder, ScaleInOrder::kBillingFirst);
  if (!market_first) keep_by_zone(cohorts);
  if (by_market) {
    const int created = std::max(0, final_size - group_.fleet.tally().attached);
    const int on_demand = mix.on_demand_of(created);
    fleet::keep_markets_above_share(group_, on_demand, created - on_demand, cohorts);
  }
  if (market_first) keep_by_zone(cohorts);
  if (mix.orders_by_price(Market::kOnDemand) || mix.orders_by_price(Market::kSpot)) {
    const auto price = [&](const fleet::Cohort* cohort) {
      return mix.unit_price(group_.cloud.pool(cohort->pool), cohort->labels.weight);
    };
    const double highest = price(*std::ranges::max_element(cohorts, {}, price));
    std::erase_if(
        cohorts, [&](const fleet::Cohort* cohort) { return order_of(price(cohort), highest) < 0; });
  }
}

void PlacementRules::narrow(fleet::RemovalCandidates& cohorts, int final_size) const {
  keep_by_zone_policy(cohorts, final_size);
  for (const RemovalPolicy policy : own_settings(group_.settings()).removal_policies) {
    if (policy == RemovalPolicy::kOldestConfiguration) {
      fleet::keep_oldest_configuration(group_, cohorts);
    } else {
      fleet::keep_by_age(group_, present(age_order()), cohorts);
    }
  }
}

std::optional<fleet::AgeOrder> PlacementRules::age_order() const {
  for (const RemovalPolicy policy : own_settings(group_.settings()).removal_policies) {
    if (policy == RemovalPolicy::kOldestInstance) return fleet::AgeOrder::kOldestFirst;
    if (policy == RemovalPolicy::kNewestInstance) return fleet::AgeOrder::kNewestFirst;
  }
  return std::nullopt;
}

}  // namespace fleetsim::alibaba
