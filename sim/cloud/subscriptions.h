#pragma once

#include "sim/cloud/machine.h"
#include "sim/cloud/world.h"

namespace fleetsim::cloud {

/// The terms of machines that are paid for in advance, which outlive a machine's time in its pool.
/// A term is paid at once, and its cost is spread evenly over it.
class Subscriptions {
 public:
  Subscriptions(World& world, Machines& machines) : world_(world), machines_(machines) {}

  void buy(MachineId id, const SubscriptionTerms& terms);

 private:
  enum class ContractId : std::uint64_t {};
  struct Contract {
    MachineId machine{};
    ProfileId profile{};
    double monthly_price = 0;
    Rate extra_rate = 0;
    int renewal_months = 0;
    Time ends{};
    Rate rate = 0;
  };

  void begin_term(ContractId id, Time from, Time until, int months);
  void end_term(ContractId id);
  Time term_from(Time bought, int months) const;

  World& world_;
  Machines& machines_;
  Slots<ContractId, Contract> contracts_;
};

}  // namespace fleetsim::cloud
