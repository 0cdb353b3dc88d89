#include "sim/run/story.h"

#include "sim/model/text.h"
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

std::vector<Sentence> explain(const Scenario& scenario, const RunId& id, const Verdict& verdict,
                              const RunOptions& options) {
  Simulation simulation(scenario, id, options);
  CauseRecorder recorder(verdict.origin);
  simulation.add_observer(recorder);
  simulation.run();
  const Narrator narrator(scenario, simulation.world().journal.profiles());
  std::vector<Sentence> chain;
  for (const Event& event : recorder.chain()) chain.push_back(narrator.tell(event));
  // The root and the last steps explain; a long middle is the same few steps over and over.
  constexpr std::ptrdiff_t kEndsKept = 6;
  if (const std::ptrdiff_t skipped = std::ssize(chain) - 2 * kEndsKept; skipped > 1) {
    const auto gap = chain.erase(chain.begin() + kEndsKept + 1, chain.end() - kEndsKept) - 1;
    gap->text = "... " + count_of(skipped, "more step");
  }
  return chain;
}

}  // namespace fleetsim
