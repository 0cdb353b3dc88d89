#include "sim/providers/aws/controller/replacement/capacity_rebalancing.h"

#include <algorithm>
#include <utility>

#include "sim/providers/aws/assumptions.h"

namespace fleetsim::aws {

void CapacityRebalancing::on_spot_notice(fleet::MemberId member, EventId notice) {
  if (!own_settings(group_.settings()).capacity_rebalance) return;
  // The lead decides when a recommendation comes, so the result rests on it even if it is 0.
  const bool may_be_listed = group_.assume.time(Assumption::kRiskWarningLead) > Duration{};
  if (!may_be_listed || std::ranges::count(warned_, member, &Warned::id) == 0)
    warned_.push_back({member, notice});
  has_news_ = true;
  group_.changed.raise();
}

void CapacityRebalancing::advance() {
  if (!is_running()) return;
  open_waves_ = 0;
  for (Wave& wave : waves_) {
    wave.advance(false);
    if (wave.is_open()) ++open_waves_;
  }
  if (std::exchange(has_news_, false) && group_.processes.is_automatic() &&
      retry_due().at != kNever)
    replace_warned();
}

bool CapacityRebalancing::can_replace(const Warned& warned) const {
  const fleet::Member& member = group_.fleet[warned.id];
  return member.role == fleet::Role::kRegular && is_serving(member.state);
}

int CapacityRebalancing::headroom() const {
  const int tenth = std::max(1, group_.capacity() / 10);
  return group_.settings().max_size + tenth - group_.fleet.tally().committed;
}

fleet::Due CapacityRebalancing::warned_due() const {
  std::erase_if(warned_, [&](const Warned& warned) {
    return !group_.fleet.contains(warned.id) || is_dead(group_.fleet[warned.id].health) ||
           !is_committed(group_.fleet[warned.id].state);
  });
  const bool has_work =
      own_settings(group_.settings()).capacity_rebalance &&
      !group_.processes.is_suspended(Process::kLaunch) && headroom() > 0 &&
      std::ranges::any_of(warned_, [&](const Warned& warned) { return can_replace(warned); });
  return has_work ? fleet::Due::at_once() : fleet::Due::idle();
}

Wave& CapacityRebalancing::free_wave() {
  ++open_waves_;
  const auto closed = std::ranges::find(waves_, false, &Wave::is_open);
  return closed != waves_.end() ? *closed : waves_.emplace_back(group_, lifecycle_);
}

void CapacityRebalancing::replace_warned() {
  std::vector<Leaver> leavers;
  std::vector<CapacityPoolId> pools;
  EventId cause = kNoEvent;
  int room = headroom();
  for (const Warned& warned : warned_) {
    if (room <= 0) break;
    if (!can_replace(warned)) continue;
    const fleet::Member& member = group_.fleet[warned.id];
    const bool stays =
        !member.is_candidate() || group_.processes.is_suspended(Process::kTerminate) ||
        group_.assume.is(OwnAssumption::kRemedyRemovesOld, RemedyRemoval::kAtReclaim);
    if (leavers.empty()) cause = warned.cause;
    leavers.push_back(
        {warned.id, stays ? fleet::Batch::Timing::kAtReclaim : fleet::Batch::Timing::kWhenReady});
    const fleet::Cohort& cohort = group_.fleet.cohort_of(warned.id);
    room -= cohort.labels.weight;
    if (std::ranges::count(pools, cohort.pool) == 0) pools.push_back(cohort.pool);
  }
  Wave& wave = free_wave();
  wave.open(Reason::kRemedy, cause);
  wave.replace(leavers, {.avoid = pools, .avoids_if_possible = true});
}

}  // namespace fleetsim::aws
