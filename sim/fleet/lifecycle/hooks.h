#pragma once

#include <span>

#include "sim/model/assumptions.h"
#include "sim/model/spec/policy_spec.h"

namespace fleetsim {

struct HookOutcome {
  Duration wait{};
  HookResult result = HookResult::kContinue;
};

/// How long hooks that run side by side hold one instance, and what they decide.
HookOutcome run_hooks(std::span<const Hook> hooks, Transition transition, RandomKey instance,
                      const Assumptions& assume);

}  // namespace fleetsim
