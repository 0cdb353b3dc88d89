#include "sim/fleet/lifecycle/hooks.h"

#include <algorithm>

namespace fleetsim {
namespace {

constexpr Duration kLongestWait = 6 * kHour;

HookOutcome run_hook(const Hook& hook, RandomKey instance) {
  Duration deadline = hook.timeout;
  for (const Hook::Heartbeat& heartbeat : hook.heartbeats) {
    if (heartbeat.after <= deadline) {
      deadline = std::min(kLongestWait, heartbeat.after + heartbeat.timeout);
    }
  }
  if (hook.completes_after) {
    const Duration completion = hook.completes_after->draw(instance.of(hook.name));
    if (completion <= deadline) return {completion, hook.completes_with};
  }
  return {deadline, hook.default_result};
}

}  // namespace

HookOutcome run_hooks(std::span<const Hook> hooks, Transition transition, RandomKey instance,
                      const Assumptions& assume) {
  HookOutcome last;
  HookOutcome first_objection{.wait = kNever};
  for (const Hook& hook : hooks) {
    const HookOutcome outcome = run_hook(hook, instance);
    const bool objects = outcome.result != HookResult::kContinue;
    if (outcome.wait > last.wait || (outcome.wait == last.wait && objects)) last = outcome;
    if (objects && outcome.wait < first_objection.wait) first_objection = outcome;
  }
  if (first_objection.wait == kNever) return last;
  if (transition == Transition::kScaleIn) return first_objection;
  if (last.result == HookResult::kContinue &&
      assume.is(Assumption::kScaleOutHookResult, HookDecider::kAnyAbandon)) {
    last.result = HookResult::kAbandon;
  }
  return last;
}

}  // namespace fleetsim
