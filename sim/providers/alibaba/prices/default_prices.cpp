#include "sim/providers/alibaba/prices/default_prices.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/prices.h"
#include "sim/providers/alibaba/prices/type_estimates.h"

namespace fleetsim::alibaba {
namespace {

/// The pools of container instances that still have their default price, which is in dollars.
std::vector<CapacityPoolSpec*> pools_in_dollars(input::Context& context, const input::Node& cloud) {
  CloudSpec& spec = context.scenario.cloud;
  const input::Node* own_types = cloud.get("instance_types");
  std::vector<CapacityPoolSpec*> pools;
  for (const TypeId type : spec.types.ids()) {
    const std::string& name = spec.types[type].name;
    const std::optional<double> price = context.used_types[type].price;
    if (!name.starts_with(kContainerTypePrefix) || !price || cloud.given("eci_prices") != nullptr ||
        (own_types != nullptr && own_types->find(name) != nullptr)) {
      continue;
    }
    for (CapacityPoolSpec& pool : input::pools_of(spec, type)) {
      if (pool.price && pool.price->is_constant() && pool.price->steps[0].value == *price)
        pools.push_back(&pool);
    }
  }
  return pools;
}

void reconcile_dollars(input::Context& context, const input::Node& cloud) {
  const CloudSpec& spec = context.scenario.cloud;
  const std::vector<CapacityPoolSpec*> pools = pools_in_dollars(context, cloud);
  if (pools.empty()) return;
  const auto priced = std::ranges::count_if(
      spec.pools, [](const CapacityPoolSpec& pool) { return pool.price != nullptr; });
  const std::string currency = input::fold(spec.currency);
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

void add_default_prices(input::Context& context) {
  input::estimate_prices(context, {kEstimateCurrency, kEstimateBasis, kEstimatedSpotShare});
  reconcile_dollars(context, present(context.root.get("cloud")));
}

}  // namespace fleetsim::alibaba
