#include "sim/run/story.h"

#include "sim/model/text.h"
#include "sim/observe/causes.h"

namespace fleetsim {
namespace {

const ChartWatch& add_chart(Simulation& simulation, Metric metric) {
  return simulation.add_watch<ChartWatch>(metric, simulation.world().scenario.duration,
                                          Story::kChartColumns);
}

/// seconds(metric > limit)
const Watch& add_time_above(Simulation& simulation, Metric metric, double limit) {
  Expression expression = Expression::of({metric}, "");
  const TermId number = expression.terms.add({.number = limit});
  const TermId above = expression.terms.add(
      {.operation = Operation::kCompare, .right = number, .comparison = Comparison::kAbove});
  expression.terms.add({.operation = Operation::kSeconds, .left = above, .right = above});
  return simulation.add_watch<Watch>(expression, Time{}, simulation.world().scenario.duration);
}

double final_value(const Watch& watch) {
  return watch.evaluator().value(watch.evaluator().expression().root());
}

}  // namespace

StoryTeller::StoryTeller(Simulation& simulation)
    : simulation_(simulation),
      capacity_(add_chart(simulation, Metric::kCapacity)),
      shortfall_(add_chart(simulation, Metric::kShortfall)),
      utilization_(add_chart(simulation, Metric::kUtilization)),
      short_(add_time_above(simulation, Metric::kShortfall, 0)),
      overloaded_(add_time_above(simulation, Metric::kUtilization, 100)) {
  simulation.add_observer(moments_);
}

Story StoryTeller::story() const {
  Story story{.has_more_moments = moments_.is_cut_short(),
              .capacity = capacity_.columns(),
              .shortfall = shortfall_.columns(),
              .utilization = utilization_.columns(),
              .seconds_short = final_value(short_),
              .seconds_overloaded = final_value(overloaded_)};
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
