#pragma once

#include <optional>

#include "sim/import/translation/translation.h"

namespace fleetsim::import {

/// The type's entry under `cloud.instance_types`, which is added if need be.
input::Node& instance_type_entry(Draft& draft, const std::string& type);

/// Gives a type of no known family a size, with a warning, unless the files have given it one.
void assume_vcpus(Draft& draft, const Resource& user, const std::string& type, double vcpus);

/// Whether a group uses the type. Files without groups are a part of some other scenario, which may
/// use any type.
bool is_wanted_type(const Translation& translation, const std::string& type);

/// Sets `cloud.currency`, unless `currency` is empty. Throws InputError if it is another already.
void set_currency(Draft& draft, const Resource& price, const std::string& currency);

/// One point of a history of spot prices, with whatever the response gives of it.
struct SpotPriceSample {
  const Resource* resource;
  std::string type;
  std::string zone;
  std::optional<Duration> time;
  std::optional<double> price;
  std::optional<double> on_demand_price;
  std::string currency;
};

/// Gives each type a series of prices in each zone, and their mean for the zones that have none.
void add_spot_prices(Translation& translation, std::span<const SpotPriceSample> samples);

}  // namespace fleetsim::import
