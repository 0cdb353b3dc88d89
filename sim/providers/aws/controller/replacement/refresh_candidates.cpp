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

bool RefreshCandidates::has_protected() const {
  return std::ranges::any_of(group_.fleet.cohorts(), [&](const fleet::Cohort& cohort) {
    return cohort.labels.refreshed == label_ && cohort.settled > cohort.candidates;
  });
}

std::optional<MemberId> RefreshCandidates::next_protected() {
  if (on_protected_ != OnProtected::kRefresh || !has_protected()) return std::nullopt;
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

RefreshCandidates::Rest RefreshCandidates::rest() {
  const fleet::Fleet& fleet = group_.fleet;
  std::vector<MemberId> on_standby = on_standby_ ? *on_standby_ : fleet.oldest_first();
  std::erase_if(on_standby, [&](MemberId id) {
    return !fleet.contains(id) || fleet[id].state != State::kStandby || !is_ours(id);
  });
  on_standby_ = on_standby;
  const bool has_unsettled = std::ranges::any_of(fleet.cohorts(), [&](const fleet::Cohort& cohort) {
    return cohort.labels.refreshed == label_ && cohort.committed > cohort.settled;
  });
  return {has_unsettled, has_protected(), std::move(on_standby)};
}

}  // namespace fleetsim::aws
