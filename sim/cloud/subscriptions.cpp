#include "sim/cloud/subscriptions.h"

#include <fmt/core.h>

#include <cmath>

#include "sim/base/limits.h"
#include "sim/cloud/billing.h"

namespace fleetsim::cloud {

Time Subscriptions::term_from(Time bought, int months) const {
  const ScenarioSpec& scenario = world_.scenario;
  if (!scenario.has_calendar) return bought + months * 30 * kDay;
  return world_.provider().market.end_of_term(scenario.start + bought, months) - scenario.start;
}

void Subscriptions::buy(MachineId id, const SubscriptionTerms& terms) {
  const Machine& machine = machines_[id];
  const InstanceType& type =
      world_.scenario.cloud.types[world_.scenario.cloud.pools[machine.pool].type];
  if (!type.monthly_price) {
    world_.journal.meter().add(Metric::kCost, machine.profile, std::nan(""));
    world_.journal.warn({WarningCode::kUnknownPrice,
                         fmt::format("cloud.instance_types[\"{}\"].monthly_price", type.name),
                         fmt::format("{} has no `monthly_price`, so the cost is unknown. Give one "
                                     "in `cloud.instance_types`.",
                                     type.name)});
  }
  const ContractId term = contracts_.add();
  contracts_[term] = {id, machine.profile, type.monthly_price.value_or(std::nan("")),
                      to_rate(machine.extra_price), terms.renewal_months};
  // Nodes that are there at time 0 begin their term then, unless their `age` lies within one.
  // No term is as long as the longest run, and a greater age might not fit the calendar.
  const bool is_running =
      machine.created > -kDurationMax && term_from(machine.created, terms.months) > world_.now();
  const Time bought = is_running ? machine.created : world_.now();
  begin_term(term, bought, term_from(bought, terms.months), terms.months);
}

void Subscriptions::begin_term(ContractId id, Time from, Time until, int months) {
  Contract& contract = contracts_[id];
  const double price = contract.monthly_price * months;
  contract.ends = until;
  contract.rate =
      contract.extra_rate +
      (std::isnan(price) ? 0 : to_rate(price * to_seconds(kHour) / to_seconds(until - from)));
  world_.journal.meter().change_cost_rate(contract.profile, contract.rate);
  if (from >= Time{}) world_.journal.meter().add(Metric::kPrepaid, contract.profile, price);
  // A term covers its last instant, so that a run of exactly one term ends with its nodes.
  world_.scheduler.at<&Subscriptions::end_term>(until + Duration{1}, {Phase::kSeries}, this, id);
}

void Subscriptions::end_term(ContractId id) {
  const Contract contract = contracts_[id];
  world_.journal.meter().change_cost_rate(contract.profile, -contract.rate);
  if (contract.renewal_months > 0) {
    // The new term counts from the old one's last day, not from the midnight after it.
    const Time last_day = contract.ends - Duration{world_.scenario.has_calendar ? 1 : 0};
    begin_term(id, contract.ends, term_from(last_day, contract.renewal_months),
               contract.renewal_months);
    return;
  }
  contracts_.erase(id);
  if (!machines_.contains(contract.machine)) return;
  const Machine& machine = machines_[contract.machine];
  const GroupSpec& pool = world_.scenario.groups[world_.journal.profiles()[contract.profile].group];
  const ProviderWords& words = world_.provider().words;
  world_.journal.warn({WarningCode::kTermExpired, pool.path(),
                       fmt::format("A {} node of {} stopped at {}, as its term ran out. Set `{}`.",
                                   words.subscription, pool.name, format_duration(contract.ends),
                                   words.renewal_field)});
  machine.owner->on_failed(machine.tag, kNoEvent);
}

}  // namespace fleetsim::cloud
