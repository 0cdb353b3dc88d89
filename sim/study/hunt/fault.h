#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::study {

/// Why a moment is worth a fault. A hunt tries them in this order.
enum class MomentKind : std::uint8_t {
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
};
constexpr auto names(MomentKind) {
  return words("another fault", "the time after another fault", "peak load",
               "the middle of a batch", "the end of a checkpoint", "a rebalance", "a scale-out",
               "an expectation's closest call", "an operator's action", "a quiet time");
}

/// How long after its notice one of the group's spot instances is lost.
Duration spot_notice_of(const ScenarioSpec& scenario, const GroupSpec& group);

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
  /// For a spot reclaim, the time from `at` to the loss; otherwise 0.
  Duration notice{};

  bool takes_instances() const {
    return kind == Verb::kSpotReclaim || kind == Verb::kFailInstances;
  }
  Time end() const { return at + std::max(length, notice); }
  bool operator==(const Fault&) const = default;
};
using Faults = std::vector<Fault>;

/// The scenario with these at the end of its timeline, just as if a file had put them there.
ScenarioSpec with_faults(const ScenarioSpec& scenario, std::span<const Fault> faults);

}  // namespace fleetsim::study
