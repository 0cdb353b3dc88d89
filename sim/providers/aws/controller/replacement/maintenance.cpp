#include "sim/providers/aws/controller/replacement/maintenance.h"

#include "sim/fleet/placement/removal_filters.h"
#include "sim/providers/aws/assumptions.h"

namespace fleetsim::aws {

using fleet::Blocker;
using fleet::Due;
using fleet::MemberId;

void Maintenance::advance(bool is_refreshing) {
  const bool may_go_on = group_.processes.is_automatic();
  if (unhealthy_.advance(false) && may_go_on && unhealthy_due(is_refreshing).at <= group_.now())
    replace_unhealthy(is_refreshing);
  if (expired_.advance(false) && may_go_on && !is_refreshing && expiry_due().at <= group_.now())
    replace_expired();
}

fleet::BatchRoom Maintenance::room(bool is_refreshing) const {
  const std::optional<fleet::BatchRoom> bounded =
      is_refreshing ? std::nullopt : room_under_policy(group_);
  return bounded.value_or(fleet::BatchRoom{.dip = std::max(1, group_.capacity())});
}

Due Maintenance::marked_due(bool is_refreshing) const {
  if (const Blocker blocker = health_.removal_blocker(); blocker != Blocker::kNone)
    return Due::blocked_by(blocker);
  const fleet::Tally& tally = group_.fleet.tally();
  const int unserved = group_.capacity() - tally.in_service - tally.outgoing;
  // AWS-HLT-4: none starts while scaling leaves the group a tenth or more short. A refresh's own
  // batch is no scaling.
  const int unfilled = std::min(unserved, group_.capacity() - group_.fleet.stable_size());
  const fleet::BatchRoom free = room(is_refreshing);
  const bool must_wait =
      unhealthy_.is_open() || (unfilled > 0 && 10 * std::int64_t{unfilled} >= group_.capacity()) ||
      free.surge + free.dip == 0 || group_.processes.is_suspended(Process::kLaunch);
  return must_wait ? Due::blocked_by(Blocker::kWaitingItsTurn) : Due::at_once();
}

void Maintenance::replace_unhealthy(bool is_refreshing) {
  constexpr double kShareAtOnce = 0.1;
  const fleet::Fleet& fleet = group_.fleet;
  int limit = batch_of(group_.capacity(), kShareAtOnce);
  if (own_settings(group_.settings()).maintenance && !is_refreshing) {
    limit = kUnlimited;
  } else if (fleet.tally().serving == 0) {
    limit = group_.assume.integer(OwnAssumption::kAllUnhealthyBatch);
  }
  std::vector<MemberId>& marked = health_.marked();
  const auto is_waiting = [&](MemberId id) {
    return fleet.contains(id) && is_serving(fleet[id].state) &&
           fleet[id].role == fleet::Role::kRegular && health_.detection_due(id).at <= group_.now();
  };
  while (!marked.empty() && !is_waiting(marked.back())) marked.pop_back();
  auto next = marked.rbegin();
  const std::vector<Leaver> leavers =
      choose_leavers(group_.fleet, room(is_refreshing), limit, true, [&] {
        next = std::find_if(next, marked.rend(), is_waiting);
        return next != marked.rend() ? std::optional(*next++) : std::nullopt;
      });
  if (leavers.empty()) return;
  unhealthy_.open(Reason::kHealth, fleet[leavers.front().id].last_event);
  unhealthy_.replace(leavers, {});
}

Due Maintenance::first_expiry() const {
  if (expired_.is_open() || !group_.processes.may_replace() ||
      group_.fleet.stable_size() < group_.capacity())
    return Due::idle();
  const std::optional<MemberId> oldest = fleet::oldest_candidate(group_.fleet);
  if (!oldest) return Due::idle();
  const Time due = std::max(group_.fleet[*oldest].joined + group_.settings().max_lifetime,
                            group_.activities.retry_time());
  const fleet::BatchRoom free = room(false);
  return free.surge + free.dip > 0 ? Due{due} : Due::idle();
}

void Maintenance::replace_expired() {
  const int limit =
      batch_of(group_.capacity(), group_.assume.number(OwnAssumption::kLifetimeBatch));
  const std::vector<Leaver> leavers = choose_leavers(group_.fleet, room(false), limit, true, [&] {
    const std::optional<MemberId> oldest = fleet::oldest_candidate(group_.fleet);
    const bool has_expired =
        oldest && group_.fleet[*oldest].joined + group_.settings().max_lifetime <= group_.now();
    return has_expired ? oldest : std::nullopt;
  });
  expired_.open(Reason::kLifetime, kNoEvent);
  expired_.replace(leavers, {});
}

}  // namespace fleetsim::aws
