#include "sim/study/charts/percentile_bands.h"

namespace fleetsim {
namespace {

constexpr std::size_t kFanSlices = 240;
/// Enough to place the 5th percentile; more would only double the time of a large study.
constexpr int kFanRunsMax = 200;

/// For each metric, its value in each slice. Cost comes last.
std::vector<std::vector<double>> slice_run(const Trial& trial, std::size_t job,
                                           std::span<const PercentileBands> fans,
                                           const RunOptions& options) {
  Simulation simulation(*trial.scenario, trial.id_of(job), options);
  std::vector<const Sparkline*> strips;
  for (const PercentileBands& fan : fans.first(fans.size() - 1))
    strips.push_back(&simulation.add_sparkline({fan.metric}, kFanSlices));

  std::vector<std::vector<double>> values(fans.size());
  std::vector<double>& costs = values.back();
  const Track& cost = simulation.track({Metric::kCost});
  const auto next_end = [&] {
    return trial.subject.duration * (std::ssize(costs) + 1) / Time::rep{kFanSlices};
  };
  Line before;
  simulation.sample_into([&](Time now, std::span<const double>) {
    while (costs.size() < kFanSlices && next_end() <= now)
      costs.push_back((next_end() < now ? before : cost.line()).at(next_end()));
    before = cost.line();
  });
  simulation.run();

  for (std::size_t index = 0; index < strips.size(); ++index) {
    for (const Sparkline::Column& column : strips[index]->columns())
      values[index].push_back(fans[index].metric == Metric::kCapacity ? column.min : column.max);
  }
  return values;
}

}  // namespace

Fans fans_of(const Trial& trial, std::size_t zone, const Runner& runner) {
  Fans fans{std::min(trial.finished_runs(), kFanRunsMax), {{Metric::kCapacity}}};
  if (trial.subject.has_load) fans.metrics.push_back({Metric::kUtilization});
  if (!trial.scenario->cluster.workloads.empty()) fans.metrics.push_back({Metric::kPodsPending});
  fans.metrics.push_back({Metric::kCost});

  std::vector<std::vector<std::vector<double>>> runs(index_of(fans.runs));
  runner.in_parallel(runs.size(), [&](std::size_t run) {
    runs[run] = slice_run(trial, trial.job_of(static_cast<int>(run), zone), fans.metrics,
                          runner.run_options());
  });
  if (runner.was_interrupted()) throw Interrupted();

  std::vector<double> samples(runs.size());
  for (std::size_t metric = 0; metric < fans.metrics.size(); ++metric) {
    for (std::size_t slice = 0; slice < kFanSlices; ++slice) {
      for (std::size_t run = 0; run < runs.size(); ++run) samples[run] = runs[run][metric][slice];
      fans.metrics[metric].slices.push_back(estimate(samples));
    }
  }
  // A price is missing.
  if (std::isnan(fans.metrics.back().slices.back().mean)) fans.metrics.pop_back();
  return fans;
}

}  // namespace fleetsim
