#pragma once

#include "sim/fleet/group.h"
#include "sim/fleet/wait.h"
#include "sim/model/spec/policy_spec.h"

namespace fleetsim::scaling {

/// For a step rule: the metric less its threshold, and whether the alarm looks for a rise.
struct Breach {
  double amount = 0;
  bool points_up = true;
};

/// What a group's policies ask of its controller. This folder decides when a policy fires; the
/// provider decides what that does to the size, and what may stop it.
class ScalingTarget {
 public:
  virtual ~ScalingTarget() = default;

  // These two log `fired` if there is something to ask for. They return what kept the group from
  // growing, if the rule wanted it to.
  virtual fleet::Wait run_rule(const Rule& rule, const Breach& breach,
                               const PolicyFired& fired) = 0;
  virtual fleet::Wait track_target(const Rule& rule, int change, const PolicyFired& fired) = 0;

  virtual bool admits_task() const = 0;
  /// Whether the tasks that fall due together will all run at once, or only the first of them.
  virtual bool runs_tasks_together() const = 0;
  virtual void run_task(const ScheduledTask& task, EventId cause) = 0;

  /// `fired.value` is the capacity that the coming hour needs.
  virtual void follow_forecast(const Prediction& prediction, const PolicyFired& fired) = 0;
  /// As an outside controller would, through the service's API.
  virtual void request_capacity(int capacity, EventId cause) = 0;
};

/// Why alarms and tracking rules may not act at all, if that is so.
inline fleet::Blocker alarm_blocker(const fleet::Group& group) {
  if (!group.processes.is_automatic()) return group.automation_blocker();
  return group.processes.is_suspended(Process::kAlarms) ? fleet::Blocker::kAlarmsSuspended
                                                        : fleet::Blocker::kNone;
}

}  // namespace fleetsim::scaling
