#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/model/scenario.h"

namespace fleetsim {

/// Why a moment is worth a fault. A hunt tries them in this order.
enum class Aim : std::uint8_t {
  kFault,
  kRecovery,
  kPeakLoad,
  kMidBatch,
  kCheckpointEnd,
  kRebalance,
  kScaleOut,
  kClosestCall,
  kAction,
  kQuiet,
  kChance,
};
constexpr auto names(Aim) {
  return words("another fault", "the time after another fault", "peak load",
               "the middle of a batch", "the end of a checkpoint", "a rebalance", "a scale-out",
               "an expectation's closest call", "an operator's action", "a quiet time",
               "a random time");
}

/// How long after its notice a spot instance is lost.
inline constexpr Duration kReclaimDelay = 5 * kMinute;

/// One fault that a hunt adds to the timeline.
struct Fault {
  Verb kind{};
  /// None: every zone.
  std::optional<ZoneId> zone;
  Time at{};
  /// Of the outage or shortage; 0 if there is none.
  Duration length{};
  /// How many instances it takes; none for all that it can.
  std::optional<int> count;
  Aim aim = Aim::kChance;

  bool takes_instances() const {
    return kind == Verb::kSpotReclaim || kind == Verb::kFailInstances;
  }
  Time end() const {
    return at + std::max(length, kind == Verb::kSpotReclaim ? kReclaimDelay : Duration{});
  }
  bool operator==(const Fault&) const = default;
};
using Faults = std::vector<Fault>;

/// The scenario with these at the end of its timeline, just as if a file had put them there.
Scenario with_faults(const Scenario& scenario, std::span<const Fault> faults);

}  // namespace fleetsim
