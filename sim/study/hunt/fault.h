#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/study/hunt/bad_release.h"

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

/// The kind of fault that is a bad release. A hunt tries it only when asked to.
inline constexpr Verb kBadRelease = Verb::kStartRefresh;
constexpr std::string_view name_of_fault(Verb kind) {
  return kind == kBadRelease ? "bad_release" : name_of(kind);
}

/// One fault that a hunt adds to the scenario.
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
  std::optional<BadRelease> release;

  /// One that spoils the scenario's own release has no timeline entry, and its time is given.
  bool has_entry() const { return !release || !release->own_image; }
  bool takes_instances() const {
    return kind == Verb::kSpotReclaim || kind == Verb::kFailInstances;
  }
  Time end() const { return at + std::max(length, notice); }
  bool operator==(const Fault&) const = default;
};
using Faults = std::vector<Fault>;

/// The scenario with these at the end of its timeline, just as if a file had put them there.
ScenarioSpec with_faults(const ScenarioSpec& scenario, std::span<const Fault> faults);
/// For each fault its entry, if it has one, in a scenario that `with_faults` has made.
std::vector<std::optional<EntryId>> entries_of(const ScenarioSpec& struck,
                                               std::span<const Fault> faults);
/// The image of a bad release in such a scenario.
const Image& image_of(const ScenarioSpec& struck, const BadRelease& release);

}  // namespace fleetsim::study
