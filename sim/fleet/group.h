#pragma once

#include <optional>
#include <vector>

#include "sim/cloud/cloud.h"
#include "sim/fleet/activities.h"
#include "sim/fleet/fleet.h"
#include "sim/fleet/launch_sources.h"
#include "sim/fleet/processes.h"

namespace fleetsim::fleet {

/// What is true of one scaling group, whoever's controller runs it. The group owns its settings,
/// and each of its parts owns its own facts. Planners take it as const.
class Group {
 public:
  Group(cloud::World& run, cloud::Cloud& region, GroupId group);

  Time now() const { return world.now(); }
  Turn turn(Phase phase) const { return {phase, index_of(id)}; }
  /// Raises `changed` then, for something that waits for nothing but time.
  void wake_at(Time time) {
    world.scheduler.at<&ChangeSignal::raise>(time, turn(Phase::kCompletion), &changed);
  }

  const GroupSettings& settings() const { return settings_; }
  /// Changes whenever the settings or a launch source may have. It is never 0.
  std::uint64_t revision() const { return settings_revision_ + sources.revision(); }
  /// Changes whenever the settings, other than the sizes, may have.
  std::uint64_t settings_revision() const { return settings_revision_; }
  /// Takes on new settings that are known to be valid.
  void adopt(GroupSettings settings, EventId cause);
  void set_sizes(int min_size, int max_size, std::optional<int> desired, EventId cause);
  void set_desired(int desired, EventId cause) {
    set_sizes(settings_.min_size, settings_.max_size, desired, cause);
  }

  /// The desired capacity or, without one, the present size.
  int capacity() const { return settings_.desired.value_or(fleet.committed_size()); }
  /// The group is short if less than this serves.
  int least_wanted() const { return settings_.desired.value_or(settings_.min_size); }
  int largest_weight() const;
  bool is_weighted() const { return largest_weight() > 1; }
  State state_of_new_members() const {
    return settings_.protects_new_instances ? State::kProtected : State::kInService;
  }
  Exit scale_in_exit() const { return settings_.stops_on_scale_in ? Exit::kStop : Exit::kRelease; }

  /// The zones of its subnets, in their order.
  const std::vector<ZoneId>& zones() const { return zones_; }
  ZoneSet zone_set() const { return zone_set_; }
  bool lists(ZoneId zone) const { return (zone_set_ & zone_bit(zone)) != 0; }
  /// Keeps launches out of these zones, unless that would leave none.
  void avoid_zones(ZoneSet zones);
  ZoneSet avoided_zones() const { return avoided_zones_; }
  bool avoids(ZoneId zone) const { return (avoided_zones_ & zone_bit(zone)) != 0; }
  /// The zones that it launches into.
  const std::vector<ZoneId>& open_zones() const { return open_zones_; }
  /// Whether the group has dropped the zone, and so wants nothing there.
  bool is_draining(ZoneId zone) const {
    return !lists(zone) && assume.flag(Assumption::kDrainDroppedZones);
  }

  /// What its settings launch from, if anything.
  std::optional<LaunchSourceId> active_source() const { return active_source_; }
  /// While a refresh runs, every launch uses its target instead.
  void launch_instead_from(std::optional<LaunchSourceId> source) { substitute_source_ = source; }
  LaunchSourceId launch_source() const {
    return substitute_source_.value_or(present(active_source_));
  }
  const Configuration& launch_configuration() const {
    return sources[launch_source()].configuration;
  }

  /// Why the service does nothing by itself, if that is so.
  Blocker automation_blocker() const;
  /// Stops the service's own work if every launch has failed for too long, and says whether it has.
  /// `way_back` names the actions that start it again.
  bool give_up_if_failing(std::string_view way_back);
  void start_trying_again() {
    processes.set_given_up(false);
    activities.forget_failures();
  }

  /// The latest event that opened a gap between the size and its target. It is the cause of the
  /// activity that closes the gap.
  EventId size_gap_cause() const { return size_gap_cause_; }
  void note_size_gap(EventId cause) { size_gap_cause_ = cause; }
  /// The latest event that changed how much the group can serve.
  EventId serving_cause() const { return serving_cause_; }
  void note_serving_change(EventId cause) { serving_cause_ = cause; }

  cloud::World& world;
  cloud::Cloud& cloud;
  const Assumptions& assume;
  const GroupId id;
  const GroupSpec& spec;
  const RandomKey random_key;

  /// Raised by anything that may give the controller something to do.
  ChangeSignal changed;
  Processes processes;
  LaunchSources sources;
  Fleet fleet;
  Activities activities;
  /// For a custom policy: the members that have had a spot notice, and those whose application has
  /// begun to start. It drops those that have moved on when it next looks.
  std::vector<MemberId> noticed;
  std::vector<MemberId> initializing;

 private:
  GroupSettings settings_;
  std::uint64_t settings_revision_ = 0;
  std::vector<ZoneId> zones_;
  ZoneSet zone_set_ = 0;
  ZoneSet avoided_zones_ = 0;
  std::vector<ZoneId> open_zones_;
  std::optional<LaunchSourceId> active_source_;
  std::optional<LaunchSourceId> substitute_source_;
  EventId size_gap_cause_ = kNoEvent;
  EventId serving_cause_ = kNoEvent;
};

}  // namespace fleetsim::fleet
