#include "sim/cloud/spot_market.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace fleetsim::cloud {

SpotMarket::SpotMarket(World& world, CapacityPools& pools, Machines& machines, Billing& billing,
                       std::function<void(MachineId)> destroy)
    : world_(world),
      pools_(pools),
      machines_(machines),
      billing_(billing),
      destroy_(std::move(destroy)),
      reviews_(pools.size()) {}

Turn SpotMarket::turn_of(const Machine& machine) const {
  return {Phase::kCompletion, index_of(world_.journal.profiles()[machine.profile].group)};
}

inline Duration SpotMarket::lifetime_of(const Machine& machine) const {
  constexpr Duration kMonth = 30 * kDay;
  const CapacityPoolSpec& pool = *pools_[machine.pool].spec;
  if (pool.lifetime) return pool.lifetime->draw(machine.random_key.of("lifetime"));
  if (pool.monthly_reclaim_share == 0) return kNever;
  const double per_month = -std::log1p(-pool.monthly_reclaim_share) *
                           world_.assume.number(Assumption::kReclaimRateFactor);
  if (per_month == 0) return kNever;
  return from_seconds(machine.random_key.of("lifetime").standard_exponential() *
                      to_seconds(kMonth) / per_month);
}

void SpotMarket::admit(MachineId id) {
  Machine& machine = machines_[id];
  const CapacityPool& pool = pools_[machine.pool];
  double& lowest_bid = reviews_[machine.pool].lowest_bid;
  lowest_bid = std::min(lowest_bid, machine.bid);
  if (is_protected(id) && (pool.price_moves || pool.spec->stock || is_outbid(pool, machine.bid))) {
    world_.scheduler.at<&SpotMarket::end_protection>(machine.protected_until, turn_of(machine),
                                                     this, id);
  }
  if (pool.price_moves && billing_.keeps_price_for_hour(machine)) plan_next_hour(id);
  if (const Duration life = lifetime_of(machine); life != kNever) {
    machine.next_spot_event = std::max(world_.now() + life, machine.protected_until);
    world_.scheduler.at<&SpotMarket::end_lifetime>(machine.next_spot_event, turn_of(machine), this,
                                                   id, &machine);
    if (const Duration lead = world_.assume.peek(Assumption::kRiskWarningLead); lead > Duration{}) {
      world_.scheduler.at<&SpotMarket::warn_of_risk>(
          std::max(world_.now(), machine.next_spot_event - lead), turn_of(machine), this, id);
    }
  }
  review_if_needed(machine.pool);
}

void SpotMarket::plan_next_hour(MachineId id) {
  const Machine& machine = machines_[id];
  const Time next = machine.created + round_down(world_.now() - machine.created, kHour) + kHour;
  world_.scheduler.at<&SpotMarket::begin_hour>(next, turn_of(machine), this, id);
}

void SpotMarket::begin_hour(MachineId id) {
  if (!is_running(id)) return;
  billing_.stop(machines_[id]);
  billing_.start(machines_[id]);
  if (billing_.keeps_price_for_hour(machines_[id])) plan_next_hour(id);
}

void SpotMarket::warn_of_risk(MachineId id) {
  if (is_running(id)) machines_[id].owner->on_risk(machines_[id].tag);
}

void SpotMarket::end_protection(MachineId id) {
  if (!is_running(id) || is_protected(id)) return;
  Machine& machine = machines_[id];
  billing_.stop(machine);
  billing_.start(machine);
  review_if_needed(machine.pool);
}

void SpotMarket::end_lifetime(MachineId id) {
  if (!is_running(id)) return;
  const Machine& machine = machines_[id];
  if (machine.notice == kNoEvent && machine.next_spot_event == world_.now()) {
    give_notice(id, ReclaimCause::kLifetime, kNoEvent);
  }
}

