#pragma once

// Boot times and launch failure rates from a history of scaling activities.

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
  /// Failures in a row with the same cause are taken for retries.
  std::string failure_cause;
};

/// Sets the boot times, and the failure rate of each group's image. Warnings are about `history`,
/// and `timing` tells in them how a scale-out was timed.
void calibrate(Translation& translation, std::vector<ScaleOut> scale_outs, const Resource& history,
               std::string_view timing);

}  // namespace fleetsim::import
