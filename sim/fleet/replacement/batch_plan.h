#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/model/assumptions.h"

namespace fleetsim::fleet {

/// REF-9: the least that must serve, and the most that may exist.
struct HealthyBounds {
  int floor = 0;
  int ceiling = 0;
};

HealthyBounds healthy_bounds(std::int64_t capacity, int min_percent, int max_percent);

/// REF-17: the new capacity in service that a checkpoint needs.
constexpr int checkpoint_need(std::int64_t capacity, int percent) {
  return static_cast<int>((capacity * percent + 99) / 100);
}

/// The weights of the instances that a launch may bring. Its last one can overshoot (WGT-2).
struct LaunchWeights {
  int lightest = 1;
  int heaviest = 1;

  /// The most that a launch of `capacity` can add.
  int most_for(int capacity) const;
  /// The largest launch that cannot add more than `room`.
  int sure_to_fit(int room) const;
};

/// A group as a refresh sees it when a batch is due.
struct RefreshView {
  int capacity = 0;
  int max_size = 0;
  /// What counts against the ceiling, with the shortfall that the size check is about to fill.
  int committed = 0;
  int serving = 0;
};

/// How much a batch may replace launch-first (`surge`) and how much at once (`dip`).
struct BatchRoom {
  int surge = 0;
  int dip = 0;
  /// The ceiling that applies, which is `max_size` if a refresh may not pass that.
  int ceiling = 0;
};

/// REF-14: whether a refresh may take a group to `size`.
bool may_reach(int size, int max_size, const Assumptions& assume);

BatchRoom batch_room(const RefreshView& group, HealthyBounds bounds, const Assumptions& assume);

/// REF-12: the longest run of candidates, given by their weights, that fits the room. For each,
/// whether it leaves at once. Empty if not even the first fits.
std::vector<bool> plan_batch(std::span<const int> weights, BatchRoom room, LaunchWeights launched);

}  // namespace fleetsim::fleet
