#pragma once

#include <vector>

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

// A scale-in narrows its candidates by one filter after another. Each of these keeps at least one.

/// Cohorts that each have a member that may be removed.
using RemovalCandidates = std::vector<const Cohort*>;

/// `kEndOfHourFirst` takes those that are nearest to the end of an hour of their own age.
enum class AgeOrder : std::uint8_t { kOldestFirst, kNewestFirst, kEndOfHourFirst };

template <class Value>
bool differ_in(const RemovalCandidates& cohorts, Value Profile::*label) {
  return std::ranges::any_of(cohorts, [&](const Cohort* cohort) {
    return cohort->labels.*label != cohorts.front()->labels.*label;
  });
}

/// A zone that the group has dropped counts as the fullest.
void keep_fullest_zones(const Group& group, RemovalCandidates& cohorts);
/// The shares are in capacity units, and leave out attached instances.
void keep_markets_above_share(const Group& group, int on_demand_share, int spot_share,
                              RemovalCandidates& cohorts);
/// Attached instances have no configuration, and are kept only if there are no others.
void keep_oldest_configuration(const Group& group, RemovalCandidates& cohorts);
/// Keeps the cohorts that hold the oldest candidate, or the newest.
void keep_by_age(const Group& group, AgeOrder order, RemovalCandidates& cohorts);

/// Of the members that the group has launched and may remove.
std::optional<MemberId> oldest_candidate(const Fleet& fleet);

/// Walks a cohort's members that are in service. The one after the last is `MemberId{}`.
MemberId first_candidate(const Fleet& fleet, const Cohort& cohort, AgeOrder order);
inline MemberId next_by_age(const Member& member, AgeOrder order) {
  return order == AgeOrder::kNewestFirst ? member.older : member.newer;
}

}  // namespace fleetsim::fleet
