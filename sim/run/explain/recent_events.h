#pragma once

#include <map>
#include <optional>

#include "sim/model/journal.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim {

/// The latest events of one group that may explain how it stands.
struct RecentEvents {
  /// Null for a node pool's rollout.
  const TimelineEntry* refresh_request = nullptr;
  std::optional<Event> refresh;
  /// By zone and purpose, as long as no such launch has worked since.
  std::map<std::pair<ZoneId, Reason>, Event> failed_launches;
  std::optional<Event> rejection;
  EventId suspension = kNoEvent;
  EventId gave_up = kNoEvent;
  EventId resize = kNoEvent;
  /// The last instance to begin or stop serving, and the last to stop.
  EventId change = kNoEvent;
  EventId loss = kNoEvent;

  // For a node pool.
  EventId batch = kNoEvent;
  /// Since the pool last grew.
  std::map<InstanceName, Event> kept_nodes;
};

class RecentEventsRecorder final : public Observer {
 public:
  explicit RecentEventsRecorder(const ScenarioSpec& scenario)
      : scenario_(scenario), groups_(scenario.groups.size()) {}

  void on_event(const Event& event, const Profiles& profiles) override;
  const RecentEvents& of(GroupId group) const { return groups_[group]; }

 private:
  void note(const ClusterEvent& body, const Event& event);

  const ScenarioSpec& scenario_;
  Table<GroupId, RecentEvents> groups_;
  const TimelineEntry* last_action_ = nullptr;
};

}  // namespace fleetsim
