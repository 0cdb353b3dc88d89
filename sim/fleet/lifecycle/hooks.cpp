#include "sim/fleet/lifecycle/hooks.h"

#include <algorithm>

namespace fleetsim::fleet {
namespace {

HookOutcome run_hook(const Hook& hook, RandomKey instance, std::optional<Duration> drain) {
  Duration deadline = hook.timeout;
  for (const Hook::Heartbeat& heartbeat : hook.heartbeats) {
    if (heartbeat.after <= deadline) {
      deadline = std::min(hook.wait_max, heartbeat.after + heartbeat.timeout);
    }
  }
  if (hook.completes_after || drain) {
    const Duration given =
        hook.completes_after ? hook.completes_after->draw(instance.of(hook.name)) : Duration{};
    const Duration completion = std::max(given, drain.value_or(Duration{}));
    if (completion <= deadline) return {completion, hook.completes_with};
  }
  return {deadline, hook.default_result};
}

}  // namespace

HookOutcome hook_outcome(const Group& group, MemberId id, Transition transition,
                         std::optional<Duration> drain) {
  const Member& member = group.fleet[id];
  const RandomKey instance = member.random_key.of(index_of(member.hook_rounds));
  const std::vector<Hook>& hooks =
      transition == Transition::kScaleOut ? group.spec.scale_out_hooks : group.spec.scale_in_hooks;
  HookOutcome last;
  HookOutcome first_objection{.wait = kNever};
  for (const Hook& hook : hooks) {
    const HookOutcome outcome = run_hook(hook, instance, drain);
    const bool objects = outcome.result != HookResult::kContinue;
    if (outcome.wait > last.wait || (outcome.wait == last.wait && objects)) last = outcome;
    if (objects && outcome.wait < first_objection.wait) first_objection = outcome;
  }
  if (first_objection.wait == kNever) return last;
  if (transition == Transition::kScaleIn) return first_objection;
  if (last.result == HookResult::kContinue &&
      group.assume.is(Assumption::kScaleOutHookResult, HookDecider::kAnyAbandon)) {
    last.result = HookResult::kAbandon;
  }
  return last;
}

}  // namespace fleetsim::fleet
