#include "sim/fleet/placement/placement.h"

#include <algorithm>

namespace fleetsim::fleet {

void Placement::Choice::consider(const Choice& other) {
  // "Not sold here" is the least telling of the reasons, so any other replaces it.
  if (other.is_final() || option == nullptr ||
      (obstacle.failure == Failure::kNotSold && other.option != nullptr)) {
    *this = other;
  }
}

void Placement::begin(const LaunchOrder& order) {
  order_ = order;
  options_.prepare(order.source);
  misses_.clear();
  failed_zones_ = {};
  left_ = order.capacity;
  instances_left_ = order.instances_max;

  const Tally& tally = group_.fleet.tally();
  on_demand_left_ = order.markets == LaunchOrder::Markets::kByShare
                        ? rules_.on_demand_of_launch(configuration(), order.capacity)
                        : 0;
  if (order.markets == LaunchOrder::Markets::kOnDemandOnly) on_demand_left_ = order.capacity;
  spot_pools_ = on_demand_left_ < left_ ? rules_.spot_type_count(configuration()) : 0;
  compares_spot_pools_ = on_demand_left_ < left_ && rules_.compares_spot_pools(configuration());

  const bool plans = group_.settings().is_balanced() && !order.zone;
  unplanned_ = plans ? order.capacity : 0;
  on_demand_unplanned_ = on_demand_left_;
  if (plans) planned_ = tally.by_zone;
}

const LaunchOption* Placement::next() {
  while (left_ > 0 && instances_left_ > 0) {
    const LaunchOption* option = unplanned_ > 0 ? place_as_planned() : place_anywhere();
    if (option != nullptr) return option;
  }
  return nullptr;
}

ZoneId Placement::emptiest_planned_zone() {
  const std::vector<ZoneId>& zones = group_.open_zones();
  // The processor cannot predict which zone is emptiest, so these loops have no branches.
  ZoneId best = zones.front();
  int least = planned_[best];
  for (const ZoneId zone : zones) {
    best = planned_[zone] < least ? zone : best;
    least = std::min(least, planned_[zone]);
  }
  std::size_t ties = 0;
  for (const ZoneId zone : zones) ties += std::size_t{planned_[zone] == least};
  has_broken_tie_ |= ties > 1;
  if (ties == 1 || group_.assume.is(Assumption::kZoneTieBreak, ZoneTieBreak::kListed)) return best;
  const RandomKey random_key =
      group_.random_key.of("zone").of(index_of(group_.fleet.launch_count())).of(index_of(left_));
  std::size_t skip = random_key.below(ties);
  return *std::ranges::find_if(
      zones, [&](ZoneId zone) { return planned_[zone] == planned_[best] && skip-- == 0; });
}

const LaunchOption* Placement::place_as_planned() {
  const Market market = on_demand_unplanned_ > 0 ? Market::kOnDemand : Market::kSpot;
  const ZoneId zone = emptiest_planned_zone();
  const bool only = group_.settings().is_strictly_balanced();
  const Choice choice = only ? choose(market, zone) : choose_in(market, zone);
  const int weight = choice.option != nullptr ? choice.option->weight : 1;
  planned_[zone] += weight;
  unplanned_ -= weight;
  on_demand_unplanned_ -= weight;
  if (only || choice.is_final()) return conclude(choice, market);

  // Once every zone has failed, so would the rest of the plan, unless it goes on to spot.
  failed_zones_[index_of(market)] |= zone_bit(zone);
  const auto has_failed = [&](ZoneId open) {
    return (failed_zones_[index_of(market)] & zone_bit(open)) != 0;
  };
  const bool is_last_market = market == Market::kSpot || on_demand_unplanned_ >= unplanned_;
  // A tie further on would be the first to rest on the assumption of how ties are broken.
  const bool has_met_tie = has_broken_tie_ || group_.open_zones().size() == 1;
  if (is_last_market && has_met_tie && std::ranges::all_of(group_.open_zones(), has_failed))
    unplanned_ = 0;
  return nullptr;
}

const LaunchOption* Placement::place_anywhere() {
  const Market market = on_demand_left_ > 0 ? Market::kOnDemand : Market::kSpot;
  const Choice choice = choose(market, order_.zone);
  if (choice.found()) return conclude(choice, market);
  // A failure changes nothing, so the rest of this market's share fails in the same way.
  const int weight =
      choice.option != nullptr ? choice.option->weight : options_.in(market).front().weight;
  const int share = market == Market::kOnDemand ? std::min(left_, on_demand_left_) : left_;
  return conclude(choice, market, std::min((share + weight - 1) / weight, instances_left_));
}

const LaunchOption* Placement::conclude(const Choice& choice, Market market, int count) {
  // If every option had to be avoided, the failure is reported under the first.
  const LaunchOption& option =
      choice.option != nullptr ? *choice.option : options_.in(market).front();
  left_ -= count * option.weight;
  if (market == Market::kOnDemand) on_demand_left_ -= count * option.weight;
  instances_left_ -= count;
  if (choice.found()) {
    // A launch may use up a quota, which is a failure of another kind.
    failed_zones_ = {};
    return &option;
  }

  const cloud::Obstacle obstacle =
      choice.option != nullptr ? choice.obstacle : cloud::Obstacle{Failure::kStock};
  const auto same = std::ranges::find_if(misses_, [&](const Miss& miss) {
    return miss.cohort == option.cohort && miss.obstacle.failure == obstacle.failure;
  });
  if (same == misses_.end()) {
    misses_.push_back({option.cohort, obstacle, count});
  } else {
    same->count += count;
  }
  return nullptr;
}

Placement::Choice Placement::choose(Market market, std::optional<ZoneId> zone) {
  const auto attempt = [&](Market in) { return zone ? choose_in(in, zone) : choose_anywhere(in); };
  Choice choice = attempt(market);
  if (!choice.is_final() && market == Market::kSpot &&
      order_.markets != LaunchOrder::Markets::kSpotOnly &&
      rules_.falls_back_to_on_demand(configuration())) {
    choice.consider(attempt(Market::kOnDemand));
  }
  return choice;
}

Placement::Choice Placement::choose_anywhere(Market market) {
  if (!group_.settings().is_balanced()) return choose_in(market, std::nullopt);
  fallback_zones_ = group_.open_zones();
  const Table<ZoneId, int>& counts = group_.fleet.tally().by_zone;
  const auto fullness = [&](ZoneId zone) { return counts[zone]; };
  if (!std::ranges::is_sorted(fallback_zones_, {}, fullness) &&
      group_.assume.is(Assumption::kBestEffortFallback, Fallback::kEmptiest)) {
    std::ranges::stable_sort(fallback_zones_, {}, fullness);
  }
  Choice choice;
  for (const ZoneId zone : fallback_zones_) {
    choice.consider(choose_in(market, zone));
    if (choice.is_final()) break;
  }
  return choice;
}

Placement::Choice Placement::choose_in(Market market, std::optional<ZoneId> zone) {
  const Choice choice = choose_among(market, zone, order_.avoid);
  return choice.found() || !order_.avoids_if_possible ? choice : choose_among(market, zone, {});
}

Placement::Choice Placement::choose_among(Market market, std::optional<ZoneId> zone,
                                          std::span<const CapacityPoolId> avoid) {
  const bool compares = market == Market::kSpot && compares_spot_pools_;
  delivering_.clear();
  const Table<TypeId, int>& held = group_.fleet.tally().spot_by_type;
  int types_wanted = market == Market::kSpot ? std::max(1, spot_pools_) : 1;
  std::optional<TypeId> last_delivering;
  Choice choice;
  for (const LaunchOption& option : options_.in(market)) {
    if (zone.value_or(option.zone) != option.zone || option.type == last_delivering) continue;
    if (std::ranges::find(avoid, option.pool) != avoid.end()) continue;
    const Choice tried{&option,
                       group_.cloud.obstacle_to_launch(option.pool, option.subnet, option.bid)};
    if (tried.found()) {
      if (!choice.found() || held[option.type] < held[choice.option->type]) choice = tried;
      if (compares) {
        delivering_.push_back(&option);
      } else if (--types_wanted == 0) {
        break;
      }
      last_delivering = option.type;
    } else if (!choice.found()) {
      choice.consider(tried);
      if (choice.is_final()) break;
    }
  }
  return delivering_.size() > 1 ? Choice{rules_.pick_spot_pool(delivering_)} : choice;
}

}  // namespace fleetsim::fleet
