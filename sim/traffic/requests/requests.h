#pragma once

#include "sim/traffic/requests/request_flow.h"

namespace fleetsim::traffic {

/// A group's requests, which are sent to its members.
class Requests final : private ChangeListener, private TargetSource {
 public:
  /// `on_flow` is told when the flow changes although the group has not.
  Requests(fleet::Group& group, ChangeListener& on_flow);

  fleet::MemberWatcher& watcher() { return targets_; }
  const TrafficFlow& flow() const { return flow_.flow(); }
  const CpuUse& cpu() const { return flow_.cpu(); }
  /// See `TrafficChanged::harm`.
  EventId harm() const { return targets_.harm(); }

 private:
  void on_change() override;

  std::span<const TargetCount> counts() const override;
  EventId capacity_cause() const override { return group_.serving_cause(); }
  void publish(const TrafficFlow& flow, EventId cause) override;
  void forget_harm() override { targets_.forget_harm(); }

  fleet::Group& group_;
  Targets targets_;
  RequestFlow flow_;
  std::optional<std::pair<std::uint64_t, bool>> fleet_seen_;
};

}  // namespace fleetsim::traffic
