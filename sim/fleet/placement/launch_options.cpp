#include "sim/fleet/placement/launch_options.h"

#include <algorithm>
#include <tuple>

#include "sim/providers/alibaba/controller/spot_mix.h"

namespace fleetsim {

void LaunchOptions::prepare(LaunchSourceId source) {
  const std::uint64_t revision = group_.revision();
  const bool relist = source != source_ || revision != revision_;
  if (!relist && price_epoch_ == group_.cloud.price_epoch()) return;
  for (const Market market : {Market::kOnDemand, Market::kSpot}) {
    if (relist) list(source, market);
    order_by_price(source, market);
  }
  source_ = source;
  revision_ = revision;
  price_epoch_ = group_.cloud.price_epoch();
}

void LaunchOptions::list(LaunchSourceId source, Market market) {
  const CloudSpec& cloud = group_.world.scenario.cloud;
  const Configuration& configuration = group_.sources[source].configuration;
  std::vector<LaunchOption>& offers = offers_[index_of(market)];
  offers.clear();
  for (const SubnetId subnet : group_.settings.subnets) {
    for (const TypeChoice& choice : configuration.types) {
      const Profile labels{.group = group_.id,
                           .zone = cloud.subnets[subnet].zone,
                           .type = choice.type,
                           .market = configuration.subscription ? Market::kSubscription : market,
                           .configuration = configuration.id,
                           .image = configuration.image,
                           .refreshed = group_.sources[source].refreshed,
                           .weight = choice.weight.value_or(1)};
      const auto bid = market == Market::kSpot ? configuration.bid_for(choice) : std::nullopt;
      offers.push_back({.subnet = subnet,
                        .pool = cloud.pool_of(labels.zone, labels.type, market),
                        .bid = bid.value_or(kNoLimit),
                        .cohort = group_.fleet.find_or_add_cohort(labels, source, false),
                        .zone = labels.zone,
                        .type = labels.type,
                        .weight = labels.weight});
    }
  }
  if (group_.settings.policy == ZonePolicy::kPriority) {
    const auto& custom = configuration.custom_priorities;
    std::ranges::stable_sort(offers, {}, [&](const LaunchOption& offer) {
      return std::ranges::find_if(custom, [&](const CustomPriority& pair) {
        return pair.subnet == offer.subnet && pair.type == offer.type;
      });
    });
  }
  int position = 0;
  for (LaunchOption& offer : offers) offer.listed = position++;
}

void LaunchOptions::order_by_price(LaunchSourceId source, Market market) {
  const Mix mix(group_, group_.sources[source].configuration);
  if (market == Market::kSpot && !mix.splits()) return;
  if (!mix.orders_by_price(market)) return;
  std::vector<LaunchOption>& offers = offers_[index_of(market)];
  std::ranges::sort(offers, {}, [&](const LaunchOption& offer) {
    return std::tuple(mix.unit_price(group_.cloud.pool(offer.pool), offer.weight), offer.listed);
  });
  if (market != Market::kSpot || mix.spot_pools() == 0) return;
  // A type ranks as its cheapest zone, which is where it first appears.
  for (auto rest = offers.begin(); rest != offers.end();) {
    rest = std::stable_partition(
        rest, offers.end(),
        [type = rest->type](const LaunchOption& offer) { return offer.type == type; });
  }
}

}  // namespace fleetsim
