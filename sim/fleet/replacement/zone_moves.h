#pragma once

#include <optional>

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

struct Move {
  ZoneId from;
  ZoneId to;
};

/// The next move from the fullest zone to the emptiest of `targets`; none once `counts` are even
/// enough. Nothing moves into or out of a zone that the group avoids.
std::optional<Move> plan_move(const Group& group, const Table<ZoneId, int>& counts,
                              ZoneSet targets = kAllZones);

}  // namespace fleetsim::fleet
