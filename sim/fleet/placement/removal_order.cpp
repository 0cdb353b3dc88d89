#include "sim/fleet/placement/removal_order.h"

#include <algorithm>

namespace fleetsim::fleet {

std::optional<MemberId> RemovalOrder::next(const RemovalQuery& query) {
  RemovalCandidates cohorts;
  for (const Cohort& cohort : group_.fleet.cohorts()) {
    const Profile& labels = cohort.labels;
    if (cohort.candidates == 0 || labels.weight > query.weight_max) continue;
    if ((query.zones & zone_bit(labels.zone)) == 0) continue;
    if (query.market && (cohort.attached || labels.market != query.market)) continue;
    cohorts.push_back(&cohort);
  }
  if (cohorts.empty()) return std::nullopt;
  rules_.narrow(cohorts, query.final_size);
  std::optional<MemberId> pick;
  for (const Cohort* cohort : cohorts) {
    const MemberId id = first_of(*cohort);
    if (!pick || wins_tie(id, *pick)) pick = id;
  }
  return pick;
}

MemberId RemovalOrder::first_of(const Cohort& cohort) {
  const Fleet& fleet = group_.fleet;
  const auto loses_tie = [this](MemberId a, MemberId b) { return wins_tie(b, a); };
  std::vector<MemberId>& tied = tied_[cohort.profile];
  while (!tied.empty() && !fleet[tied.front()].is_candidate()) {
    std::ranges::pop_heap(tied, loses_tie);
    tied.pop_back();
  }
  if (tied.empty()) {
    const AgeOrder order = age_order_.value_or(AgeOrder::kOldestFirst);
    const MemberId first = first_candidate(fleet, cohort, order);
    for (MemberId id = first; id != MemberId{}; id = next_by_age(fleet[id], order)) {
      if (age_order_ && fleet[id].joined != fleet[first].joined) break;
      if (fleet[id].is_candidate()) tied.push_back(id);
    }
    std::ranges::make_heap(tied, loses_tie);
  }
  return tied.front();
}

bool RemovalOrder::wins_tie(MemberId a, MemberId b) const {
  const Member& left = group_.fleet[a];
  const Member& right = group_.fleet[b];
  return group_.assume.is(Assumption::kRemovalTieBreak, RemovalTieBreak::kLowestId)
             ? left.ordinal < right.ordinal
             : left.random_key.bits() < right.random_key.bits();
}

}  // namespace fleetsim::fleet
