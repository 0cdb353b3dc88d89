#pragma once

// Boot times and launch failure rates from a history of scaling activities.

#include <cstdint>
#include <optional>

#include "sim/import/translation/translation.h"

namespace fleetsim::import {

/// A finished attempt to add instances to a group.
struct ScaleOut {
  std::string group_id;
  Duration start;
  /// How long it took, if the history says.
  std::optional<Duration> length;
  double asked;
  double created;
  /// Failures with the same cause may be retries.
  std::string failure_cause;
};

/// Which failures for the same cause, each soon after the last, are retries of the first.
enum class Retries : std::uint8_t {
  /// Those with no other scale-out of the group between them.
  kInARow,
  /// All of them. This suits a service that tries elsewhere at once, and later tries again.
  kAmidOthers,
};

/// Sets the boot times, and the failure rate of each group's image. Warnings are about `history`,
/// and `timing` tells in them how a scale-out was timed.
void calibrate(Translation& translation, std::vector<ScaleOut> scale_outs, const Resource& history,
               std::string_view timing, Retries retries);

}  // namespace fleetsim::import
