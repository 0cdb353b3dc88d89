// Instance types and their prices.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/prices.h"
#include "sim/providers/alibaba/import/measurements/measurements.h"
#include "sim/providers/alibaba/prices/type_estimates.h"

namespace fleetsim::alibaba {

using import::instance_type_entry;
using import::number_at;
using import::Resource;
using import::text_at;
using import::Translation;
using input::path_to;

namespace {

void translate_type_facts(Translation& translation) {
  for (const Resource* type : translation.all(import::kInstanceTypeKind)) {
    if (!import::is_wanted_type(translation, type->id)) continue;
    for (const auto& [ours, theirs] :
         {std::pair{"vcpu", "CpuCoreCount"}, {"memory_gib", "MemorySize"}, {"gpu", "GPUAmount"}}) {
      const double amount = number_at(type->values, theirs).value_or(0);
      if (amount > 0)
        instance_type_entry(translation.draft, type->id).put(ours, input::Node::of(amount));
    }
  }
}

void translate_spot_prices(Translation& translation) {
  std::vector<import::SpotPriceSample> samples;
  for (const Resource* point : translation.all(import::kSpotPriceKind)) {
    samples.push_back({.resource = point,
                       .type = point->id,
                       .zone = text_at(point->values, "zone_id"),
                       .time = import::time_at(point->values, "timestamp"),
                       .price = number_at(point->values, "spot_price"),
                       .on_demand_price = number_at(point->values, "origin_price"),
                       .currency = text_at(point->values, "currency")});
  }
  import::add_spot_prices(translation, samples);
}

void translate_quotes(Translation& translation) {
  const std::vector<const Resource*> quotes = translation.all(import::kPriceKind);
  if (quotes.empty()) return;
  const Resource& quote = *quotes.back();
  const import::ImportOptions& options = translation.options;
  std::string type = options.instance_type;
  if (type.empty() && translation.types.size() == 1) type = translation.types.begin()->first;
  if (type.empty() || quotes.size() > 1) {
    import::reject_file(
        quote.file, "a DescribePrice response does not say which instance type it is for",
        "run `fleetsim import FILE --instance-type TYPE` on each, and extend the outputs");
  }
  const std::optional<double> price = number_at(quote.values, "trade_price");
  if (!price || *price <= 0)
    import::reject_file(quote.file, "this holds no `TradePrice`", "export it again");
  const double hourly = *price / (options.price_hours > 0 ? options.price_hours : 1);
  import::set_currency(translation.draft, quote, text_at(quote.values, "currency"));
  translation.types.emplace(type, &quote);
  instance_type_entry(translation.draft, type).put("price", input::Node::of(hourly));
  if (options.price_hours > 0 && !options.instance_type.empty()) return;
  translation.draft.warn(
      WarningCode::kImportGuess, quote, path_to(path_to("cloud.instance_types", type), "price"),
      fmt::format("the price is taken to be {} an hour for one {}", hourly, type),
      "say what it is for with `fleetsim import --instance-type TYPE "
      "--price-hours N`");
}

/// `--pager` keeps only the list of a response, and the currency stands beside it.
void warn_of_lost_currency(Translation& translation) {
  if (!text_at(import::value_at(translation.draft.root(), "cloud"), "currency").empty()) return;
  const auto price = std::ranges::find_if(translation.resources, [&](const Resource& each) {
    return each.kind == import::kPriceKind ||
           (each.kind == import::kSpotPriceKind && translation.types.contains(each.id));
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
  translate_spot_prices(translation);
  translate_quotes(translation);
  warn_of_lost_currency(translation);
  translate_type_facts(translation);
  for (const auto& [type, user] : translation.types) {
    if (!estimate_type(type))
      import::assume_vcpus(translation.draft, *user, type,
                           vcpus_of_size(type.substr(type.rfind('.') + 1)).value_or(2));
  }
}

}  // namespace fleetsim::alibaba
