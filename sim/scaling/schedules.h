#pragma once

#include <vector>

#include "sim/fleet/group.h"
#include "sim/scaling/scaling_target.h"

namespace fleetsim::scaling {

/// Runs a group's scheduled tasks, each at the first moment of its retry window that it can.
class Schedules final : private ChangeListener {
 public:
  Schedules(fleet::Group& group, ScalingTarget& target);

 private:
  struct Run {
    std::uint32_t task;
    Time due;
  };

  /// Gives the waiting tasks another try at this instant.
  void on_change() override {
    if (!waiting_.empty()) wake();
  }
  void plan(std::uint32_t task, Time from);
  void fall_due(std::uint32_t task);
  void wake();
  void attempt();

  fleet::Group& group_;
  ScalingTarget& target_;
  std::vector<Run> waiting_;
  bool awake_ = false;
};

}  // namespace fleetsim::scaling
