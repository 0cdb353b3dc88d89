#include "sim/traffic/jobs/jobs.h"

#include <algorithm>

#include "sim/base/comparison.h"

namespace fleetsim::traffic {

using fleet::MemberId;
using OnScaleIn = JobsSpec::OnScaleIn;

Jobs::Jobs(fleet::Group& group, ChangeListener& on_counts)
    : group_(group),
      spec_(present(group.spec.jobs)),
      on_counts_(on_counts),
      arrivals_(spec_, group.random_key.of("jobs"), group.world.scheduler.end()) {
  group.changed.add_listener(*this);
  plan_arrival();
  // The jobs that are still waiting at the end must count among the slow ones.
  group.world.scheduler.at<&Jobs::publish>(group.world.scheduler.end(), group.turn(Phase::kSeries),
                                           this);
}

Time Jobs::oldest() const {
  if (!interrupted_.empty()) return interrupted_.top().arrived;
  return unstarted_.empty() ? kNever : unstarted_.front().arrived;
}

// ---- A job's life

void Jobs::plan_arrival() {
  group_.world.scheduler.at<&Jobs::arrive>(arrivals_.next_time(), group_.turn(Phase::kFollowUp),
                                           this);
}

void Jobs::arrive() {
  const std::size_t before = unstarted_.size();
  while (arrivals_.next_time() == group_.now()) unstarted_.push_back(arrivals_.take());
  group_.world.journal.meter().add(Metric::kJobsArrived, group_.id,
                                   static_cast<double>(unstarted_.size() - before));
  plan_arrival();
  hand_out();
  publish();
}

Jobs::NumberedJob Jobs::take_next() {
  if (!interrupted_.empty()) {
    const NumberedJob job = interrupted_.top();
    interrupted_.pop();
    return job;
  }
  const NumberedJob job{unstarted_.front(), started_++};
  unstarted_.pop_front();
  group_.world.journal.meter().update(JobStarted{group_.id, group_.now() - job.arrived});
  return job;
}

void Jobs::hand_out() {
  while (waiting() > 0 && !free_.empty()) {
    const MemberId id = free_.front();
    free_.pop_front();
    if (!group_.fleet.contains(id)) continue;
    const fleet::Member& member = group_.fleet[id];
    if (spec_.on_scale_in == OnScaleIn::kProtect && member.role == fleet::Role::kOutgoing) {
      outgoing_.push_back(id);
      continue;
    }
    Worker& worker = workers_[id];
    worker.is_listed = false;
    if (!worker.has_room() || member.under_notice) continue;

    const TaskId task = tasks_.add({take_next(), id, group_.now(), worker.tasks.size()});
    worker.tasks.push_back(task);
    ++slots_in_use_;
    group_.world.scheduler.at<&Jobs::finish>(group_.now() + tasks_[task].job.work,
                                             group_.turn(Phase::kCompletion), this, task);
    list(id, worker);
    update_protection(id);
  }
  // Once none waits, no loss of a worker is to blame for the next backlog.
  if (waiting() == 0) harm_ = kNoEvent;
}

void Jobs::finish(TaskId id) {
  if (!tasks_.contains(id)) return;  // It was interrupted.
  const Task task = tasks_[id];
  Worker& worker = workers_[task.worker];
  tasks_[worker.tasks.back()].position = task.position;
  worker.tasks[task.position] = worker.tasks.back();
  worker.tasks.pop_back();
  tasks_.erase(id);
  if (worker.slots > 0) --slots_in_use_;
  group_.world.journal.meter().add(Metric::kJobsDone, group_.id, 1);
  list(task.worker, worker);
  hand_out();
  update_protection(task.worker);
  publish();
}

void Jobs::interrupt(MemberId id, Worker& worker) {
  const Time now = group_.now();
  const fleet::Member& member = group_.fleet[id];
  JobsInterrupted event{group_.id, group_.fleet.cohort_of(id).profile, member.name, 0, {}};
  for (const TaskId task : std::exchange(worker.tasks, {})) {
    NumberedJob job = tasks_[task].job;
    const Duration worked = now - tasks_[task].began;
    tasks_.erase(task);
    // Its own timer may come later in this instant, and find it gone.
    if (worked == job.work) {
      group_.world.journal.meter().add(Metric::kJobsDone, group_.id, 1);
      continue;
    }
    const Duration saved = round_down(worked, spec_.checkpoint_every);
    job.work -= saved;
    ++event.count;
    event.lost_work += worked - saved;
    held_back_.emplace_back(now + spec_.retry_after, job);
  }
  update_protection(id);
  if (event.count == 0) return;
  harm_ = group_.world.journal.record(event, member.last_event);
  group_.world.scheduler.at<&Jobs::on_change>(now + spec_.retry_after,
                                              group_.turn(Phase::kCompletion), this);
}

// ---- Workers

void Jobs::on_member_change(GroupId, MemberId id) {
  const fleet::Member& member = group_.fleet[id];
  Worker& worker = workers_[id];
  int slots = 0;
  if (is_serving(member.true_state())) {
    const double by_size = spec_.slots_per_vcpu * group_.fleet.cohort_of(id).vcpus;
    slots = by_size > 0 ? std::max(1, -round_up_whole(-by_size)) : spec_.slots;
  }
  if (slots != worker.slots) {
    have_workers_changed_ = true;
    slots_ += slots - std::exchange(worker.slots, slots);
    slots_in_use_ += slots > 0 ? std::ssize(worker.tasks) : -std::ssize(worker.tasks);
    if (slots == 0) harm_ = member.last_event;
    list(id, worker);
  }
  // A job goes on while its instance is on standby or held by a hook.
  const bool runs = member.health == fleet::Health::kHealthy &&
                    (is_stable(member.state) || member.state == State::kRemovingWait);
  if (!runs && !worker.tasks.empty()) {
    have_workers_changed_ = true;
    interrupt(id, worker);
  }
}

void Jobs::on_change() {
  bool has_news = std::exchange(have_workers_changed_, false);
  for (; !held_back_.empty() && held_back_.front().first <= group_.now(); held_back_.pop_front()) {
    interrupted_.push(held_back_.front().second);
    has_news = true;
  }
  // A batch that gives up on a replacement leaves the old instance in place.
  std::erase_if(outgoing_, [&](MemberId id) {
    if (!group_.fleet.contains(id)) return true;
    if (group_.fleet[id].role == fleet::Role::kOutgoing) return false;
    free_.push_back(id);
    return has_news = true;
  });
  if (!has_news) return;
  hand_out();
  publish();
}

void Jobs::list(MemberId id, Worker& worker) {
  if (worker.is_listed || !worker.has_room()) return;
  worker.is_listed = true;
  // An idle group that churns would otherwise collect its departed workers for ever.
  if (std::ssize(free_) > 2 * group_.fleet.tally().total + 16)
    std::erase_if(free_, [&](MemberId other) { return !group_.fleet.contains(other); });
  if (group_.assume.is(Assumption::kJobPlacement, JobPlacement::kSpread)) {
    free_.push_back(id);
  } else {
    free_.push_front(id);
  }
}

void Jobs::update_protection(MemberId id) {
  if (spec_.on_scale_in != OnScaleIn::kProtect) return;
  const bool busy = !workers_[id].tasks.empty();
  if (group_.fleet[id].busy == busy) return;
  group_.fleet.update(id, [busy](fleet::Member& member) { member.busy = busy; });
  group_.changed.raise();
}

std::optional<Duration> Jobs::time_to_drain(MemberId id) {
  if (spec_.on_scale_in != OnScaleIn::kDrain) return std::nullopt;
  Time done = group_.now();
  for (const TaskId task : workers_[id].tasks)
    done = std::max(done, tasks_[task].began + tasks_[task].job.work);
  return done - group_.now();
}

void Jobs::publish() {
  group_.world.journal.meter().update(
      JobCounts{group_.id, waiting(), running(), oldest(), &unstarted_, harm_});
  on_counts_.on_change();
}

}  // namespace fleetsim::traffic
