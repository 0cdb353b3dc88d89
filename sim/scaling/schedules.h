#pragma once

#include <vector>

#include "sim/scaling/rules.h"

namespace fleetsim {

/// Runs a group's scheduled tasks, each at the first moment of its retry window that it can.
class Schedules {
 public:
  Schedules(GroupState& group, Rules& rules);

  /// Gives the waiting tasks another try at this instant.
  void on_change() {
    if (!waiting_.empty()) wake();
  }

 private:
  struct Run {
    std::uint32_t task;
    Time due;
  };

  void plan(std::uint32_t task, Time from);
  void fall_due(std::uint32_t task);
  void wake();
  void attempt();
  bool is_blocked() const;
  void execute(std::uint32_t task);
  Answer set_sizes(const ScheduledTask& task, EventId cause);
  void hold_until_check();
  void end_hold();

  GroupState& group_;
  Rules& rules_;
  std::vector<Run> waiting_;
  bool awake_ = false;
  bool held_ = false;
};

}  // namespace fleetsim
