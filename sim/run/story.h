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
  std::vector<ChartWatch::Column> capacity;
  std::vector<ChartWatch::Column> shortfall;
  std::vector<ChartWatch::Column> utilization;
  double seconds_short = 0;
  double seconds_overloaded = 0;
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
  const ChartWatch& capacity_;
  const ChartWatch& shortfall_;
  const ChartWatch& utilization_;
  const Watch& short_;
  const Watch& overloaded_;
};

/// The events behind a verdict, root causes first. Events are forgotten as they happen, so this
/// replays the run.
std::vector<Sentence> explain(const Scenario& scenario, const RunId& id, const Verdict& verdict,
                              const RunOptions& options = {});

}  // namespace fleetsim
