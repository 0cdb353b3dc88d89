#pragma once

#include <vector>

#include "sim/observe/story/narrator.h"
#include "sim/observe/story/work_series.h"
#include "sim/run/simulation.h"

namespace fleetsim::run {

/// What a person wants to read about one run, beyond its figures.
struct Story {
  static constexpr std::size_t kChartColumns = 60;

  std::vector<observe::Sentence> moments;
  bool has_more_moments = false;
  std::vector<observe::Sparkline::Column> capacity;
  std::vector<observe::Sparkline::Column> shortfall;
  std::vector<observe::Sparkline::Column> utilization;
  /// A further line under the chart.
  struct Strip {
    Metric metric{};
    /// Empty for the whole fleet.
    std::string image;
    std::vector<observe::Sparkline::Column> columns;
  };
  std::vector<Strip> strips;
  double lowest_capacity = 0;
  Time lowest_at{};
  Duration time_short{};
  Duration time_overloaded{};
  /// These two are the counts of the same names in `Moments`.
  std::int64_t failed = 0;
  std::int64_t failed_to_launch = 0;
};

/// Attaches to a run the observers and watches that its story needs.
class StoryTeller {
 public:
  explicit StoryTeller(Simulation& simulation);

  /// Call after the run, with its outcome.
  Story story(const Outcome& outcome) const;

 private:
  /// The load of one group or workload, or of all.
  struct Load {
    std::optional<LoadOwner> owner;
    const observe::SpikeWatch* demand;
    const observe::OverloadWatch* unserved;
    /// Null if no request can fail by error.
    const observe::OverloadWatch* errors;
  };

  std::vector<observe::RejectedRequest> rejections_that_matter(const Outcome& outcome) const;

  const Simulation& simulation_;
  observe::Moments moments_;
  observe::RejectedRequests rejected_;
  std::vector<Load> loads_;
  const observe::Sparkline& capacity_;
  const observe::Sparkline& shortfall_;
  const observe::Sparkline* utilization_ = nullptr;  // Null without a load.
  std::vector<std::pair<observe::NamedSelector, const observe::Sparkline*>> strips_;
};

/// The same scenario, ending sooner and judging nothing. Its events are the same, ids and all.
ScenarioSpec cut_at(const ScenarioSpec& scenario, Time end);

}  // namespace fleetsim::run
