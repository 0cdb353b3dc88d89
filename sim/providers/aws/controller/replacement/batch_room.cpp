#include "sim/providers/aws/controller/replacement/batch_room.h"

#include <algorithm>

#include "sim/providers/aws/assumptions.h"

namespace fleetsim::aws {

fleet::HealthyBounds bounds_of(const fleet::Group& group, HealthyPercentages percentages) {
  const int capacity = group.capacity();
  fleet::HealthyBounds bounds{
      fleet::healthy_bounds(capacity, percentages.min, percentages.max).floor,
      percent_of(capacity, percentages.max, group.assume, OwnAssumption::kMaxHealthyRounding)};
  if (!fleet::may_reach(bounds.ceiling, group.settings().max_size, group.assume))
    bounds.ceiling = group.settings().max_size;
  if (bounds.floor < bounds.ceiling || capacity == 0) return bounds;
  const auto fallback =
      static_cast<NoRoomFallback>(group.assume.integer(OwnAssumption::kNoRoomFallback));
  if (fallback == NoRoomFallback::kByRequest ? percentages.may_dip
                                             : fallback == NoRoomFallback::kViolateMin) {
    --bounds.floor;
  } else {
    ++bounds.ceiling;
  }
  return bounds;
}

fleet::BatchRoom room_within(const fleet::Group& group, fleet::HealthyBounds bounds, int ready) {
  // What the size check is about to launch has a claim on the room too.
  const int committed =
      group.fleet.tally().committed + std::max(0, group.capacity() - group.fleet.committed_size());
  return fleet::batch_room({.capacity = group.capacity(),
                            .max_size = group.settings().max_size,
                            .committed = committed,
                            .serving = ready},
                           bounds, group.assume);
}

std::optional<fleet::BatchRoom> room_under_policy(const fleet::Group& group) {
  const std::optional<MaintenancePolicy>& policy = own_settings(group.settings()).maintenance;
  if (!policy) return std::nullopt;
  const fleet::Tally& tally = group.fleet.tally();
  return room_within(group, bounds_of(group, {policy->min_healthy, policy->max_healthy}),
                     tally.in_service - tally.warming);
}

std::vector<Leaver> choose_leavers(fleet::Fleet& fleet, fleet::BatchRoom room, int limit,
                                   bool may_overflow, const NextLeaver& next) {
  using Timing = fleet::Batch::Timing;
  std::vector<fleet::MemberId> picked;
  std::vector<int> weights;
  for (int left = std::min(limit, room.surge + room.dip); left > 0 || picked.empty();) {
    const std::optional<fleet::MemberId> id = next();
    if (!id || (fleet.weight_of(*id) > left && !picked.empty())) break;
    fleet.set_role(*id, fleet::Role::kOutgoing);
    picked.push_back(*id);
    weights.push_back(fleet.weight_of(*id));
    left -= weights.back();
  }
  for (const fleet::MemberId id : picked) fleet.set_role(id, fleet::Role::kRegular);

  // AWS-GRP-3 lets a heavy replacement overshoot, so its weight needs no room.
  std::vector<bool> leaves_at_once = fleet::plan_batch(weights, room, {});
  if (leaves_at_once.empty() && !picked.empty() && may_overflow)
    leaves_at_once = {room.surge == 0 && room.dip > 0};
  std::vector<Leaver> leavers;
  for (std::size_t index = 0; index < leaves_at_once.size(); ++index)
    leavers.push_back(
        {picked[index], leaves_at_once[index] ? Timing::kAtOnce : Timing::kWhenReady});
  return leavers;
}

}  // namespace fleetsim::aws
