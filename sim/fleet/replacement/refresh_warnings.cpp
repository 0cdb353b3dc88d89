#include "sim/fleet/replacement/refresh_warnings.h"

#include <fmt/core.h>

namespace fleetsim::fleet {
namespace {

std::string_view refresh_or_rollout(const GroupSpec& group) {
  return group.node_pool ? "rollout" : "refresh";
}

}  // namespace

void warn_of_failed_refresh(cloud::World& world, const GroupSpec& group, std::string_view why) {
  world.journal.warn({WarningCode::kRefreshFailed, group.path(),
                      fmt::format("The {} of {} failed at {}: {}.", refresh_or_rollout(group),
                                  group.name, format_duration(world.now()), why)});
}

void warn_of_stalled_refresh(cloud::World& world, const GroupSpec& group, Time since,
                             std::string_view why) {
  if (world.now() - since < kHour) return;
  world.journal.warn(
      {WarningCode::kRefreshStalled, group.path(),
       fmt::format("The {} of {} makes no progress from {} to the end of the run: {}.",
                   refresh_or_rollout(group), group.name, format_duration(since), why)});
}

}  // namespace fleetsim::fleet
