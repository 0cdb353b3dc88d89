#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "sim/scaling/rules.h"
#include "sim/scaling/signals.h"

namespace fleetsim {

/// Judges a group's alarms, and the two that each target tracking rule makes, as their periods end.
class Alarms {
 public:
  Alarms(GroupState& group, Signals& signals, Rules& rules);

 private:
  /// One metric's statistic, period by period.
  struct Probe {
    TapId tap{};
    Duration period{};
    Statistic statistic = Statistic::kAverage;
    Time period_end{};
    std::optional<double> latest;
    bool is_fresh = false;  // A period has just been read.
  };
  struct Report {
    Time due;
    std::size_t probe;
    std::optional<double> value;
  };
  struct Watch {
    const Alarm* alarm = nullptr;
    std::size_t first_probe = 0;
    std::size_t fastest_probe = 0;
    int breaches = 0;
  };
  struct Tracker {
    RuleId rule{};
    std::size_t probe = 0;
    int high = 0;
    int low = 0;
  };

  std::size_t add_probe(const Signal& signal, Duration period, Statistic statistic);
  void schedule();
  void tick();
  bool is_breached(const Watch& watch) const;
  void judge(Watch& watch);
  void count(Tracker& tracker) const;
  void track();
  int change_for(const Tracker& tracker) const;
  void act_on(const Tracker& tracker);
  bool may_act() const;

  GroupState& group_;
  Signals& signals_;
  Rules& rules_;
  std::vector<Probe> probes_;
  std::deque<Report> reports_;  // On their way from the monitor to the alarm.
  std::vector<Watch> watches_;
  std::vector<Tracker> trackers_;
};

}  // namespace fleetsim
