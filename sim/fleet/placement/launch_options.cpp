#include "sim/fleet/placement/launch_options.h"

#include <algorithm>
#include <tuple>

namespace fleetsim::fleet {

void LaunchOptions::prepare(LaunchSourceId source) {
  const std::uint64_t revision = group_.revision();
  const bool relist = source != source_ || revision != revision_;
  if (!relist && price_epoch_ == group_.cloud.price_epoch()) return;
  for (const Market market : {Market::kOnDemand, Market::kSpot}) {
    if (relist) list(source, market);
    rules_.order_by_price(group_.sources[source].configuration, market, options_[index_of(market)]);
  }
  source_ = source;
  revision_ = revision;
  price_epoch_ = group_.cloud.price_epoch();
}

void LaunchOptions::list(LaunchSourceId source, Market market) {
  const CloudSpec& cloud = group_.world.scenario.cloud;
  const Configuration& configuration = group_.sources[source].configuration;
  std::vector<LaunchOption>& options = options_[index_of(market)];
  options.clear();
  for (const SubnetId subnet : group_.settings().subnets) {
    for (const TypeChoice& choice : configuration.types) {
      const Profile labels{.group = group_.id,
                           .zone = cloud.subnets[subnet].zone,
                           .type = choice.type,
                           .market = configuration.subscription ? Market::kSubscription : market,
                           .configuration = configuration.id,
                           .image = configuration.image,
                           .refreshed = group_.sources[source].refreshed,
                           .weight = choice.weight.value_or(1)};
      const auto bid =
          market == Market::kSpot ? rules_.bid_for(configuration, choice) : std::nullopt;
      options.push_back({.subnet = subnet,
                         .pool = cloud.pool_of(labels.zone, labels.type, market),
                         .bid = bid.value_or(kNoLimit),
                         .cohort = group_.fleet.find_or_add_cohort(labels, source, false),
                         .zone = labels.zone,
                         .type = labels.type,
                         .weight = labels.weight});
    }
  }
  rules_.order_by_priority(configuration, options);
  int position = 0;
  for (LaunchOption& option : options) option.listed = position++;
}

}  // namespace fleetsim::fleet
