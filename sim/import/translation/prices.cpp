// Instance types and their prices.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/translation.h"
#include "sim/providers/alibaba/prices/type_estimates.h"

namespace fleetsim {
namespace {

Node& type_entry(Draft& draft, const std::string& type) {
  return section(section(draft.cloud(), "instance_types"), type);
}

void take_currency(Draft& draft, const Resource& price) {
  const std::string currency = text_at(price.values, "currency");
  const std::string earlier = text_at(draft.cloud(), "currency");
  if (currency.empty()) return;
  if (!earlier.empty() && earlier != currency) {
    reject_file(price.file,
                fmt::format("these prices are in {}, and others in {}", currency, earlier),
                "export all prices from one account");
  }
  draft.cloud().put("currency", Node::of(currency));
}

/// Without groups the files are a part for some other scenario, which may use anything.
bool is_wanted_type(const Translation& translation, const std::string& type) {
  return translation.groups.empty() || translation.types.contains(type);
}

void translate_type_facts(Translation& translation) {
  for (const Resource* type : translation.all(ResourceKind::kInstanceType)) {
    if (!is_wanted_type(translation, type->id)) continue;
    for (const auto& [ours, theirs] :
         {std::pair{"vcpu", "CpuCoreCount"}, {"memory_gib", "MemorySize"}, {"gpu", "GPUAmount"}}) {
      const double amount = number_at(type->values, theirs).value_or(0);
      if (amount > 0) type_entry(translation.draft, type->id).put(ours, Node::of(amount));
    }
  }
}

using PriceHistory = std::map<Duration, double>;

Node price_series(const PriceHistory& history, Duration origin) {
  Node steps = Node::list();
  std::optional<double> last;
  for (const auto& [time, price] : history) {
    // The first price holds from the start.
    const Duration at = last ? time - origin : Duration{};
    if (std::exchange(last, price) != price)
      steps.children.push_back(list_of({Node::of(duration_literal(at)), Node::of(price)}));
  }
  return steps.children.size() == 1 ? Node::of(present(last)) : steps;
}

void translate_spot_prices(Translation& translation) {
  Draft& draft = translation.draft;
  std::map<std::pair<std::string, std::string>, PriceHistory> histories;
  std::map<std::string, std::pair<double, double>> sums;
  Duration origin = kNever;
  for (const Resource* sample : translation.all(ResourceKind::kSpotPrice)) {
    const std::string zone = text_at(sample->values, "zone_id");
    const std::optional<Duration> time = time_at(sample->values, "timestamp");
    const std::optional<double> price = number_at(sample->values, "spot_price");
    if (!time || !price || zone.empty() || sample->id.empty()) {
      draft.pass_over("spot prices without a type, zone, time or price");
      continue;
    }
    if (!is_wanted_type(translation, sample->id)) {
      draft.pass_over("prices of the unused type " + sample->id);
      continue;
    }
    take_currency(draft, *sample);
    translation.types.emplace(sample->id, sample);
    if (const auto list_price = number_at(sample->values, "origin_price"); list_price > 0)
      type_entry(draft, sample->id).put("price", Node::of(*list_price));
    sums[sample->id].first += *price;
    ++sums[sample->id].second;
    if (translation.groups.empty()) add_zone(translation, zone);
    if (!translation.zones.contains(zone)) continue;
    histories[{sample->id, zone}][*time] = *price;
    origin = std::min(origin, *time);
  }
  for (const auto& [type, sum] : sums) {
    const double mean = std::round(sum.first / sum.second * 1e6) / 1e6;
    type_entry(draft, type).put("spot_price", Node::of(mean));
    draft.remark(path_to(path_to("cloud.instance_types", type), "spot_price"),
                 "The mean of the history, for zones that have none");
  }
  Node pools = Node::list();
  for (const auto& [pool, history] : histories) {
    pools.children.push_back(object_of({{"instance_type", Node::of(pool.first)},
                                        {"zone", Node::of(pool.second)},
                                        {"market", Node::of("spot")},
                                        {"price", price_series(history, origin)}}));
  }
  if (!histories.empty()) draft.cloud().put("pools", std::move(pools));
}

void translate_quotes(Translation& translation) {
  const std::vector<const Resource*> quotes = translation.all(ResourceKind::kPrice);
  if (quotes.empty()) return;
  const Resource& quote = *quotes.back();
  const ImportOptions& options = translation.options;
  std::string type = options.instance_type;
  if (type.empty() && translation.types.size() == 1) type = translation.types.begin()->first;
  if (type.empty() || quotes.size() > 1) {
    reject_file(quote.file, "a DescribePrice response does not say which instance type it is for",
                "run `fleetsim import FILE --instance-type TYPE` on each, and extend the outputs");
  }
  const std::optional<double> price = number_at(quote.values, "trade_price");
  if (!price || *price <= 0)
    reject_file(quote.file, "this holds no `TradePrice`", "export it again");
  const double hourly = *price / (options.price_hours > 0 ? options.price_hours : 1);
  take_currency(translation.draft, quote);
  translation.types.emplace(type, &quote);
  type_entry(translation.draft, type).put("price", Node::of(hourly));
  if (options.price_hours > 0 && !options.instance_type.empty()) return;
  translation.draft.warn(
      WarningCode::kImportGuess, quote, path_to(path_to("cloud.instance_types", type), "price"),
      fmt::format("the price is taken to be {} an hour for one {}", hourly, type),
      "say what it is for with `fleetsim import --instance-type TYPE "
      "--price-hours N`");
}

/// `--pager` keeps only the list of a response, and the currency stands beside it.
void warn_of_lost_currency(Translation& translation) {
  if (!text_at(value_at(translation.draft.root(), "cloud"), "currency").empty()) return;
  const auto price = std::ranges::find_if(translation.resources, [&](const Resource& each) {
    return each.kind == ResourceKind::kPrice ||
           (each.kind == ResourceKind::kSpotPrice && translation.types.contains(each.id));
  });
  if (price == translation.resources.end()) return;
  translation.draft.warn(
      WarningCode::kImportGuess, *price, "cloud.currency",
      "these prices name no currency, so they may be added to estimates in CNY",
      "export them without `--pager`, which drops the currency and all pages but "
      "the first, or give it with --set cloud.currency=USD");
}

}  // namespace

void translate_market(Translation& translation) {
  Draft& draft = translation.draft;
  translate_spot_prices(translation);
  translate_quotes(translation);
  warn_of_lost_currency(translation);
  translate_type_facts(translation);
  for (const auto& [type, user] : translation.types) {
    if (estimate_type(type) || type_entry(draft, type).find("vcpu") != nullptr) continue;
    const double vcpus = vcpus_of_size(type.substr(type.rfind('.') + 1)).value_or(2);
    type_entry(draft, type).put("assumed_vcpu", Node::of(vcpus));
    draft.guess(*user, path_to(path_to("cloud.instance_types", type), "vcpu"),
                fmt::format("{} is of no known family; unless a catalogue has it, it is taken to "
                            "have {} vCPUs",
                            type, vcpus),
                "NUMBER");
  }
}

}  // namespace fleetsim
