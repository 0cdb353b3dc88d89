#include "sim/cloud/cloud.h"

#include <algorithm>

#include "sim/base/limits.h"

namespace fleetsim::cloud {
namespace {

bool moves(const SharedSeries& series) { return series && !series->is_constant(); }

[[noreturn]] void refuse_more_machines(const World& world) {
  throw OverLimit(world.scenario.file,
                  "at " + format_duration(world.now()) + " the run goes " +
                      over_limit(kInstancesMax, "instances at once"),
                  "lower `max_size`, or split the scenario up");
}

CapacityPools make_pools(const CloudSpec& cloud) {
  CapacityPools pools;
  for (const CapacityPoolSpec& spec : cloud.pools) {
    const CapacityPoolSpec& on_demand =
        cloud.pools[cloud.pool_of(spec.zone, spec.type, Market::kOnDemand)];
    pools.add({.spec = &spec,
               .vcpus = cloud.types[spec.type].vcpus,
               .price_moves = moves(spec.price) || moves(on_demand.price)});
  }
  return pools;
}

}  // namespace

Cloud::Cloud(World& world)
    : world_(world),
      spec_(world.scenario.cloud),
      pools_(make_pools(spec_)),
      cursors_(pools_.size()),
      billing_(world, pools_),
      spot_market_(world, pools_, machines_, billing_, [this](MachineId id) { forget(id); }),
      outages_(spec_.zones.size()),
      addresses_used_(spec_.subnets.size()) {
  for (const CapacityPoolId id : pools_.ids()) {
    const CapacityPoolSpec& pool = spec_.pools[id];
    const RandomKey random_key = world.random_key.of(spec_.zones[pool.zone])
                                     .of(spec_.types[pool.type].name)
                                     .of(name_of(pool.market));
    if (pool.price) cursors_[id].price = SeriesCursor(*pool.price, random_key.of("price"));
    if (pool.stock) cursors_[id].stock = SeriesCursor(*pool.stock, random_key.of("stock"));
    follow_series(id);
  }
}

void Cloud::follow_series(CapacityPoolId id) {
  CapacityPool& pool = pools_[id];
  const Cursors& cursors = cursors_[id];
  Time next = kNever;
  if (pool.spec->stock) {
    pool.stock = static_cast<int>(std::min<double>(kUnlimited, cursors.stock.value() + 1e-9));
    next = cursors.stock.next_time();
  }
  if (pool.spec->price) {
    next = std::min(next, cursors.price.next_time());
    if (pool.price != cursors.price.value()) {
      pool.price = cursors.price.value();
      ++price_epoch_;
      billing_.on_price_change(id);
      if (!pool.is_spot()) {
        const CapacityPoolId spot = spec_.pool_of(pool.spec->zone, pool.spec->type, Market::kSpot);
        pools_[spot].price_cap = pool.price;
        billing_.on_price_change(spot);
      }
    }
  }
  world_.scheduler.at<&Cloud::step_series>(next, {Phase::kSeries}, this, id);
}

void Cloud::step_series(CapacityPoolId id) {
  Cursors& cursors = cursors_[id];
  if (cursors.price.next_time() == world_.now()) cursors.price.advance();
  if (cursors.stock.next_time() == world_.now()) cursors.stock.advance();
  follow_series(id);
  ++supply_epoch_;
  if (pools_[id].is_spot()) spot_market_.review_if_needed(id);
}

int Cloud::supply_of(CapacityPoolId id) const {
  const CapacityPool& pool = pools_[id];
  if (is_down(pool.spec->zone) || !pool.spec->sold) return 0;
  return pool.stock_outs.empty() ? pool.stock : std::min(pool.stock, pool.spec->reserved);
}

Obstacle Cloud::obstacle_in_pool(const CapacityPool& pool, double bid) const {
  if (is_down(pool.spec->zone)) return {Failure::kOutage, outages_[pool.spec->zone].back()};
  if (!pool.spec->sold) return {Failure::kNotSold};
  if (!pool.stock_outs.empty() && pool.in_use() >= pool.spec->reserved) {
    return {Failure::kStock, pool.stock_outs.back()};
  }
  if (pool.in_use() >= pool.stock) return {Failure::kStock};
  if (is_outbid(pool, bid)) return {Failure::kPrice};
  for (const Quota& quota : spec_.quotas) {
    const Market market = pool.spec->market;
    if (quota.market.value_or(market) != market) continue;
    const double used =
        quota.market ? vcpus_used_[index_of(market)] : vcpus_used_[0] + vcpus_used_[1];
    if (used + pool.vcpus > quota.vcpus) return {Failure::kQuota};
  }
  return {};
}

Obstacle Cloud::obstacle_to_launch(CapacityPoolId pool, SubnetId subnet, double bid) const {
  const Obstacle obstacle = obstacle_in_pool(pools_[pool], bid);
  if (!obstacle.blocks() && !has_address(subnet)) {
    return {Failure::kAddresses};
  }
  return obstacle;
}

Obstacle Cloud::obstacle_to_restart(MachineId id) const {
  return obstacle_in_pool(pools_[machines_[id].pool], machines_[id].bid);
}

MachineId Cloud::create(const MachineOrder& order) {
  if (machines_.size() == kInstancesMax) [[unlikely]] {
    refuse_more_machines(world_);
  }
  const MachineId id = machines_.add();
  static_cast<MachineOrder&>(machines_[id]) = order;
  ++addresses_used_[order.subnet];
  billing_.count_extras(machines_[id], 1);
  run(id);
  return id;
}

void Cloud::run(MachineId id) {
  Machine& machine = machines_[id];
  CapacityPool& pool = pools_[machine.pool];
  machine.running = true;
  machine.position_in_pool = static_cast<std::uint32_t>(pool.running.size());
  pool.running.push_back(id);
  vcpus_used_[index_of(pool.spec->market)] += pool.vcpus;
  billing_.start(machine);
  if (pool.is_spot()) spot_market_.admit(id);
}

void Cloud::halt(Machine& machine) {
  if (!machine.running) return;
  CapacityPool& pool = pools_[machine.pool];
  billing_.stop(machine);
  machine.running = false;
  machines_[pool.running.back()].position_in_pool = machine.position_in_pool;
  pool.running[machine.position_in_pool] = pool.running.back();
  pool.running.pop_back();
  vcpus_used_[index_of(pool.spec->market)] -= pool.vcpus;
  if (machine.notice != kNoEvent) --pool.under_notice;
  machine.notice = kNoEvent;
}

void Cloud::stop(MachineId id) {
  // A machine that is stopped at time 0 was stopped before the run.
  if (world_.provider().market.has_minimum_for_every_start && world_.now() > Time{})
    billing_.charge_minimum(machines_[id]);
  halt(machines_[id]);
}

void Cloud::restart(MachineId id, Time protected_until) {
  Machine& machine = machines_[id];
  machine.protected_until = protected_until;
  if (world_.provider().market.has_minimum_for_every_start) machine.created = world_.now();
  machine.random_key = machine.random_key.of("restart");
  run(id);
}

void Cloud::fail(MachineId id) {
  Machine& machine = machines_[id];
  if (machine.tariff != Tariff::kContainer || !machine.running) return;
  billing_.stop(machine);
  billing_.count_extras(machine, -1);
  machine.tariff = Tariff::kFree;
  billing_.start(machine);
}

void Cloud::release(MachineId id) {
  if (machines_[id].running) billing_.charge_minimum(machines_[id]);
  forget(id);
}

void Cloud::forget(MachineId id) {
  Machine& machine = machines_[id];
  halt(machine);
  billing_.count_extras(machine, -1);
  --addresses_used_[machine.subnet];
  machines_.erase(id);
}

void Cloud::begin_outage(ZoneId zone, EventId fault) {
  ++supply_epoch_;
  if (!is_down(zone)) down_since_[zone] = world_.now();
  outages_[zone].push_back(fault);
  for (const CapacityPool& pool : pools_) {
    if (pool.spec->zone != zone) continue;
    const std::vector<MachineId> victims = pool.running;  // Owners may release them meanwhile.
    for (const MachineId id : victims) machines_[id].owner->on_failed(machines_[id].tag, fault);
  }
}

void Cloud::begin_stock_out(const CapacityPoolFilter& filter, EventId fault) {
  ++supply_epoch_;
  for (CapacityPool& pool : pools_) {
    if (filter.matches(*pool.spec)) pool.stock_outs.push_back(fault);
  }
}

void Cloud::end_fault(EventId fault) {
  ++supply_epoch_;
  for (std::vector<EventId>& faults : outages_) std::erase(faults, fault);
  for (CapacityPool& pool : pools_) std::erase(pool.stock_outs, fault);
}

}  // namespace fleetsim::cloud
