#include "sim/cloud/billing.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim::cloud {

Rate to_rate(double hourly_price) {
  const double billionths = hourly_price * kRatePerUnit;
  // Converting to 128 bits is a slow library call, which only an enormous price needs.
  return billionths < 0x1p63 ? std::llrint(billionths) : static_cast<Rate>(billionths);
}

inline double Billing::market_price(const CapacityPool& pool, double bid) {
  return std::min(pool.price, bid == kNoLimit ? pool.price_cap : bid);
}

bool Billing::keeps_price_for_hour(const Machine& machine) const {
  return world_.provider().market.has_free_first_spot_hour && pools_[machine.pool].is_spot() &&
         (world_.now() - machine.created < kHour ||
          world_.assume.is(Assumption::kSpotPriceSampling, PriceSampling::kHourly));
}

void Billing::start(Machine& machine) {
  const CapacityPool& pool = pools_[machine.pool];
  machine.fixed_price = 0;
  machine.follows_market = false;
  if (machine.tariff == Tariff::kFree) return;
  if (std::isnan(pool.price)) {
    report_unknown_price(machine);
    return;
  }
  machine.fixed_price = market_price(pool, machine.bid);
  machine.follows_market =
      pool.price_moves && world_.now() >= machine.protected_until && !keeps_price_for_hour(machine);
  count_compute(machine, 1);
}

void Billing::stop(Machine& machine) { count_compute(machine, -1); }

void Billing::count_extras(const Machine& machine, int sign) {
  if (machine.extra_price == 0 || machine.tariff == Tariff::kFree) return;
  world_.journal.meter().change_cost_rate(machine.profile, sign * to_rate(machine.extra_price));
}

inline void Billing::count_compute(const Machine& machine, int sign) {
  const Rate rate =
      machine.follows_market ? count_in_cohort(machine, sign) : to_rate(machine.fixed_price);
  world_.journal.meter().change_cost_rate(machine.profile, sign * rate);
}

Rate Billing::count_in_cohort(const Machine& machine, int sign) {
  std::vector<PriceCohort>& cohorts = cohorts_[machine.pool];
  auto cohort = std::ranges::find_if(cohorts, [&](const PriceCohort& open) {
    return open.profile == machine.profile && open.bid == machine.bid;
  });
  if (cohort == cohorts.end()) {
    const Rate current = to_rate(market_price(pools_[machine.pool], machine.bid));
    cohort = cohorts.insert(cohort, {machine.profile, machine.bid, current});
  }
  cohort->machines += sign;
  return cohort->rate;
}

void Billing::charge_minimum(const Machine& machine) {
  const CapacityPool& pool = pools_[machine.pool];
  if (machine.tariff != Tariff::kInstance) return;
  if (pool.is_spot() && !world_.provider().market.has_minimum_for_every_start) return;
  const Timestamp start = world_.scenario.start;
  const Duration top_up = world_.provider().market.minimum_top_up(start + machine.created,
                                                                  start + world_.now(), pool.vcpus);
  if (top_up == Duration{}) return;
  const double hourly = pool.price + to_double(to_rate(machine.extra_price)) / kRatePerUnit;
  world_.journal.meter().add(Metric::kCost, machine.profile,
                             hourly * to_seconds(top_up) / to_seconds(kHour));
}

void Billing::refund_first_hour(const Machine& machine) {
  if (world_.now() - machine.created >= kHour) return;
  const Duration billed = world_.now() - std::max(machine.created, Time{});
  const double hourly = to_double(to_rate(machine.fixed_price)) / kRatePerUnit;
  world_.journal.meter().add(Metric::kCost, machine.profile,
                             -hourly * to_seconds(billed) / to_seconds(kHour));
}

void Billing::relabel(Machine& machine, ProfileId profile) {
  if (machine.running) count_compute(machine, -1);
  count_extras(machine, -1);
  machine.profile = profile;
  count_extras(machine, 1);
  if (!machine.running) return;
  count_compute(machine, 1);
  if (std::isnan(pools_[machine.pool].price)) report_unknown_price(machine);
}

void Billing::on_price_change(CapacityPoolId pool) {
  for (PriceCohort& cohort : cohorts_[pool]) {
    const Rate rate = to_rate(market_price(pools_[pool], cohort.bid));
    if (cohort.machines > 0) {
      world_.journal.meter().change_cost_rate(cohort.profile,
                                              (rate - cohort.rate) * cohort.machines);
    }
    cohort.rate = rate;
  }
}

void Billing::report_unknown_price(const Machine& machine) {
  const std::size_t profile = index_of(machine.profile);
  if (profile >= unpriced_profiles_.size()) unpriced_profiles_.resize(profile + 1);
  if (unpriced_profiles_[profile]) return;
  unpriced_profiles_[profile] = true;

  const CapacityPool& pool = pools_[machine.pool];
  const std::string& type = world_.scenario.cloud.types[pool.spec->type].name;
  const char* field = pool.is_spot() ? "spot_price" : "price";
  world_.journal.meter().add(Metric::kCost, machine.profile, pool.price);
  world_.journal.warn({WarningCode::kUnknownPrice,
                       fmt::format("cloud.instance_types[\"{}\"].{}", type, field),
                       fmt::format("{} has no `{}`, so the cost is unknown. Give one in "
                                   "`cloud.instance_types` or `cloud.pools`.",
                                   type, field)});
}

}  // namespace fleetsim::cloud
