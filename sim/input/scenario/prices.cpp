#include "sim/input/scenario/prices.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text/text.h"

namespace fleetsim::input {
namespace {

/// Prices the types that have no on-demand price anywhere. Returns their names.
Names apply_estimates(Context& context, double spot_share) {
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
      const double share = context.used_types[type].estimated_spot_share.value_or(spot_share);
      pool.price = constant_series(*price * (pool.market == Market::kSpot ? share : 1));
    }
  }
  return estimated;
}

bool is_sold_in_any_zone(const CloudSpec& cloud, const CatalogType& type) {
  return type.zones.empty() ||
         std::ranges::find_first_of(type.zones, cloud.zones) != type.zones.end();
}

}  // namespace

void estimate_prices(Context& context, const PriceEstimates& estimates) {
  std::string& currency = context.scenario.cloud.currency;
  if (!currency.empty() && currency != estimates.currency) return;
  const bool may_mix_currencies =
      currency.empty() &&
      std::ranges::any_of(context.scenario.cloud.pools,
                          [](const CapacityPoolSpec& pool) { return pool.price != nullptr; });
  const Names estimated = apply_estimates(context, estimates.spot_share);
  if (estimated.empty()) return;
  currency = fmt::format("{} (estimated)", estimates.currency);
  const std::string caveat = may_mix_currencies ? fmt::format(
                                                      "; the prices that are given are taken to be "
                                                      "in {} too, as there is no `cloud.currency`",
                                                      estimates.currency)
                                                : "";
  context.warn(
      WarningCode::kEstimatedPrice, present(context.root.get("cloud")),
      fmt::format("costs are estimates: {} priced in {} from {}, and spot at {}{}",
                  list_names(estimated), estimates.currency, estimates.basis,
                  estimates.spot_basis.empty() ? format_percent(estimates.spot_share) + " of that"
                                               : std::string(estimates.spot_basis),
                  caveat),
      "name a `cloud.catalog`, or give each a `price` in `cloud.instance_types`");
}

std::optional<double> price_or_estimate(const CatalogType& type) {
  return type.price ? type.price : type.estimated_price;
}

std::vector<TypeChoice> cheapest_types(
    Context& context, std::size_t count,
    const std::function<bool(const std::string& name, const CatalogType& type)>& fits) {
  std::vector<std::pair<double, std::string>> by_price;
  for (const auto& [name, type] : context.known_types) {
    if (!is_sold_in_any_zone(context.scenario.cloud, type) || !fits(name, type)) continue;
    if (const std::optional<double> price = price_or_estimate(type))
      by_price.emplace_back(*price, name);
  }
  std::ranges::sort(by_price);
  by_price.resize(std::min(by_price.size(), count));
  std::vector<TypeChoice> types;
  types.reserve(by_price.size());
  for (const auto& [price, name] : by_price)
    types.push_back({context.use_type(name, context.known_types[name])});
  return types;
}

std::span<CapacityPoolSpec> pools_of(CloudSpec& spec, TypeId type) {
  return {&spec.pools[spec.pool_of(ZoneId{}, type, Market{})],
          spec.zones.size() * CloudSpec::kPoolMarkets};
}

}  // namespace fleetsim::input
