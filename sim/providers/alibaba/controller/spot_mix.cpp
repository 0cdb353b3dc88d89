#include "sim/providers/alibaba/controller/spot_mix.h"

#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {

int on_demand_share(int size, int base, int percentage, Rounding rounding) {
  // In integers: as doubles, 7% of 100 would round up to 8.
  int bias = 0;
  if (rounding == Rounding::kUp) bias = 99;
  if (rounding == Rounding::kNearest) bias = 50;
  const std::int64_t above_base = std::max(0, size - base);
  return std::min(size, base) + static_cast<int>((above_base * percentage + bias) / 100);
}

std::optional<int> SpotMix::base() const {
  return either(settings_.on_demand_base, settings_.option_on_demand_base);
}

std::optional<int> SpotMix::percentage() const {
  return either(settings_.on_demand_percentage, settings_.option_on_demand_percentage);
}

bool SpotMix::splits() const {
  if (!settings_.splits_markets()) return false;
  if (configuration_.is_spot()) return true;
  return percentage().value_or(100) < 100 && !assume_.flag(OwnAssumption::kMixNeedsSpotConfig);
}

int SpotMix::on_demand_of(int size) const {
  if (!splits()) return configuration_.is_spot() ? 0 : size;
  const int first = base().value_or(0);
  const int percent = percentage().value_or(settings_.policy == ZonePolicy::kComposable ? 100 : 0);
  const int up = on_demand_share(size, first, percent, Rounding::kUp);
  if (up == on_demand_share(size, first, percent, Rounding::kDown)) return up;
  return on_demand_share(size, first, percent,
                         static_cast<Rounding>(assume_.integer(OwnAssumption::kOnDemandRounding)));
}

bool SpotMix::compensates() const {
  if (!settings_.splits_markets()) return false;
  const std::optional<bool> asked = either(settings_.compensate, settings_.option_compensate);
  if (settings_.policy == ZonePolicy::kCostOptimized) return asked.value_or(true);
  return asked.value_or(false) && assume_.flag(OwnAssumption::kCompensateUnderComposable);
}

bool SpotMix::orders_by_price(Market market) const {
  if (settings_.policy != ZonePolicy::kComposable) {
    return settings_.policy == ZonePolicy::kCostOptimized;
  }
  const bool cheapest = settings_.allocation == Allocation::kLowestPrice;
  if (market != Market::kSpot) return cheapest;
  if (settings_.spot_allocation) return settings_.spot_allocation == Allocation::kLowestPrice;
  return cheapest && assume_.flag(OwnAssumption::kSpotStrategyInherits);
}

int SpotMix::spot_pools() const {
  if (configuration_.types.size() < 2 || !orders_by_price(Market::kSpot)) return 0;
  if (settings_.spot_pools) return *settings_.spot_pools;
  if (settings_.policy == ZonePolicy::kComposable) return 2;
  return base() || percentage() ? assume_.integer(OwnAssumption::kDefaultSpotPools) : 0;
}

double SpotMix::unit_price(const cloud::CapacityPool& pool, int weight) const {
  if (std::isnan(pool.price)) return kNoLimit;
  const PriceMode standard =
      settings_.policy == ZonePolicy::kComposable ? PriceMode::kPerVcpu : PriceMode::kPerUnit;
  return pool.price /
         (settings_.price_mode.value_or(standard) == PriceMode::kPerVcpu ? pool.vcpus : weight);
}

}  // namespace fleetsim::alibaba