void SpotMarket::review_if_needed(CapacityPoolId id) {
  const CapacityPool& pool = pools_[id];
  Review& review = reviews_[id];
  if (review.due) return;
  if (pool.in_use() - pool.under_notice <= pool.stock && !is_outbid(pool, review.lowest_bid))
    return;
  review.due = true;
  // After every group's completions, so that machines released at this instant are not counted.
  world_.scheduler.at<&SpotMarket::review>(
      round_up(world_.now(), world_.provider().market.spot_review_interval),
      {Phase::kCompletion, world_.scenario.groups.size()}, this, id);
}

void SpotMarket::review(CapacityPoolId id) {
  const CapacityPool& pool = pools_[id];
  Review& review = reviews_[id];
  review = {};
  std::vector<MachineId> exposed;
  for (const MachineId machine : pool.running) {
    if (machines_[machine].notice != kNoEvent) continue;
    review.lowest_bid = std::min(review.lowest_bid, machines_[machine].bid);
    if (!is_protected(machine)) exposed.push_back(machine);
  }
  order_for_reclaim(exposed, world_.random_key.of("review").of(index_of(world_.now().count())));
  for (const MachineId machine : exposed) {
    if (is_outbid(pool, machines_[machine].bid)) {
      give_notice(machine, ReclaimCause::kPrice, kNoEvent);
    } else if (pool.in_use() - pool.under_notice > pool.stock) {
      give_notice(machine, ReclaimCause::kStock, kNoEvent);
    }
  }
}

void SpotMarket::order_for_reclaim(std::vector<MachineId>& ids, RandomKey random_key) const {
  std::ranges::sort(ids, {}, [&](MachineId id) {
    return std::tuple(machines_[id].bid, machines_[id].random_key.of(random_key.bits()).bits(), id);
  });
}

SpotMarket::Wave SpotMarket::reclaim_some(const CapacityPoolFilter& filter,
                                          std::optional<GroupId> group,
                                          const InstanceSelection& selection, RandomKey random_key,
                                          EventId cause) {
  std::vector<MachineId> victims;
  for (const CapacityPool& pool : pools_) {
    if (!pool.is_spot() || !filter.matches(*pool.spec)) continue;
    for (const MachineId id : pool.running) {
      const Machine& machine = machines_[id];
      const GroupId owner = world_.journal.profiles()[machine.profile].group;
      if (machine.notice == kNoEvent && group.value_or(owner) == owner) victims.push_back(id);
    }
  }
  Wave wave{.asked = selection.count_among(victims.size())};
  if (!selection.ignores_protection)
    wave.shielded =
        static_cast<int>(std::erase_if(victims, [&](MachineId id) { return is_protected(id); }));
  order_for_reclaim(victims, random_key);
  for (const MachineId id : victims) {
    if (wave.noticed == wave.asked) break;
    give_notice(id, ReclaimCause::kAction, cause);
    ++wave.noticed;
  }
  return wave;
}

void SpotMarket::give_notice(MachineId id, ReclaimCause why, EventId cause) {
  Machine& machine = machines_[id];
  machine.notice = world_.journal.record(SpotNoticed{machine.profile, machine.name, why}, cause);
  ++pools_[machine.pool].under_notice;
  machine.next_spot_event =
      world_.now() + (machine.tariff == Tariff::kInstance
                          ? world_.provider().market.spot_notice
                          : world_.assume.time(Assumption::kContainerSpotNotice));
  world_.scheduler.at<&SpotMarket::reclaim>(machine.next_spot_event, turn_of(machine), this, id);
  machine.owner->on_notice(machine.tag, machine.notice);
}

void SpotMarket::reclaim(MachineId id) {
  if (!is_running(id)) return;
  const Machine& machine = machines_[id];
  if (machine.notice == kNoEvent || machine.next_spot_event != world_.now()) return;
  const EventId event =
      world_.journal.record(SpotReclaimed{machine.profile, machine.name}, machine.notice);
  if (world_.provider().market.has_free_first_spot_hour) billing_.refund_first_hour(machine);
  MachineOwner& owner = *machine.owner;
  const std::uint64_t tag = machine.tag;
  destroy_(id);
  owner.on_reclaimed(tag, event);
}

}  // namespace fleetsim::cloud
