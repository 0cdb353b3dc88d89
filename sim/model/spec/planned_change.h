#pragma once

#include <string>

#include "sim/model/states.h"

namespace fleetsim::inline model {

/// What applying a plan does to one group, beyond giving it new settings.
struct PlannedChange {
  enum class Kind : std::uint8_t {
    kCreate,
    kDestroy,
    kReplace,
    /// The new group is made, and is serving, before the old one is destroyed.
    kReplaceWithOverlap,
    /// The desired capacity had moved from the written one, and goes back.
    kResetSize,
    kRefresh,
  };

  Kind kind{};
  std::string group;
  /// The arguments that force a replacement.
  std::string cause;
};

}  // namespace fleetsim::inline model
