#pragma once

#include <map>

#include "sim/observe/metrics/tracks.h"

namespace fleetsim::observe {

/// The metrics of jobs, but for the two plain counts that `Meter::add` moves.
class JobMetrics {
 public:
  JobMetrics(const ScenarioSpec& scenario, Tracks& tracks);

  void take(const JobStarted& start);
  void take(const JobCounts& counts);
  void take(const JobsInterrupted& interruption);

 private:
  struct Backlog {
    int waiting = 0;
    int running = 0;
    Time oldest = kNever;
    std::size_t started = 0;
    /// For each selector of `slow_jobs`, how many of the jobs, in order of arrival, it has judged.
    std::map<const SelectorTrack*, std::size_t> judged;
  };

  void move(Metric metric, GroupId group, double change, EventId cause);
  void count_slow_jobs_still_waiting(const JobCounts& counts);

  Tracks& tracks_;
  Table<GroupId, Backlog> backlogs_;
};

}  // namespace fleetsim::observe
