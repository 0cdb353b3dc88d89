#pragma once

#include <functional>
#include <vector>

#include "sim/cloud/billing.h"

namespace fleetsim::cloud {

/// A price equal to the bid launches and survives; an unknown price outbids nobody.
inline bool is_outbid(const CapacityPool& pool, double bid) { return pool.price > bid; }

/// Takes spot machines back: protection, reviews of price and stock, notices and reclaims.
class SpotMarket {
 public:
  SpotMarket(World& world, CapacityPools& pools, Machines& machines, Billing& billing,
             std::function<void(MachineId)> destroy);

  /// Takes on a machine that has just begun to run.
  void admit(MachineId id);
  void review_if_needed(CapacityPoolId id);

  struct Wave {
    int asked = 0;
    int noticed = 0;
    int shielded = 0;
  };
  /// Gives notice to a selection of the matching machines. Protected ones escape.
  Wave reclaim_some(const CapacityPoolFilter& filter, std::optional<GroupId> group,
                    const InstanceSelection& selection, RandomKey random_key, EventId cause);

 private:
  struct Review {
    double lowest_bid = kNoLimit;  // A lower bound, so that most price steps need no review.
    bool due = false;
  };

  bool is_running(MachineId id) const { return machines_.contains(id) && machines_[id].running; }
  bool is_protected(MachineId id) const { return world_.now() < machines_[id].protected_until; }
  Turn turn_of(const Machine& machine) const;
  void order_for_reclaim(std::vector<MachineId>& ids, RandomKey random_key) const;
  Duration lifetime_of(const Machine& machine) const;
  void plan_next_hour(MachineId id);
  void begin_hour(MachineId id);
  void warn_of_risk(MachineId id);
  void end_protection(MachineId id);
  void end_lifetime(MachineId id);
  void review(CapacityPoolId id);
  void give_notice(MachineId id, ReclaimCause why, EventId cause);
  void reclaim(MachineId id);

  World& world_;
  CapacityPools& pools_;
  Machines& machines_;
  Billing& billing_;
  std::function<void(MachineId)> destroy_;
  Table<CapacityPoolId, Review> reviews_;
};

}  // namespace fleetsim::cloud
