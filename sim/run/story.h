#pragma once

#include <array>
#include <vector>

#include "sim/observe/moments.h"
#include "sim/run/simulation.h"

namespace fleetsim {

/// What a person wants to read about one run, beyond its figures.
struct Story {
  static constexpr std::size_t kChartColumns = 60;

  Profiles profiles;
  std::vector<Moment> moments;
  bool has_more_moments = false;
  std::vector<ChartWatch::Column> capacity;
  std::vector<ChartWatch::Column> desired;
  std::vector<ChartWatch::Column> utilization;
  std::array<double, CloudSpec::kPoolMarkets> cost_by_market{};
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
  const ChartWatch& desired_;
  const ChartWatch& utilization_;
  const Watch& short_;
  const Watch& overloaded_;
  std::array<const Track*, CloudSpec::kPoolMarkets> costs_{};
};

/// The events behind a verdict, root causes first, with the profiles that they name.
struct Explanation {
  std::vector<Event> chain;
  Profiles profiles;
};

/// Events are forgotten as they happen, so this replays the run.
Explanation explain(const Scenario& scenario, const RunId& id, const Verdict& verdict);

}  // namespace fleetsim
