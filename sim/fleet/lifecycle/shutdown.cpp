#include "sim/fleet/lifecycle/shutdown.h"

#include <algorithm>

#include "sim/fleet/lifecycle/hooks.h"
#include "sim/fleet/lifecycle/member_facts.h"

namespace fleetsim::fleet {

inline Duration Shutdown::shutdown_time(MemberId id) const {
  if (const auto& grace = configuration_of(group_, id).termination_grace) return *grace;
  const std::optional<RandomTime>& given = group_.world.scenario.cloud.remove_time;
  const Duration time = given ? given->draw(group_.fleet[id].random_key, "removal")
                              : group_.assume.time(Assumption::kRemoveTime);
  return std::min(time, group_.settings().shutdown_time_max);
}

inline Duration Shutdown::deregistration_time(const Member& member) const {
  const std::optional<Duration>& delay = group_.settings().deregistration_delay;
  if (!delay || member.state == State::kStandby || member.health == Health::kReclaimed) return {};
  return std::min(*delay, group_.assume.time(Assumption::kLbDrainDelay));
}

void Shutdown::remove(MemberId id, const Leaving& leaving) {
  Member& member = group_.fleet.notes(id);
  check(is_stable(member.state), "only a stable member can be removed");
  member.reason = leaving.reason;
  member.exit = group_.fleet.cohort_of(id).attached ? Exit::kDetach : leaving.exit;
  member.activity = leaving.activity;
  if (leaving.activity != ActivityId{}) group_.activities.hold(leaving.activity);

  const Duration drain = deregistration_time(member);
  // A hook cannot hold what the cloud has already taken back.
  if (!leaving.hooks || group_.spec.scale_in_hooks.empty() || member.health == Health::kReclaimed) {
    begin_shutdown(id, leaving.cause, drain);
  } else {
    ++member.hook_rounds;
    states_.enter(id, State::kRemovingWait, leaving.cause);
    std::optional<Duration> work_left = states_.time_to_drain(id);
    if (work_left) work_left = std::max(Duration{}, *work_left - drain);
    const HookOutcome outcome = hook_outcome(group_, id, Transition::kScaleIn, work_left);
    member.is_sent_back = outcome.result == HookResult::kRollback;
    states_.after<&Shutdown::end_scale_in_hooks>(this, drain + outcome.wait, id);
  }
  if (member.role == Role::kRegular) group_.note_size_gap(member.last_event);
}

void Shutdown::end_scale_in_hooks(MemberId id) {
  const Member& member = group_.fleet[id];
  if (member.health == Health::kReclaimed || !member.is_sent_back) {
    begin_shutdown(id, member.last_event);
    return;
  }
  group_.note_size_gap(states_.enter(id, State::kInService, member.last_event));
  states_.settle_activity(id, Failure::kHook);
}

void Shutdown::begin_shutdown(MemberId id, EventId cause, Duration drain) {
  Duration time = drain + (group_.fleet[id].exit == Exit::kDetach ? Duration{} : shutdown_time(id));
  if (group_.settings().has_load_balancer()) time += group_.assume.time(Assumption::kLbDrainDelay);
  states_.enter(id, State::kRemoving, cause);
  states_.after<&Shutdown::end_removal>(this, time, id);
}

void Shutdown::end_removal(MemberId id) {
  const Member& member = group_.fleet[id];
  if (member.exit == Exit::kWarmPool) {
    warm_pool_(id);
    return;
  }
  if (member.exit != Exit::kStop || is_dead(member.health)) {
    states_.terminate(id, member.last_event);
    return;
  }
  stop(id, member.last_event);
  states_.settle_activity(id, Failure::kNone);
}

void Shutdown::stop(MemberId id, EventId cause) {
  group_.cloud.stop(group_.fleet[id].machine);
  stopped_.push_back(id);
  states_.enter(id, State::kStopped, cause);
}

std::optional<MemberId> Shutdown::take_stopped() {
  if (stopped_.empty()) return std::nullopt;
  const MemberId id = stopped_.back();
  stopped_.pop_back();
  return id;
}

void Shutdown::release_stopped(int capacity, EventId cause) {
  while (capacity > 0 && !stopped_.empty()) {
    const MemberId id = present(take_stopped());
    capacity -= group_.fleet.weight_of(id);
    group_.fleet.notes(id).reason = Reason::kScaleIn;
    states_.terminate(id, cause);
  }
}

}  // namespace fleetsim::fleet
