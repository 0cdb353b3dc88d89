#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "sim/scaling/scaling_target.h"
#include "sim/scaling/signals.h"

namespace fleetsim::scaling {

/// Evaluates a group's alarms, and the two that each target tracking rule makes, as their periods
/// end.
class Alarms {
 public:
  Alarms(fleet::Group& group, Signals& signals, ScalingTarget& target);

  /// What turned down an alarm or a rule that asked for more at its latest evaluation, if any did.
  std::optional<fleet::Wait> held_scale_out() const;

 private:
  /// One metric's statistic, period by period.
  struct Probe {
    SubscriberId subscriber{};
    Duration period{};
    Statistic statistic = Statistic::kAverage;
    Time period_end{};
    /// As the monitor has it, and as it has reached the alarm.
    std::optional<double> measured;
    std::optional<double> latest;
    bool is_fresh = false;  // A period has just been read.
  };
  struct Report {
    Time due;
    std::size_t probe;
    std::optional<double> value;
  };
  struct AlarmState {
    const Alarm* alarm = nullptr;
    std::size_t first_probe = 0;
    std::size_t fastest_probe = 0;
    int breaches = 0;  // In a row.
    fleet::Wait held;
  };
  struct Tracker {
    RuleId rule{};
    std::size_t probe = 0;
    // Periods in a row above the target, and far enough below it.
    int high = 0;
    int low = 0;
    fleet::Wait held;
  };

  std::size_t add_probe(const Signal& signal, Duration period, Statistic statistic);
  void schedule();
  void tick();
  bool is_breached(const AlarmState& state) const;
  void evaluate(AlarmState& state);
  void count(Tracker& tracker) const;
  void track();
  int change_for(const Tracker& tracker) const;
  void act_on(Tracker& tracker);
  bool may_act() const { return alarm_blocker(group_) == fleet::Blocker::kNone; }

  fleet::Group& group_;
  Signals& signals_;
  ScalingTarget& target_;
  std::vector<Probe> probes_;
  std::deque<Report> reports_;  // On their way from the monitor to the alarm.
  std::vector<AlarmState> alarms_;
  std::vector<Tracker> trackers_;
};

}  // namespace fleetsim::scaling
