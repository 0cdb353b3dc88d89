#pragma once

#include <vector>

#include "sim/observe/narrator.h"
#include "sim/run/simulation.h"

namespace fleetsim {

/// What a person wants to read about one run, beyond its figures.
struct Story {
  static constexpr std::size_t kChartColumns = 60;

  std::vector<Sentence> moments;
  bool has_more_moments = false;
  std::vector<Strip::Column> capacity;
  std::vector<Strip::Column> shortfall;
  std::vector<Strip::Column> utilization;
  Duration time_short{};
  Duration time_overloaded{};
};

/// Attaches to a run what its story needs.
class StoryTeller {
 public:
  explicit StoryTeller(Simulation& simulation);

  /// Call after the run.
  Story story() const;

 private:
  const Simulation& simulation_;
  Moments moments_;
  const Strip& capacity_;
  const Strip& shortfall_;
  const Strip& utilization_;
};

/// The same scenario, ending sooner and judging nothing. Its events are the same, ids and all.
Scenario cut_at(const Scenario& scenario, Time end);

/// The events behind a verdict, root causes first. Events are forgotten as they happen, so this
/// replays the run.
std::vector<Sentence> explain(const Scenario& scenario, const RunId& id, const Verdict& verdict,
                              const RunOptions& options = {});

}  // namespace fleetsim
