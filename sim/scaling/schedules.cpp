#include "sim/scaling/schedules.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim {

Schedules::Schedules(GroupState& group, Rules& rules) : group_(group), rules_(rules) {
  for (std::uint32_t task = 0; task < group.spec.scheduled_tasks.size(); ++task) {
    if (group.spec.scheduled_tasks[task].enabled) plan(task, Time{});
  }
}

void Schedules::plan(std::uint32_t task, Time from) {
  const ScenarioSpec& scenario = group_.world.scenario;
  const Recurrence& recurrence = group_.spec.scheduled_tasks[task].recurrence;
  const Timestamp earliest = scenario.start + from;
  std::optional<Timestamp> next = recurrence.next(earliest, scenario.start + scenario.duration);
  if (recurrence.first >= earliest && next != recurrence.first &&
      group_.assume.flag(Assumption::kLaunchTimeAlwaysFires)) {
    next = recurrence.first;
  }
  if (!next) return;
  // Tasks only queue up here, ahead of their phase, so that all of one instant are ordered
  // together.
  group_.world.scheduler.at<&Schedules::fall_due>(*next - scenario.start,
                                                  group_.turn(Phase::kSeries), this, task);
}

void Schedules::fall_due(std::uint32_t task) {
  const Time now = group_.now();
  waiting_.push_back({task, now});
  wake();
  group_.world.scheduler.at<&Schedules::wake>(now + group_.spec.scheduled_tasks[task].retry_window,
                                              group_.turn(Phase::kSeries), this);
  plan(task, now + Duration{1});
}

void Schedules::wake() {
  if (std::exchange(awake_, true)) return;
  group_.world.scheduler.at<&Schedules::attempt>(group_.now(), group_.turn(Phase::kSchedule), this);
}

bool Schedules::is_blocked() const {
  return held_ || group_.gate(Overlap::kParallel) != kAccepted || group_.gave_up ||
         group_.is_suspended(Process::kScheduledAction);
}

void Schedules::attempt() {
  // In a tie the task declared last wins: by going last if all run, by going first if only one can.
  const std::int64_t direction = group_.settings.desired ? 1 : -1;
  std::ranges::sort(waiting_, {},
                    [&](const Run& run) { return std::pair(run.due, direction * run.task); });
  std::vector<Run> runs = std::exchange(waiting_, {});
  awake_ = false;
  for (const Run& run : runs) {
    if (!is_blocked()) {
      execute(run.task);
    } else if (group_.now() < run.due + group_.spec.scheduled_tasks[run.task].retry_window) {
      waiting_.push_back(run);
    } else {
      group_.world.journal.record(
          PolicyFired{group_.id, PolicyFired::Kind::kTaskDropped, run.task, 0}, kNoEvent);
    }
  }
}

void Schedules::execute(std::uint32_t task) {
  const ScheduledTask& spec = group_.spec.scheduled_tasks[task];
  const EventId cause = group_.world.journal.record(
      PolicyFired{group_.id, PolicyFired::Kind::kTask, task, 0}, kNoEvent);
  if (spec.rule) {
    rules_.run({.rule = *spec.rule}, cause);
  } else if (const Answer refusal = set_sizes(spec, cause)) {
    group_.activities.reject(Reason::kManual, refusal, cause);
    group_.world.journal.warn(
        {WarningCode::kTaskRejected, group_.spec.path() + ".scheduled_tasks." + spec.name,
         fmt::format("The task {} was rejected: {}. Have it set `min_value`, `max_value` and "
                     "`desired_capacity` so that they agree.",
                     spec.name, refusal->reason)});
  }
}

Answer Schedules::set_sizes(const ScheduledTask& task, EventId cause) {
  const GroupSettings& settings = group_.settings;
  if (task.desired && !settings.desired) return &refusal::kNoDesired;
  if (!task.desired && settings.desired &&
      group_.assume.flag(Assumption::kScheduleRequiresDesired)) {
    return &refusal::kNeedsDesired;
  }
  const GroupSettings sizes{.min_size = task.min_size.value_or(settings.min_size),
                            .max_size = task.max_size.value_or(settings.max_size),
                            .desired = task.desired ? task.desired : settings.desired};
  if (!sizes.has_valid_sizes()) return &refusal::kBadSizes;
  group_.set_sizes(sizes.min_size, sizes.max_size, sizes.desired, cause);
  group_.listener.on_change();
  const int size = group_.fleet.committed_size();
  if (!sizes.desired && (size < sizes.min_size || size > sizes.max_size)) hold_until_check();
  return kAccepted;
}

/// Without a desired capacity tasks run one at a time, and new bounds take effect only at the next
/// check. Until then another task could overwrite them, as if the first had never run.
void Schedules::hold_until_check() {
  Scheduler& scheduler = group_.world.scheduler;
  const Turn turn = group_.turn(Phase::kCheck);
  const Time next_check =
      round_up(scheduler.earliest_for(turn), group_.assume.time(Assumption::kCheckInterval));
  held_ = true;
  scheduler.at<&Schedules::end_hold>(next_check, turn, this);
}

void Schedules::end_hold() {
  held_ = false;
  on_change();
}

}  // namespace fleetsim
