#pragma once

#include <algorithm>

namespace fleetsim::alibaba {

/// No activity that rebalances or returns to spot replaces more instances than this.
inline constexpr int kMovesPerActivityMax = 20;

/// ZONE-13: how high the total may go while instances are being moved.
constexpr int highest_total(int max_size) { return max_size + std::max(1, (max_size + 9) / 10); }

}  // namespace fleetsim::alibaba
