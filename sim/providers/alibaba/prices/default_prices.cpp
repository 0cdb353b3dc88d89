// The prices of what the scenario and its catalogue leave unpriced.

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text/text.h"
#include "sim/input/scenario/readers.h"
#include "sim/providers/alibaba/prices/type_estimates.h"

namespace fleetsim {
namespace {

/// Prices the types that have no on-demand price anywhere. Returns their names.
Names apply_estimates(Context& context) {
  CloudSpec& spec = context.scenario.cloud;
  Names estimated;
  for (const TypeId type : spec.types.ids()) {
    const std::optional<double> price = context.used_types[type].estimated_price;
    const std::span<CapacityPoolSpec> pools = pools_of(spec, type);
    const bool is_priced = std::ranges::any_of(pools, [](const CapacityPoolSpec& pool) {
      return pool.market == Market::kOnDemand && pool.price;
    });
    if (!price || is_priced) continue;
    estimated.push_back(spec.types[type].name);
    for (CapacityPoolSpec& pool : pools) {
      if (pool.price) continue;
      pool.price =
          constant_series(*price * (pool.market == Market::kSpot ? kEstimatedSpotShare : 1));
    }
  }
  return estimated;
}

void estimate_prices(Context& context, const Node& cloud) {
  std::string& currency = context.scenario.cloud.currency;
  if (!currency.empty() && currency != kEstimateCurrency) return;
  const bool may_mix_currencies =
      currency.empty() &&
      std::ranges::any_of(context.scenario.cloud.pools,
                          [](const CapacityPoolSpec& pool) { return pool.price != nullptr; });
  const Names estimated = apply_estimates(context);
  if (estimated.empty()) return;
  currency = fmt::format("{} (estimated)", kEstimateCurrency);
  context.warn(WarningCode::kEstimatedPrice, cloud,
               fmt::format("costs are estimates: {} priced in {} from {}, and spot at {} of that{}",
                           list_names(estimated), kEstimateCurrency, kEstimateBasis,
                           format_percent(kEstimatedSpotShare),
                           may_mix_currencies ? "; the prices that are given are taken to be in "
                                                "CNY too, as there is no `cloud.currency`"
                                              : ""),
               "name a `cloud.catalog`, or give each a `price` in `cloud.instance_types`");
}

/// The pools of container instances that still have their default price, which is in dollars.
std::vector<CapacityPoolSpec*> pools_in_dollars(Context& context, const Node& cloud) {
  CloudSpec& spec = context.scenario.cloud;
  const Node* own_types = cloud.get("instance_types");
  std::vector<CapacityPoolSpec*> pools;
  for (const TypeId type : spec.types.ids()) {
    const std::string& name = spec.types[type].name;
    const std::optional<double> price = context.used_types[type].price;
    if (!name.starts_with(kContainerTypePrefix) || !price || cloud.given("eci_prices") != nullptr ||
        (own_types != nullptr && own_types->find(name) != nullptr)) {
      continue;
    }
    for (CapacityPoolSpec& pool : pools_of(spec, type)) {
      if (pool.price && pool.price->is_constant() && pool.price->steps[0].value == *price)
        pools.push_back(&pool);
    }
  }
  return pools;
}

void reconcile_dollars(Context& context, const Node& cloud) {
  const CloudSpec& spec = context.scenario.cloud;
  const std::vector<CapacityPoolSpec*> pools = pools_in_dollars(context, cloud);
  if (pools.empty()) return;
  const auto priced = std::ranges::count_if(
      spec.pools, [](const CapacityPoolSpec& pool) { return pool.price != nullptr; });
  const std::string currency = fold(spec.currency);
  if (currency == "usd" || (currency.empty() && priced == std::ssize(pools))) return;
  const bool is_yuan = currency.starts_with("cny");
  for (CapacityPoolSpec* pool : pools) {
    if (is_yuan) pool->price = constant_series(pool->price->steps[0].value * kYuanPerDollar);
  }
  context.warn(WarningCode::kEstimatedPrice, cloud,
               "the default prices of container instances are in USD, and are " +
                   (is_yuan ? fmt::format("converted at {} CNY to the dollar", kYuanPerDollar)
                            : "not converted"),
               R"(give `cloud.eci_prices`, or "currency": "USD")");
}

}  // namespace

void add_default_prices(Context& context, const Node& cloud) {
  estimate_prices(context, cloud);
  reconcile_dollars(context, cloud);
}

}  // namespace fleetsim
