#include "sim/study/charts/sketch.h"

#include "sim/run/explain/explanation.h"
#include "sim/run/story.h"

namespace fleetsim::study {
namespace {

constexpr std::size_t kSketchSlices = 60;

Curves sketch_run(const run::Replay& replay, std::optional<GroupId> group, Time from) {
  run::Simulation simulation(replay.scenario, replay.id, replay.options);
  const auto track = [&](Metric metric) -> const observe::Track& {
    return simulation.track(group ? Selector{metric}.with(Label::kGroup, *group)
                                  : Selector{metric});
  };
  const observe::Track& capacity = track(Metric::kCapacity);
  const observe::Track& desired = track(Metric::kDesired);
  const Duration duration = replay.scenario.duration;
  Curves curves(duration, kSketchSlices * index_of(duration / (duration - from)));
  std::optional<std::array<double, 2>> at_start;
  simulation.on_each_change([&](Time now) {
    const std::array values{capacity.line().value, desired.line().value};
    if (now <= from) {
      at_start = values;
      return;
    }
    if (at_start) curves.add(from, *std::exchange(at_start, std::nullopt));
    if (curves.is_news(now, values)) curves.add(now, values);
  });
  simulation.run();
  curves.finish();
  return curves;
}

}  // namespace

std::vector<Sketch> sketch_runs(std::span<const SketchRequest> requests, const Runner& runner) {
  std::vector<Sketch> sketches(requests.size());
  runner.in_parallel(std::min(requests.size(), kSketchesMax), [&](std::size_t index) {
    const auto& [trial, job, group, until, from] = requests[index];
    const ScenarioSpec part =
        run::cut_at(*trial->scenario, std::min(until, trial->scenario->duration));
    sketches[index] = sketch_run({part, trial->id_of(job), runner.run_options()}, group, from);
  });
  if (runner.was_interrupted()) throw run::Interrupted();
  return sketches;
}

}  // namespace fleetsim::study
