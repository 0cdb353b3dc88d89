#include "sim/fleet/placement/removal_order.h"

#include <algorithm>

#include "sim/base/ranking.h"

namespace fleetsim::fleet {

std::optional<MemberId> RemovalOrder::next(const RemovalQuery& query) {
  RemovalCandidates cohorts;
  for (const Cohort& cohort : group_.fleet.cohorts()) {
    const Profile& labels = cohort.labels;
    if (cohort.candidates == 0 || labels.weight > query.weight_max) continue;
    if ((query.zones & zone_bit(labels.zone)) == 0) continue;
    if (query.market && ((cohort.attached && !query.or_attached) || labels.market != query.market))
      continue;
    if (query.refreshed.value_or(labels.refreshed) != labels.refreshed) continue;
    cohorts.push_back(&cohort);
  }
  if (cohorts.empty()) return std::nullopt;
  rules_.narrow(cohorts, query.final_size);
  if (age_order_ == AgeOrder::kEndOfHourFirst) {
    keep_highest(cohorts, [&](const Cohort* cohort) { return into_hour(first_of(*cohort)); });
    rules_.narrow_ties(cohorts);
  }
  std::optional<MemberId> pick;
  for (const Cohort* cohort : cohorts) {
    const MemberId id = first_of(*cohort);
    if (!pick || tie_break_of(id) < tie_break_of(*pick)) pick = id;
  }
  return pick;
}

Duration RemovalOrder::into_hour(MemberId id) const {
  if (age_order_ != AgeOrder::kEndOfHourFirst) return {};
  const Duration age = began_ - group_.fleet[id].joined;
  return age - round_down(age, kHour);
}

MemberId RemovalOrder::first_of(const Cohort& cohort) {
  const Fleet& fleet = group_.fleet;
  std::vector<Ranked>& tied = tied_[cohort.profile];
  while (!tied.empty() &&
         !(fleet.contains(tied.front().id) && fleet[tied.front().id].is_candidate())) {
    std::ranges::pop_heap(tied, std::greater<>());
    tied.pop_back();
  }
  if (tied.empty()) {
    const AgeOrder order = age_order_.value_or(AgeOrder::kOldestFirst);
    const bool by_age = age_order_ && order != AgeOrder::kEndOfHourFirst;
    const MemberId first = first_candidate(fleet, cohort, order);
    for (MemberId id = first; id != MemberId{}; id = next_by_age(fleet[id], order)) {
      if (by_age && fleet[id].joined != fleet[first].joined) break;
      if (fleet[id].is_candidate()) tied.push_back({-into_hour(id), 0, id});
    }
    // The assumption behind a tie is noted only if there is one.
    for (Ranked& each : tied) each.tie_break = tied.size() > 1 ? tie_break_of(each.id) : 0;
    std::ranges::make_heap(tied, std::greater<>());
  }
  return tied.front().id;
}

std::uint64_t RemovalOrder::tie_break_of(MemberId id) const {
  const Member& member = group_.fleet[id];
  return group_.assume.is(Assumption::kRemovalTieBreak, RemovalTieBreak::kLowestId)
             ? index_of(member.ordinal)
             : member.random_key.bits();
}

}  // namespace fleetsim::fleet
