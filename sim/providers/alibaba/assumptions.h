#pragma once

#include "sim/model/assumptions.h"

namespace fleetsim::alibaba {

/// What Alibaba Cloud leaves undocumented, beyond what shared code depends on.
enum class OwnAssumption : std::uint8_t {
  kCheckCountsPending = index_of(Assumption::kFirstOfProvider),
  kSpotStrategyInherits,
  kRebalanceWaves,
  kAutoRebalanceInterval,
  kOnDemandRounding,
  kMixNeedsSpotConfig,
  kCompensateUnderComposable,
  kRemedyUnderComposable,
  kRemedyRemovesOld,
  kSpotReplaceInterval,
  kDefaultSpotPools,
  kCapacityOptionsWin,
  kScaleInOrder,
  kPriorityScaleIn,
  kLifetimeBatch,
  kLifetimeOrder,
  kScaleInBlocksHealth,
  kDefaultMaxParallelism,
  kInPlaceTime,
  kDiskReplaceTime,
  kMemoryOverhead,
  kLargeMemoryOverhead,
  kRepairTime,
  kSetOrder,
  kEnforcePreconditions,
  kBatchGap,
  kPauseAt100,
  kStallTimeout,
  kMaxDuration,
  kCeilingCapsGroup,
  kCooldownStartedBy,
  kCooldownAllRuleTypes,
  kScheduleRequiresDesired,
};

// The values of those that are choices, in the order of `AssumptionInfo::choices`.
enum class Rounding : std::uint8_t { kUp, kNearest, kDown };
enum class RemedyRemoval : std::uint8_t { kWhenReady, kAtReclaim };
enum class ScaleInOrder : std::uint8_t { kZoneFirst, kBillingFirst };
enum class PriorityScaleIn : std::uint8_t { kIgnoreZones, kLastZoneFirst, kFirstZoneFirst };
enum class LifetimeOrder : std::uint8_t { kLaunchFirst, kRemoveFirst };
enum class SetOrder : std::uint8_t { kInput, kProviderHash };
enum class CooldownStarter : std::uint8_t { kAlarm, kAnyRule };

const AssumptionTable& assumption_table();

}  // namespace fleetsim::alibaba
