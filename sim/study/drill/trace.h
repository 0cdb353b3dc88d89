#pragma once

// What a drill notes of one group in one run.

#include "sim/study/drill/drill.h"

namespace fleetsim::study {

/// Has the simulation, which must not have started, write a metric's changes to `history`.
void record_level(run::Simulation& simulation, const Selector& level, LevelHistory& history);

/// The `times` and every moment at which a level changes, in order, from the first of `times` on.
std::vector<Time> changes_of(std::vector<Time> times,
                             std::initializer_list<const LevelHistory*> levels);

struct GroupTrace {
  LevelHistory capacity;
  LevelHistory desired;
  LevelHistory starting;
  LevelHistory spot_capacity;
  LevelHistory pods_pending;
  Time end{};
  /// The refresh that the drill started, as it stood at the end.
  std::optional<observe::RefreshRecord> refresh;
  /// The last thing that held that refresh up, in words; may be empty.
  std::string refresh_obstacle;
  /// Whether the group's own settings, whatever a refresh does, name another image at the end.
  bool launches_new_image = false;
  /// Whether an instance with the image that it began with is in service at the end.
  bool serves_old_image = false;

  /// The capacity that the group has, or is asked for.
  double size_at(Time time) const { return std::max(capacity.at(time), desired.at(time)); }
  bool has_open_refresh() const { return refresh && !refresh->ended; }
};

/// Plays every job of the trial, and keeps the outcomes in it. Throws Interrupted.
std::vector<GroupTrace> trace_group(Trial& trial, GroupId group, const Runner& runner);

}  // namespace fleetsim::study
