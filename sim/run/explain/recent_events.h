#pragma once

#include <map>
#include <optional>

#include "sim/model/journal.h"
#include "sim/model/spec/scenario.h"

namespace fleetsim {

/// The latest events of one group that may explain how it stands.
struct Testimony {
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

class Witness final : public Observer {
 public:
  explicit Witness(const Scenario& scenario)
      : scenario_(scenario), groups_(scenario.groups.size()) {}

  void on_event(const Event& event, const Profiles& profiles) override;
  const Testimony& of(GroupId group) const { return groups_[group]; }

 private:
  void note(const ClusterEvent& body, const Event& event);

  const Scenario& scenario_;
  Table<GroupId, Testimony> groups_;
  const TimelineEntry* last_action_ = nullptr;
};

}  // namespace fleetsim
