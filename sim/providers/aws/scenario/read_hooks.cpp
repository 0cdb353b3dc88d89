// A group's lifecycle hooks.

#include <algorithm>

#include "sim/input/scenario/policies.h"
#include "sim/input/scenario/readers.h"
#include "sim/providers/aws/scenario/readers.h"

namespace fleetsim::aws {

using input::Context;
using input::Node;

namespace {

constexpr Duration kHookWaitMax = 48 * kHour;

void add_hook(Context& context, const Node& node, std::string name, GroupSpec& group) {
  constexpr int kTimeoutsMax = 100;
  Hook hook{.name = std::move(name),
            .timeout = node.value<Duration>("heartbeat_timeout"),
            .default_result = node.value<HookResult>("default_result")};
  hook.wait_max = std::min(kHookWaitMax, kTimeoutsMax * hook.timeout);
  input::read_hook_responses(context, node, hook);
  if (const Node* every = node.get("heartbeat_every");
      every != nullptr && every->as<Duration>() > hook.timeout) {
    context.warn(WarningCode::kNoEffect, *every, "the hook times out before the first heartbeat",
                 "send them more often, or raise `heartbeat_timeout`");
  } else if (every != nullptr) {
    hook.heartbeats.push_back({every->as<Duration>(), hook.wait_max});
  }
  const bool is_launch = node.value<Transition>("lifecycle_transition") == Transition::kScaleOut;
  (is_launch ? group.scale_out_hooks : group.scale_in_hooks).push_back(std::move(hook));
}

}  // namespace

void read_hooks(Context& context, const Node& node, GroupSpec& group) {
  for (const Node& hook : node.items("lifecycle_hooks")) add_hook(context, hook, hook.key, group);
  for (const Node& hook : node.items("initial_lifecycle_hook")) {
    const Node* name = hook.find("name");
    add_hook(context, hook, name != nullptr && name->is_text() ? name->text : hook.path, group);
  }
  input::add_hook_to_drain(context, node, group, kHookWaitMax);
}

}  // namespace fleetsim::aws
