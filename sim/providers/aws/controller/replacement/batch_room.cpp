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
  const bool prefers_dip = fallback == NoRoomFallback::kByRequest
                               ? percentages.may_dip
                               : fallback == NoRoomFallback::kViolateMin;
  if (prefers_dip ||
      !fleet::may_reach(bounds.ceiling + 1, group.settings().max_size, group.assume)) {
    --bounds.floor;
  } else {
    ++bounds.ceiling;
  }
  return bounds;
}

int claimed_capacity(const fleet::Group& group) {
  return group.fleet.tally().committed +
         std::max(0, group.capacity() - group.fleet.committed_size());
}

fleet::BatchRoom room_within(const fleet::Group& group, fleet::HealthyBounds bounds, int ready) {
  fleet::BatchRoom room = fleet::batch_room({.capacity = group.capacity(),
                                             .max_size = group.settings().max_size,
                                             .committed = claimed_capacity(group),
                                             .serving = ready},
                                            bounds, group.assume);
  // A surplus that is all protected stays, and may fill the room under the ceiling for good.
  const int surplus = group.fleet.stable_size() - group.capacity();
  if (room.surge + room.dip < group.largest_weight() && surplus >= group.largest_weight() &&
      std::ranges::none_of(group.fleet.cohorts(), &fleet::Cohort::candidates))
    room.dip = std::max(room.dip, std::min(ready - bounds.floor, surplus));
  return room;
}

bool is_at_rest(const fleet::Group& group, int ready) {
  const int committed = group.fleet.tally().committed;
  return ready >= group.capacity() && committed == ready &&
         committed - group.capacity() < group.largest_weight();
}

std::optional<fleet::BatchRoom> room_under_policy(const fleet::Group& group) {
  const std::optional<MaintenancePolicy>& policy = own_settings(group.settings()).maintenance;
  if (!policy) return std::nullopt;
  const fleet::Tally& tally = group.fleet.tally();
  const int ready = tally.in_service - tally.warming;
  fleet::BatchRoom room =
      room_within(group, bounds_of(group, {policy->min_healthy, policy->max_healthy}), ready);
  // Heavy instances can overshoot the ceiling for good. One of them then goes alone.
  if (room.surge + room.dip == 0 && group.is_weighted() && is_at_rest(group, ready)) room.surge = 1;
  return room;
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
