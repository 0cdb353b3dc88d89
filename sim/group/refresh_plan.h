#pragma once

#include <span>

#include "sim/model/assumptions.h"

namespace fleetsim {

/// REF-9: the least that must serve, and the most that may exist.
struct HealthyBounds {
  int floor = 0;
  int ceiling = 0;
};

HealthyBounds healthy_bounds(int capacity, int min_percent, int max_percent);

/// REF-17: the new capacity in service that a checkpoint needs.
constexpr int checkpoint_need(int capacity, int percent) { return (capacity * percent + 99) / 100; }

/// A group as a refresh sees it when a batch is due.
struct RefreshView {
  int capacity = 0;
  int max_size = 0;
  int committed = 0;
  int serving = 0;
  bool has_launches_under_way = false;
};

/// How much a batch may replace launch-first (`surge`) and how much at once (`dip`).
struct BatchRoom {
  int surge = 0;
  int dip = 0;
};

BatchRoom batch_room(const RefreshView& group, HealthyBounds bounds, const Assumptions& assume);

}  // namespace fleetsim
