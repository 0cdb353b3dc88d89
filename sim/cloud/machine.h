#pragma once

#include "sim/base/slots.h"
#include "sim/cloud/world.h"

namespace fleetsim::cloud {

enum class MachineId : std::uint64_t {};

/// Whoever launched a machine; `tag` is the owner's own name for it.
class MachineOwner {
 public:
  virtual ~MachineOwner() = default;
  virtual void on_notice(std::uint64_t tag, EventId notice) = 0;
  /// A notice is likely to come soon.
  virtual void on_risk(std::uint64_t tag) = 0;
  /// The machine no longer exists.
  virtual void on_reclaimed(std::uint64_t tag, EventId reclaim) = 0;
  /// The machine is dead, but is billed until it is released.
  virtual void on_failed(std::uint64_t tag, EventId fault) = 0;
};

enum class Tariff : std::uint8_t { kInstance, kContainer, kFree };

/// What an owner says about a machine that it launches.
struct MachineOrder {
  MachineOwner* owner = nullptr;
  std::uint64_t tag = 0;
  ProfileId profile{};
  InstanceName name{};
  CapacityPoolId pool{};
  SubnetId subnet{};
  Tariff tariff = Tariff::kInstance;
  double bid = kNoLimit;
  double extra_price = 0;
  Time created{};
  Time protected_until{};
  RandomKey random_key;
};

/// A virtual machine or container instance as the cloud sees it.
struct Machine : MachineOrder {
  bool running = false;
  bool follows_market = false;
  std::uint32_t position_in_pool = 0;
  EventId notice = kNoEvent;
  /// When its notice or reclaim is due. Timers from before a stop and restart do not match this.
  Time next_spot_event = kNever;
  /// What an hour of compute costs while it does not follow the market.
  double fixed_price = 0;
};

using Machines = Slots<MachineId, Machine>;

}  // namespace fleetsim::cloud
