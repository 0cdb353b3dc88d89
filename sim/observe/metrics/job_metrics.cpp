#include "sim/observe/metrics/job_metrics.h"

namespace fleetsim::observe {

JobMetrics::JobMetrics(const ScenarioSpec& scenario, Tracks& tracks)
    : tracks_(tracks), backlogs_(scenario.has_jobs() ? scenario.groups.size() : 0) {}

void JobMetrics::move(Metric metric, GroupId group, double change, EventId cause) {
  if (change == 0) return;
  for (SelectorTrack* reached : tracks_.route(metric, group))
    reached->track.step(tracks_.now(), change, cause);
}

void JobMetrics::take(const JobStarted& start) {
  Backlog& backlog = backlogs_[start.group];
  ++backlog.started;
  move(Metric::kJobsStarted, start.group, 1, tracks_.cause());
  move(Metric::kJobWaitSeconds, start.group, to_seconds(start.wait), kNoEvent);
  for (SelectorTrack* slow : tracks_.route(Metric::kSlowJobs, start.group)) {
    const std::optional<double> limit = slow->selector.threshold();
    if (!limit || backlog.judged[slow] >= backlog.started) continue;
    backlog.judged[slow] = backlog.started;
    if (to_seconds(start.wait) > *limit) slow->track.step(tracks_.now(), 1, kNoEvent);
  }
}

/// If only jobs that start were judged, a queue that is never served would have no slow ones.
void JobMetrics::count_slow_jobs_still_waiting(const JobCounts& counts) {
  Backlog& backlog = backlogs_[counts.group];
  for (SelectorTrack* slow : tracks_.route(Metric::kSlowJobs, counts.group)) {
    const std::optional<double> limit = slow->selector.threshold();
    if (!limit) continue;
    std::size_t& judged = backlog.judged[slow];
    for (; judged - backlog.started < counts.unstarted->size(); ++judged) {
      const Job& job = (*counts.unstarted)[judged - backlog.started];
      if (to_seconds(tracks_.now() - job.arrived) <= *limit) break;
      slow->track.step(tracks_.now(), 1, counts.cause);
    }
  }
}

void JobMetrics::take(const JobCounts& counts) {
  Backlog& backlog = backlogs_[counts.group];
  move(Metric::kJobsWaiting, counts.group,
       counts.waiting - std::exchange(backlog.waiting, counts.waiting), counts.cause);
  move(Metric::kJobsRunning, counts.group,
       counts.running - std::exchange(backlog.running, counts.running), counts.cause);
  count_slow_jobs_still_waiting(counts);
  if (std::exchange(backlog.oldest, counts.oldest) == counts.oldest) return;
  const Time now = tracks_.now();
  for (SelectorTrack* age : tracks_.route(Metric::kOldestJobAge, counts.group)) {
    Time oldest = kNever;
    for_each_admitted(backlogs_, age->selector,
                      [&](const Backlog& each) { oldest = std::min(oldest, each.oldest); });
    age->track.set(now, oldest == kNever ? 0 : to_seconds(now - oldest), counts.cause);
    age->track.set_slope(now, oldest == kNever ? 0 : kPerSecond, counts.cause);
  }
}

void JobMetrics::take(const JobsInterrupted& interruption) {
  move(Metric::kJobsRestarted, interruption.group, interruption.count, tracks_.cause());
  move(Metric::kLostWorkSeconds, interruption.group, to_seconds(interruption.lost_work),
       tracks_.cause());
}

}  // namespace fleetsim::observe
