#include "sim/run/story.h"

#include "sim/observe/causes.h"

namespace fleetsim {

StoryTeller::StoryTeller(Simulation& simulation)
    : simulation_(simulation),
      capacity_(simulation.add_strip({Metric::kCapacity}, Story::kChartColumns)),
      shortfall_(simulation.add_strip({Metric::kShortfall}, Story::kChartColumns, 0)),
      utilization_(simulation.add_strip({Metric::kUtilization}, Story::kChartColumns, 100)) {
  simulation.add_observer(moments_, Interest::kNotable);
}

Story StoryTeller::story() const {
  Story story{.has_more_moments = moments_.is_cut_short(),
              .capacity = capacity_.columns(),
              .shortfall = shortfall_.columns(),
              .utilization = utilization_.columns(),
              .time_short = shortfall_.time_above(),
              .time_overloaded = utilization_.time_above()};
  const Narrator narrator(simulation_.world().scenario, simulation_.world().journal.profiles());
  for (const Moment& moment : moments_.moments()) story.moments.push_back(narrator.tell(moment));
  return story;
}

Scenario cut_at(const Scenario& scenario, Time end) {
  Scenario part = scenario;
  part.duration = end;
  part.expectations.clear();
  part.extra_metrics.clear();
  return part;
}

std::vector<Sentence> explain(const Scenario& scenario, const RunId& id, const Verdict& verdict,
                              const RunOptions& options) {
  const Scenario part = cut_at(scenario, verdict.origin.until);
  Simulation simulation(part, id, options);
  CauseRecorder recorder;
  Effects effects{verdict.origin.cause};
  recorder.pin(effects[0]);
  simulation.add_observer(recorder);
  simulation.run();
  if (recorder.last_setback() > effects[0]) effects.push_back(recorder.last_setback());
  const Narrator narrator(part, simulation.world().journal.profiles());
  const std::vector<Chain> chains = recorder.chains({&effects, 1});
  std::vector<Sentence> sentences;
  for (const Link& link : chains[0]) sentences.push_back(tell(narrator, link));
  return sentences;
}

}  // namespace fleetsim
