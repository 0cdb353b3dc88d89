#pragma once

// Instance types without a catalogue: sizes from their names, and prices from a rate per family.

#include <optional>
#include <string>
#include <vector>

#include "sim/input/scenario/catalog.h"

namespace fleetsim::alibaba {

inline constexpr std::string_view kEstimateCurrency = "CNY";
inline constexpr std::string_view kEstimateBasis = "cn-hangzhou's list prices of November 2024";
/// The median of spot over on-demand prices, across all regions, in October 2024.
inline constexpr double kEstimatedSpotShare = 0.21;
/// For the default prices of container instances, which are in USD.
inline constexpr double kYuanPerDollar = 7.2;

/// `large` is 2, `xlarge` 4, `2xlarge` 8, and so on.
std::optional<double> vcpus_of_size(std::string_view size);

/// For a name such as `ecs.g7.large` in a common family.
std::optional<input::CatalogType> estimate_type(std::string_view name);

/// The usual sizes of every such family, for matching patterns.
std::vector<std::string> estimated_type_names();

}  // namespace fleetsim::alibaba
