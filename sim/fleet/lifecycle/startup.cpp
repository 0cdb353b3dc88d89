#include "sim/fleet/lifecycle/startup.h"

#include "sim/fleet/lifecycle/hooks.h"
#include "sim/fleet/lifecycle/member_facts.h"

namespace fleetsim::fleet {

Duration Startup::boot_time(MemberId id, bool is_restart) const {
  const std::optional<RandomTime>& own = image_of(group_, id).boot_time;
  const std::optional<RandomTime>& given = own ? own : group_.world.scenario.cloud.boot_time;
  if (given) return given->draw(group_.fleet[id].random_key, "boot");
  return group_.assume.time(assumed_boot_time(group_.spec, is_restart));
}

Duration Startup::ready_time(MemberId id) const {
  const std::optional<RandomTime>& own = image_of(group_, id).ready_time;
  const std::optional<RandomTime>& given = own ? own : group_.world.scenario.cloud.ready_time;
  return given ? given->draw(group_.fleet[id].random_key, "ready") : Duration{};
}

void Startup::begin_start(MemberId id, const Joining& joining) {
  Member& member = group_.fleet.notes(id);
  member.activity = joining.activity;
  member.warmup = joining.warmup;
  EventId cause = kNoEvent;
  if (joining.activity != ActivityId{}) {
    group_.activities.hold(joining.activity);
    member.reason = group_.activities[joining.activity].kind;
    cause = group_.activities[joining.activity].started;
  }
  if (joining.members != nullptr) joining.members->push_back(id);
  states_.change(id, cause, [&](Member& starting) {
    starting.state = State::kPending;
    starting.role = joining.role;
    starting.joined = group_.now();
  });
}

void Startup::begin_boot(MemberId id, const Joining& joining, bool is_restart) {
  begin_start(id, joining);
  states_.after<&Startup::end_boot>(this, boot_time(id, is_restart), id);
}

void Startup::begin_without_boot(MemberId id, const Joining& joining, bool runs_hooks) {
  begin_start(id, joining);
  if (runs_hooks) {
    begin_scale_out_hooks(id);
  } else {
    register_with_load_balancers(id);
  }
}

void Startup::begin_warm_start(MemberId id, const Joining& joining, Duration length) {
  is_prepared_[id] = true;
  begin_start(id, joining);
  states_.after<&Startup::end_boot>(this, length, id);
}

void Startup::end_boot(MemberId id) {
  if (!group_.fleet.contains(id)) return;
  if (fails_to_start(group_, id)) {
    states_.fail_start(id, Failure::kImage, group_.fleet[id].last_event);
  } else {
    begin_scale_out_hooks(id);
  }
}

inline void Startup::begin_scale_out_hooks(MemberId id) {
  if (group_.spec.scale_out_hooks.empty()) {
    register_with_load_balancers(id);
  } else {
    wait_for_hooks(id);
  }
}

void Startup::wait_for_hooks(MemberId id) {
  ++group_.fleet.notes(id).hook_rounds;
  states_.enter(id, State::kPendingWait, group_.fleet[id].last_event);
  states_.after<&Startup::end_scale_out_hooks>(
      this, hook_outcome(group_, id, Transition::kScaleOut).wait, id);
}

void Startup::end_scale_out_hooks(MemberId id) {
  if (!group_.fleet.contains(id)) return;
  if (hook_outcome(group_, id, Transition::kScaleOut).result == HookResult::kContinue) {
    register_with_load_balancers(id);
  } else {
    states_.fail_start(id, Failure::kHook, group_.fleet[id].last_event);
  }
}

inline void Startup::register_with_load_balancers(MemberId id) {
  if (group_.settings().has_load_balancer()) {
    wait_for_load_balancers(id);
  } else {
    end_start(id);
  }
}

void Startup::wait_for_load_balancers(MemberId id) {
  states_.enter(id, State::kPending, group_.fleet[id].last_event);
  states_.after<&Startup::end_start>(this, group_.assume.time(Assumption::kLbAttachDelay), id);
}

void Startup::end_start(MemberId id) {
  if (!group_.fleet.contains(id)) return;
  Member& member = group_.fleet.notes(id);
  Duration wait = ready_time(id);
  if (wait > Duration{} && (is_prepared_[id] || group_.fleet.cohort_of(id).attached)) wait = {};
  if (group_.settings().deregistration_delay) {
    wait += group_.assume.time(Assumption::kLbAttachDelay);
    member.offline = group_.processes.is_suspended(Process::kRegistration);
  }
  member.initializing = wait > Duration{};
  if (member.initializing) {
    states_.after<&Startup::end_initializing>(this, wait, id);
    if (group_.spec.custom_policy) group_.initializing.push_back(id);
  }
  join(id, group_.state_of_new_members(), group_.now());
  states_.settle_activity(id, Failure::kNone);
}

void Startup::end_initializing(MemberId id) {
  if (!group_.fleet.contains(id)) return;
  states_.change(id, group_.fleet[id].last_event,
                 [](Member& ready) { ready.initializing = false; });
}

void Startup::join(MemberId id, State state, Time joined) {
  const Member& member = group_.fleet[id];
  const Image& image = image_of(group_, id);
  const double broken_rate = group_.fleet.cohort_of(id).attached ? 0 : image.broken_rate;
  const bool broken = broken_rate > 0 && member.random_key.of("broken").fraction() < broken_rate;
  const Health health = broken && !is_dead(member.health) ? Health::kBroken : member.health;
  if (health != Health::kHealthy) {
    unhealthy_.add(id, health);
  } else if (member.initializing) {
    // A load balancer cannot tell it from a broken one.
    unhealthy_.add(id, Health::kBroken);
  }
  states_.change(id, member.last_event, [&](Member& joining) {
    joining.state = state;
    joining.health = health;
    joining.joined = joined;
    joining.warming = joining.warmup > Duration{};
  });
  if (member.warming) states_.after<&Startup::end_warmup>(this, member.warmup, id);
  if (image.crash_after) losses_.plan_crash(id, joined);
}

void Startup::end_warmup(MemberId id) {
  if (!group_.fleet.contains(id)) return;
  const Member& member = group_.fleet[id];
  if (group_.now() < member.joined + member.warmup) return;  // It was stopped and restarted.
  states_.change(id, kNoEvent, [](Member& warm) { warm.warming = false; });
}

}  // namespace fleetsim::fleet
