#include "sim/fleet/replacement/batch_plan.h"

#include <algorithm>
#include <numeric>

namespace fleetsim::fleet {

HealthyBounds healthy_bounds(std::int64_t capacity, int min_percent, int max_percent) {
  // Both round towards the promise: 80% of 7 keeps 6 in service, and 120% of 7 allows 8.
  const std::int64_t floor = (capacity * min_percent + 99) / 100;
  const std::int64_t ceiling = capacity * max_percent / 100;
  return {static_cast<int>(floor), static_cast<int>(floor == ceiling ? capacity + 1 : ceiling)};
}

int LaunchWeights::most_for(int capacity) const {
  if (capacity <= 0) return 0;
  const int most = capacity + heaviest - 1;
  return lightest == heaviest ? most - most % heaviest : most;
}

int LaunchWeights::sure_to_fit(int room) const {
  return std::max(0, lightest == heaviest ? room - room % heaviest : room - (heaviest - 1));
}

bool may_reach(int size, int max_size, const Assumptions& assume) {
  return size <= max_size || assume.flag(Assumption::kSurgeAboveMaxSize);
}

BatchRoom batch_room(const RefreshView& group, HealthyBounds bounds, const Assumptions& assume) {
  const int ceiling =
      may_reach(bounds.ceiling, group.max_size, assume) ? bounds.ceiling : group.max_size;
  // Instances above the capacity are no slack: a scale-in is about to take them.
  BatchRoom room{.surge = std::max(0, ceiling - group.committed),
                 .dip = std::max(0, std::min(group.serving, group.capacity) - bounds.floor),
                 .ceiling = ceiling};
  if (room.dip > 0 && ceiling > group.capacity &&
      assume.is(Assumption::kBatchMode, BatchMode::kLaunchFirst)) {
    room.dip = 0;
  }
  return room;
}

std::vector<bool> plan_batch(std::span<const int> weights, BatchRoom room, LaunchWeights launched) {
  // Without weights the first try fits. With them, the dip may not be divisible as it is needed.
  for (; !weights.empty(); weights = weights.first(weights.size() - 1)) {
    const int beyond_surge =
        launched.most_for(std::accumulate(weights.begin(), weights.end(), 0)) - room.surge;
    std::vector<bool> leaves_at_once;
    int dipped = 0;
    for (const int weight : weights) {
      leaves_at_once.push_back(dipped < beyond_surge && weight <= room.dip - dipped);
      if (leaves_at_once.back()) dipped += weight;
    }
    if (dipped >= beyond_surge) return leaves_at_once;
  }
  return {};
}

}  // namespace fleetsim::fleet
