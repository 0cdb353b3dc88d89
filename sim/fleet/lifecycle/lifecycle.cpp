#include "sim/fleet/lifecycle/lifecycle.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim::fleet {

bool populate(Group& group, Lifecycle& lifecycle) {
  const GroupSpec& spec = group.spec;
  group.adopt(spec.settings, kNoEvent);
  const bool starts_enabled = spec.enabled && group.active_source();
  if (spec.instances) {
    for (const InitialInstance& instance : *spec.instances)
      lifecycle.launcher.add_initial(instance);
  } else if (starts_enabled) {
    lifecycle.launcher.settle(group.least_wanted());
  }
  const std::vector<MemberId> members =
      spec.protected_instances.empty() ? std::vector<MemberId>() : group.fleet.oldest_first();
  for (const InstanceName name : spec.protected_instances) {
    const auto found =
        std::ranges::find(members, name, [&](MemberId id) { return group.fleet[id].name; });
    if (found != members.end() && is_stable(group.fleet[*found].state)) {
      lifecycle.edits.set_state(*found, State::kProtected, kNoEvent);
    } else {
      group.world.journal.warn(
          {WarningCode::kUnknownInstance, spec.path() + ".protected_instances",
           fmt::format("{} is not in service at time 0, so it was not protected.",
                       spec.instance_name(name))});
    }
  }
  return starts_enabled;
}

}  // namespace fleetsim::fleet
