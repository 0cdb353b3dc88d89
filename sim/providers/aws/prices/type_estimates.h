#pragma once

// Instance types without a catalogue: sizes from their names, and prices from a table.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/input/scenario/catalog.h"

namespace fleetsim::aws {

inline constexpr std::string_view kEstimateCurrency = "USD";
inline constexpr std::string_view kEstimateBasis = "us-east-1's list prices of July 2026";
inline constexpr std::string_view kSpotEstimateBasis = "the Spot Advisor's savings of June 2025";
/// The median over all types, for a family that the Advisor does not list.
inline constexpr double kEstimatedSpotShare = 0.34;

/// `m6gd.large` is of the series `m` and the generation 6, and has the options `gd`.
struct TypeName {
  std::string_view family;
  std::string_view series;
  int generation = 0;
  std::string_view options;
  std::string_view size;
};
std::optional<TypeName> parse_type_name(std::string_view name);

/// What the name of a type such as `m6gd.large` says about it.
struct TypeTraits {
  enum class Maker : std::uint8_t { kIntel, kAmd, kAmazon };

  Maker maker = Maker::kIntel;
  bool is_burstable = false;
  bool is_bare_metal = false;
  bool has_local_storage = false;

  bool is_arm() const { return maker == Maker::kAmazon; }
};
TypeTraits traits_of(std::string_view type);

/// The size that the name implies and, for a common type, its prices.
std::optional<input::CatalogType> estimate_type(std::string_view name);
/// Every type that has a price.
std::vector<std::string> estimated_type_names();

/// AWS-MIX-8: the middle of the type's interruption band; 0 if the type has no price either.
double monthly_reclaim_share(std::string_view name);

}  // namespace fleetsim::aws
