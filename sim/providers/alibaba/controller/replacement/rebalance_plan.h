#pragma once

#include <optional>

#include "sim/fleet/group.h"

namespace fleetsim::alibaba {

/// No activity that rebalances or returns to spot replaces more instances than this.
inline constexpr int kMovesPerActivityMax = 20;

/// ZONE-13: how high the total may go while instances are being moved.
constexpr int highest_total(int max_size) { return max_size + std::max(1, (max_size + 9) / 10); }

struct Move {
  ZoneId from;
  ZoneId to;
};

/// The next move from the fullest zone to the emptiest; none once `counts` are even enough.
std::optional<Move> plan_move(const fleet::Group& group, const Table<ZoneId, int>& counts);

}  // namespace fleetsim::alibaba
