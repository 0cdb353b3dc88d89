#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "sim/scaling/scaling_target.h"
#include "sim/scaling/signals.h"

namespace fleetsim::scaling {

enum class AlarmStatus : std::uint8_t { kOk, kAlarm, kInsufficientData };
enum class Datapoint : std::uint8_t { kMissing, kGood, kBreaching };

/// What an alarm makes of its periods, which are given newest first. There may be more of them than
/// it evaluates, so that older ones can stand in for those without data.
AlarmStatus judge_periods(std::span<const Datapoint> periods, int evaluated,
                          const SlidingRule& rule, AlarmStatus before);

/// Evaluates the alarms of a group that have a `SlidingRule`.
class SlidingAlarms {
 public:
  SlidingAlarms(fleet::Group& group, Signals& signals, ScalingTarget& target);
  SlidingAlarms(const SlidingAlarms&) = delete;

  /// By its position among the group's alarms. A change of status raises `Group::changed`.
  AlarmStatus status_of(std::size_t alarm) const { return states_[alarm].status; }
  /// The event at which it last went into alarm.
  EventId firing_of(std::size_t alarm) const { return states_[alarm].firing; }
  /// What turned down an alarm that asked for more when it last acted, if any did.
  std::optional<fleet::Wait> held_scale_out() const;

 private:
  struct Verdict {
    AlarmStatus status;
    /// Of the newest period that has data.
    std::optional<double> value;
  };
  struct State {
    SubscriberId subscriber{};
    /// How often it is judged.
    Duration step{};
    /// One for each step, the newest first.
    std::deque<std::optional<PeriodSummary>> history;
    /// On their way from the monitor to the group.
    std::deque<Verdict> verdicts;
    AlarmStatus judged = AlarmStatus::kOk;
    AlarmStatus status = AlarmStatus::kOk;
    Time acted_at = -kNever;
    EventId firing = kNoEvent;
    fleet::Wait held;
  };

  void plan(std::size_t index);
  void measure(std::size_t index);
  static std::optional<double> value_of(const State& state, const AlarmCondition& condition,
                                        std::size_t first, std::size_t steps);
  Verdict judge(State& state, const Alarm& alarm);
  void deliver(std::size_t index);

  fleet::Group& group_;
  Signals& signals_;
  ScalingTarget& target_;
  /// One for each of the group's alarms, sliding or not.
  std::vector<State> states_;
  std::vector<Datapoint> periods_;
};

}  // namespace fleetsim::scaling
