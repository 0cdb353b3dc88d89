#pragma once

// How much a refresh, or any other replacement, takes on at once.

#include <functional>

#include "sim/fleet/replacement/batch.h"
#include "sim/fleet/replacement/batch_plan.h"
#include "sim/providers/aws/refresh_options.h"

namespace fleetsim::aws {

/// AWS-REF-5 and AWS-REF-6: the least that must be ready, and the most that may be committed.
fleet::HealthyBounds bounds_of(const fleet::Group& group, HealthyPercentages percentages);

/// What counts against the ceiling: all that is committed, and what the size check has yet to
/// launch.
int claimed_capacity(const fleet::Group& group);
/// AWS-REF-7: the room for a batch within those bounds, while `ready` is.
fleet::BatchRoom room_within(const fleet::Group& group, fleet::HealthyBounds bounds, int ready);

/// Whether waiting could make no more room: all is ready, and no scale-in is to come.
bool is_at_rest(const fleet::Group& group, int ready);

/// The room that the maintenance policy leaves, if the group has one (AWS-HLT-5).
std::optional<fleet::BatchRoom> room_under_policy(const fleet::Group& group);

struct Leaver {
  fleet::MemberId id;
  fleet::Batch::Timing timing;
};

/// Gives the next instance to replace. Those given before have the role `kOutgoing` meanwhile.
using NextLeaver = std::function<std::optional<fleet::MemberId>()>;

/// The instances of a batch of up to `limit`. If the first is too heavy for the room, the batch is
/// that one alone or, without `may_overflow`, empty.
std::vector<Leaver> choose_leavers(fleet::Fleet& fleet, fleet::BatchRoom room, int limit,
                                   bool may_overflow, const NextLeaver& next);

}  // namespace fleetsim::aws
