#pragma once

#include <array>
#include <vector>

#include "sim/cloud/billing.h"
#include "sim/cloud/spot_market.h"
#include "sim/cloud/subscriptions.h"

namespace fleetsim::cloud {

/// What stops a launch, and the fault behind it if there is one.
struct Obstacle {
  Failure failure = Failure::kNone;
  EventId fault = kNoEvent;
  bool blocks() const { return failure != Failure::kNone; }
};

/// The region: what can be launched where, and the machines that exist.
class Cloud {
 public:
  explicit Cloud(World& world);

  const CapacityPool& pool(CapacityPoolId id) const { return pools_[id]; }
  /// Changes whenever a price does, so that orders by price can be kept until then.
  std::uint64_t price_epoch() const { return price_epoch_; }
  /// Changes whenever a price or `supply_of` may have.
  std::uint64_t supply_epoch() const { return supply_epoch_; }
  /// How many machines could run in the pool if all had to be launched now.
  int supply_of(CapacityPoolId id) const;
  bool is_down(ZoneId zone) const { return !outages_[zone].empty(); }
  /// When its latest outage began.
  Time down_since(ZoneId zone) const { return down_since_[zone]; }
  bool has_address(SubnetId id) const { return addresses_used_[id] < spec_.subnets[id].addresses; }
  Obstacle obstacle_to_launch(CapacityPoolId pool, SubnetId subnet, double bid) const;
  Obstacle obstacle_to_restart(MachineId id) const;

  /// Does not look for obstacles, since some machines exist before the group meets them.
  MachineId create(const MachineOrder& order);
  /// A stopped machine gives up its stock, and keeps its address and disks.
  void stop(MachineId id);
  void restart(MachineId id, Time protected_until);
  /// BILL-13: a dead container instance has ended, and so has its bill. A machine's goes on.
  void fail(MachineId id);
  void release(MachineId id);
  /// Leaves the simulation without being released, so no minimum is charged.
  void forget(MachineId id);
  void relabel(MachineId id, ProfileId profile) { billing_.relabel(machines_[id], profile); }

  void begin_outage(ZoneId zone, EventId fault);
  void begin_stock_out(const CapacityPoolFilter& filter, EventId fault);
  void end_fault(EventId fault);
  SpotMarket& spot_market() { return spot_market_; }
  Subscriptions& subscriptions() { return subscriptions_; }

 private:
  Obstacle obstacle_in_pool(const CapacityPool& pool, double bid) const;
  void run(MachineId id);
  void halt(Machine& machine);
  void follow_series(CapacityPoolId id);
  void step_series(CapacityPoolId id);

  struct Cursors {
    SeriesCursor price;
    SeriesCursor stock;
  };

  World& world_;
  const CloudSpec& spec_;
  CapacityPools pools_;
  Table<CapacityPoolId, Cursors> cursors_;
  Machines machines_;
  Billing billing_;
  SpotMarket spot_market_;
  Subscriptions subscriptions_{world_, machines_};
  Table<ZoneId, std::vector<EventId>> outages_;
  Table<ZoneId, Time> down_since_{spec_.zones.size()};
  Table<SubnetId, int> addresses_used_;
  std::array<double, CloudSpec::kPoolMarkets> vcpus_used_{};
  std::uint64_t price_epoch_ = 1;
  std::uint64_t supply_epoch_ = 1;
};

}  // namespace fleetsim::cloud
