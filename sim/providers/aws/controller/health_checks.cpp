#include "sim/providers/aws/controller/health_checks.h"

#include <algorithm>

#include "sim/providers/aws/assumptions.h"

namespace fleetsim::aws {

using fleet::Blocker;
using fleet::Due;
using fleet::MemberId;

bool HealthChecks::is_impaired(MemberId id) const {
  return group_.fleet[id].health == fleet::Health::kDead &&
         group_.cloud.is_down(group_.fleet.cohort_of(id).labels.zone) &&
         group_.assume.is(OwnAssumption::kOutageAppearsAs, OutageLook::kImpaired);
}

Due HealthChecks::detection_due(MemberId id) const {
  const fleet::Member& member = group_.fleet[id];
  if (member.health == fleet::Health::kReclaimed) return Due::at_once();
  if (member.state == State::kStandby) return Due::blocked_by(Blocker::kOnStandby);
  const bool asks_balancer =
      sees_broken_instances(group_.settings().health_check) && !member.offline;
  const bool is_failing = member.health == fleet::Health::kBroken || member.initializing;
  if (!is_dead(member.health) && !(is_failing && asks_balancer))
    return Due::blocked_by(Blocker::kUnseenByHealthCheck);
  const OwnSettings& own = own_settings(group_.settings());
  const ZoneId zone = group_.fleet.cohort_of(id).labels.zone;
  if (group_.avoids(zone) && !own.replaces_in_shifted_zone)
    return Due::blocked_by(Blocker::kZonalShift);

  Time found = member.joined + own.time_to_fail();
  if (is_impaired(id)) {
    const Duration delay = group_.assume.time(OwnAssumption::kImpairedDelay);
    found = group_.cloud.down_since(zone) +
            (asks_balancer ? std::min(delay, own.time_to_fail()) : delay);
  } else if (is_dead(member.health)) {
    return Due::at_once();
  }
  return {std::max(found, back_from_standby_[id].value_or(member.joined) + own.grace_period)};
}

Blocker HealthChecks::removal_blocker() const {
  if (group_.processes.is_suspended(Process::kReplaceUnhealthy))
    return Blocker::kReplaceUnhealthySuspended;
  return group_.processes.is_suspended(Process::kTerminate) ? Blocker::kTerminateSuspended
                                                            : Blocker::kNone;
}

bool HealthChecks::check() {
  marked_.clear();
  leaving_.clear();
  // While Launch is suspended no replacement can be waited for, so all go at once.
  const bool has_pace = !group_.processes.is_suspended(Process::kLaunch);
  lifecycle_.unhealthy.for_each_detectable([&](MemberId id, const fleet::Member& member) {
    if (!(is_stable(member.state) || is_warmed(member.state)) ||
        detection_due(id).at > group_.now())
      return;
    const bool is_gone = has_stopped(id);
    const bool waits =
        has_pace && !is_gone && member.role == fleet::Role::kRegular && is_stable(member.state);
    // A wave that is replacing it already keeps it until its replacement is ready.
    if (!is_gone && member.role == fleet::Role::kOutgoing) return;
    (waits ? marked_ : leaving_).push_back(id);
  });
  std::ranges::reverse(marked_);
  if (leaving_.empty() || removal_blocker() != Blocker::kNone) return false;

  const fleet::ActivityId activity =
      group_.activities.begin({.kind = Reason::kHealth}, group_.fleet[leaving_.front()].last_event);
  for (const MemberId id : leaving_) {
    const fleet::Member& member = group_.fleet[id];
    const Reason reason =
        member.health == fleet::Health::kReclaimed ? Reason::kReclaim : Reason::kHealth;
    if (is_warmed(member.state)) {
      warm_pool_.discard(id, reason, member.last_event);
    } else {
      lifecycle_.shutdown.remove(
          id, {.reason = reason, .cause = member.last_event, .activity = activity});
    }
  }
  group_.activities.release(activity);
  return true;
}

}  // namespace fleetsim::aws
