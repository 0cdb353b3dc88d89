#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>

#include "sim/model/journal.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::run {

/// The latest events of one group that may explain how it stands.
struct RecentEvents {
  void forget_failures(Reason purpose) {
    std::erase_if(failed_launches,
                  [&](const auto& entry) { return entry.first.second == purpose; });
  }

  void forget_nodes_kept_by_rollout() {
    std::erase_if(kept_nodes, [](const auto& entry) {
      return std::get<ClusterEvent>(entry.second.body).why == ClusterReason::kRollingOut;
    });
  }

  /// The latest status of its refresh, or of its rollout if it is a node pool.
  std::optional<Event> refresh;
  bool is_rollout = false;
  /// By zone and purpose. A failure counts until a later attempt has not repeated it, or until what
  /// the launch was for has changed.
  std::map<std::pair<ZoneId, Reason>, Event> failed_launches;
  EventId disabled = kNoEvent;
  std::array<EventId, kProcessCount> suspended{};
  EventId gave_up = kNoEvent;
  EventId resize = kNoEvent;
  int least_wanted = 0;
  /// The last instance to begin or stop serving.
  EventId change = kNoEvent;

  /// The instances that have been started from the warm pool, and so had no boot to wait for.
  std::set<InstanceName> warm_starts;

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
  void note(const ActivityChanged& activity, const Event& event);
  void note(const ClusterEvent& body, const Event& event);

  const ScenarioSpec& scenario_;
  Table<GroupId, RecentEvents> groups_;
  /// The group whose refresh the latest action has asked to start, if it has.
  std::optional<GroupId> asked_to_refresh_;
};

}  // namespace fleetsim::run
