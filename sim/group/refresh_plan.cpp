#include "sim/group/refresh_plan.h"

#include <algorithm>

namespace fleetsim {

HealthyBounds healthy_bounds(int capacity, int min_percent, int max_percent) {
  // Both round towards the promise: 80% of 7 keeps 6 in service, and 120% of 7 allows 8.
  const int floor = (capacity * min_percent + 99) / 100;
  const int ceiling = capacity * max_percent / 100;
  return {floor, floor == ceiling ? capacity + 1 : ceiling};
}

BatchRoom batch_room(const RefreshView& group, HealthyBounds bounds, const Assumptions& assume) {
  const auto may_reach = [&](int size) {
    return size <= group.max_size || assume.flag(Guess::kSurgeAboveMaxSize);
  };
  const int ceiling = may_reach(bounds.ceiling) ? bounds.ceiling : group.max_size;
  // Instances above the capacity are no slack: a scale-in is about to take them.
  BatchRoom room{.surge = std::max(0, ceiling - group.committed),
                 .dip = std::max(0, std::min(group.serving, group.capacity) - bounds.floor)};
  if (room.dip > 0 && ceiling > group.capacity &&
      assume.is(Guess::kBatchMode, BatchMode::kLaunchFirst)) {
    room.dip = 0;
  }
  if (room.surge + room.dip == 0 && !group.has_launches_under_way &&
      may_reach(group.committed + 1)) {
    room.surge = 1;
  }
  return room;
}

}  // namespace fleetsim
