#include "sim/import/translation/prices.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/import/translation/subnets.h"
#include "sim/input/document/literals.h"

namespace fleetsim::import {

using input::Node;

namespace {

using PriceHistory = std::map<Duration, double>;

Node price_series(const PriceHistory& history, Duration origin) {
  Node steps = Node::list();
  std::optional<double> last;
  for (const auto& [time, price] : history) {
    // The first price holds from the start.
    const Duration at = last ? time - origin : Duration{};
    if (std::exchange(last, price) != price)
      steps.children.push_back(input::list_of({Node::of(duration_literal(at)), Node::of(price)}));
  }
  return steps.children.size() == 1 ? Node::of(present(last)) : steps;
}

}  // namespace

Node& instance_type_entry(Draft& draft, const std::string& type) {
  return section(section(draft.cloud(), "instance_types"), type);
}

void assume_vcpus(Draft& draft, const Resource& user, const std::string& type, double vcpus) {
  if (instance_type_entry(draft, type).find("vcpu") != nullptr) return;
  instance_type_entry(draft, type).put("assumed_vcpu", Node::of(vcpus));
  draft.guess(user, input::path_to(input::path_to("cloud.instance_types", type), "vcpu"),
              fmt::format("{} is of no known family; unless a catalogue has it, it is taken to "
                          "have {} vCPUs",
                          type, vcpus),
              "NUMBER");
}

void set_currency(Draft& draft, const Resource& price, const std::string& currency) {
  const std::string earlier = text_at(draft.cloud(), "currency");
  if (currency.empty()) return;
  if (!earlier.empty() && earlier != currency) {
    reject_file(price.file,
                fmt::format("these prices are in {}, and others in {}", currency, earlier),
                "export all prices from one account");
  }
  draft.cloud().put("currency", Node::of(currency));
}

bool is_wanted_type(const Translation& translation, const std::string& type) {
  return translation.groups.empty() || translation.types.contains(type);
}

void add_spot_prices(Translation& translation, std::span<const SpotPriceSample> samples) {
  Draft& draft = translation.draft;
  std::map<std::pair<std::string, std::string>, PriceHistory> histories;
  std::map<std::string, std::pair<double, double>> sums;
  Duration origin = kNever;
  for (const auto& [resource, type, zone, time, price, on_demand_price, currency] : samples) {
    if (!time || !price || zone.empty() || type.empty()) {
      draft.pass_over("spot prices without a type, zone, time or price");
      continue;
    }
    if (!is_wanted_type(translation, type)) {
      draft.pass_over("prices of the unused type " + type);
      continue;
    }
    set_currency(draft, *resource, currency);
    translation.types.emplace(type, resource);
    if (on_demand_price > 0)
      instance_type_entry(draft, type).put("price", Node::of(*on_demand_price));
    sums[type].first += *price;
    ++sums[type].second;
    if (translation.groups.empty()) add_zone(translation, zone);
    if (!translation.zones.contains(zone)) continue;
    histories[{type, zone}][*time] = *price;
    origin = std::min(origin, *time);
  }
  for (const auto& [type, sum] : sums) {
    const double mean = std::round(sum.first / sum.second * 1e6) / 1e6;
    instance_type_entry(draft, type).put("spot_price", Node::of(mean));
    draft.remark(input::path_to(input::path_to("cloud.instance_types", type), "spot_price"),
                 "The mean of the history, for zones that have none");
  }
  Node pools = Node::list();
  for (const auto& [type_and_zone, history] : histories) {
    pools.children.push_back(input::object_of({{"instance_type", Node::of(type_and_zone.first)},
                                               {"zone", Node::of(type_and_zone.second)},
                                               {"market", Node::of("spot")},
                                               {"price", price_series(history, origin)}}));
  }
  if (!histories.empty()) draft.cloud().put("pools", std::move(pools));
}

}  // namespace fleetsim::import
