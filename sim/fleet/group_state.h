#pragma once

#include <optional>

#include "sim/cloud/cloud.h"
#include "sim/fleet/activities.h"
#include "sim/fleet/fleet.h"
#include "sim/fleet/launch_sources.h"

namespace fleetsim {

/// No activity adds or removes more instances than this.
inline constexpr int kInstancesPerActivityMax = 1000;

/// Told of every change to a member, once it is made.
class MemberWatcher {
 public:
  virtual ~MemberWatcher() = default;
  virtual void on_member_change(GroupId group, MemberId member) = 0;
};

/// The healthy percentages of a refresh that is open.
struct RefreshLimits {
  int min_percent = 0;
  int max_percent = 0;
  /// REF-32: how far above the capacity the running batch goes, if the percentages left no room.
  int least_surge = 0;
};

/// Everything that the parts of one group's controller read. Planners take it as const.
struct GroupState {
  GroupState(World& run, Cloud& region, GroupId group, ChangeListener& controller);

  Time now() const { return world.now(); }
  Turn turn(Phase phase) const { return {phase, index_of(id)}; }
  bool is_suspended(Process process) const { return suspended[index_of(process)]; }
  bool may_replace() const {
    return !is_suspended(Process::kScaleOut) && !is_suspended(Process::kScaleIn);
  }
  bool admits(Overlap overlap) const {
    return activities.admits(overlap, settings.desired.has_value());
  }
  /// Why an activity cannot start now, if it cannot.
  Answer gate(Overlap overlap) const {
    if (!enabled) return &refusal::kInactive;
    return admits(overlap) ? kAccepted : &refusal::kBusy;
  }
  /// A running refresh has scale-outs use its target.
  LaunchSourceId launch_source() const { return refresh_source.value_or(present(active_source)); }
  const Configuration& launch_configuration() const {
    return sources[launch_source()].configuration;
  }
  /// Changes whenever the settings or a source may have. It is never 0.
  std::uint64_t revision() const { return settings_revision + sources.revision(); }
  Exit scale_in_exit() const { return settings.recycles() ? Exit::kStop : Exit::kRelease; }
  bool lists(ZoneId zone) const { return (zone_set & zone_bit(zone)) != 0; }
  /// ZONE-18: whether the group has dropped the zone, and so wants nothing there.
  bool is_draining(ZoneId zone) const {
    return !lists(zone) && assume.flag(Assumption::kDrainDroppedZones);
  }
  /// The desired capacity or, without one, the present size.
  int capacity() const { return settings.desired.value_or(fleet.committed_size()); }
  int largest_weight() const;
  bool is_weighted() const { return largest_weight() > 1; }
  /// When the service may next retry a launch.
  Time retry_time() const;

  /// Takes on new settings that are known to be valid.
  void adopt(GroupSettings changed, EventId cause);
  void set_sizes(int min_size, int max_size, std::optional<int> desired, EventId cause);

  World& world;
  Cloud& cloud;
  const Assumptions& assume;
  ChangeListener& listener;
  MemberWatcher* watcher = nullptr;
  GroupId id;
  const GroupSpec& spec;
  RandomKey random_key;

  GroupSettings settings;
  std::uint64_t settings_revision = 0;
  std::vector<ZoneId> zones;  // Those of the vSwitches, in order.
  ZoneSet zone_set = 0;
  bool enabled = false;
  bool gave_up = false;
  ProcessSet suspended;

  LaunchSources sources;
  std::optional<LaunchSourceId> active_source;
  std::optional<LaunchSourceId> refresh_source;
  std::optional<RefreshLimits> refresh_limits;
  Fleet fleet;
  Activities activities;

  int launches = 0;
  std::optional<Time> last_failed_launch;
  EventId last_launch_failure = kNoEvent;
  /// The latest event that opened a gap between the size and its target.
  EventId gap_cause = kNoEvent;
};

}  // namespace fleetsim
