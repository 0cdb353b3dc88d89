#include "sim/scaling/schedules.h"

#include <algorithm>

namespace fleetsim::scaling {

Schedules::Schedules(fleet::Group& group, ScalingTarget& target) : group_(group), target_(target) {
  if (!group.spec.scheduled_tasks.empty()) group.changed.add_listener(*this);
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

void Schedules::attempt() {
  // In a tie the task declared last wins: by going last if all run, by going first if only one can.
  const std::int64_t direction = target_.runs_tasks_together() ? 1 : -1;
  std::ranges::sort(waiting_, {},
                    [&](const Run& run) { return std::pair(run.due, direction * run.task); });
  std::vector<Run> runs = std::exchange(waiting_, {});
  awake_ = false;
  for (const Run& run : runs) {
    if (target_.admits_task()) {
      const PolicyFired fired{group_.id, PolicyFired::Kind::kTask, run.task, 0};
      target_.run_task(group_.spec.scheduled_tasks[run.task],
                       group_.world.journal.record(fired, kNoEvent));
    } else if (group_.now() < run.due + group_.spec.scheduled_tasks[run.task].retry_window) {
      waiting_.push_back(run);
    } else {
      group_.world.journal.record(
          PolicyFired{group_.id, PolicyFired::Kind::kTaskDropped, run.task, 0}, kNoEvent);
    }
  }
}

}  // namespace fleetsim::scaling
