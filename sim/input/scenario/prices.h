#pragma once

#include <functional>

#include "sim/input/scenario/context.h"

namespace fleetsim::input {

/// What a provider's `CatalogType::estimated_price` rests on.
struct PriceEstimates {
  std::string_view currency;
  /// Completes "priced in USD from ...".
  std::string_view basis;
  /// A spot price as a share of the on-demand price.
  double spot_share = 0;
  /// Completes "and spot at ...", if types have shares of their own.
  std::string_view spot_basis = {};
};

/// Gives the estimates to the types that have no on-demand price anywhere, and warns of it. A
/// scenario in another currency gets none.
void estimate_prices(Context& context, const PriceEstimates& estimates);

std::optional<double> price_or_estimate(const CatalogType& type);

/// Up to `count` of the known types that have a price, are sold in one of the scenario's zones and
/// fit, with the cheapest first.
std::vector<TypeChoice> cheapest_types(
    Context& context, std::size_t count,
    const std::function<bool(const std::string& name, const CatalogType& type)>& fits);

/// The capacity pools of one type, in every zone and market.
std::span<CapacityPoolSpec> pools_of(CloudSpec& spec, TypeId type);

}  // namespace fleetsim::input
