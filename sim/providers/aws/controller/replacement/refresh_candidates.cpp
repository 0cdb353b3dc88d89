#include "sim/providers/aws/controller/replacement/refresh_candidates.h"

#include <algorithm>

namespace fleetsim::aws {

using fleet::MemberId;

/// An instance that a job protects has asked for scale-in protection.
bool RefreshCandidates::is_protected(MemberId id) const {
  if (!group_.fleet.contains(id)) return false;
  const fleet::Member& member = group_.fleet[id];
  return is_ours(id) && is_serving(member.state) && member.role == fleet::Role::kRegular &&
         !member.is_candidate();
}

std::optional<MemberId> RefreshCandidates::next_protected() {
  if (on_protected_ != OnProtected::kRefresh) return std::nullopt;
  while (!protected_.empty() && !is_protected(protected_.back())) protected_.pop_back();
  if (protected_.empty()) {
    protected_ = group_.fleet.oldest_first();
    std::erase_if(protected_, [&](MemberId id) { return !is_protected(id); });
    std::ranges::reverse(protected_);
  }
  return protected_.empty() ? std::nullopt : std::optional(protected_.back());
}

bool RefreshCandidates::has_next() {
  return std::ranges::any_of(group_.fleet.cohorts(),
                             [&](const fleet::Cohort& cohort) {
                               return cohort.labels.refreshed == label_ && cohort.candidates > 0;
                             }) ||
         next_protected();
}

std::optional<MemberId> RefreshCandidates::next() {
  const std::optional<MemberId> id =
      order_.next({.final_size = group_.capacity(), .refreshed = label_});
  return id ? id : next_protected();
}

int RefreshCandidates::capacity() const {
  int committed = 0;
  int unprotected = 0;
  for (const fleet::Cohort& cohort : group_.fleet.cohorts()) {
    if (cohort.labels.refreshed != label_) continue;
    committed += cohort.committed * cohort.labels.weight;
    unprotected += cohort.candidates * cohort.labels.weight;
  }
  if (on_protected_ == OnProtected::kIgnore) return unprotected;
  return std::max(unprotected, committed - group_.fleet.tally().outgoing);
}

RefreshCandidates::Rest RefreshCandidates::rest() const {
  Rest rest;
  for (const MemberId id : group_.fleet.oldest_first()) {
    const fleet::Member& member = group_.fleet[id];
    if (!is_ours(id) || !is_committed(member.state)) continue;
    if (member.state == State::kStandby) {
      rest.on_standby.push_back(id);
    } else if (is_protected(id)) {
      rest.has_protected = true;
    } else {
      rest.has_unsettled = true;
    }
  }
  return rest;
}

}  // namespace fleetsim::aws
