#include "sim/run/story.h"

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
      desired_(add_chart(simulation, Metric::kDesired)),
      utilization_(add_chart(simulation, Metric::kUtilization)),
      short_(add_time_above(simulation, Metric::kShortfall, 0)),
      overloaded_(add_time_above(simulation, Metric::kUtilization, 100)) {
  simulation.add_observer(moments_);
  for (const Market market : IdRange<Market>(CloudSpec::kPoolMarkets)) {
    costs_[index_of(market)] = &simulation.track(Selector{Metric::kCost}.with(Label::kMarket, market));
  }
}

Story StoryTeller::story() const {
  const Time end = simulation_.world().scenario.duration;
  return {.profiles = simulation_.world().journal.profiles(),
          .moments = moments_.moments(),
          .has_more_moments = moments_.is_cut_short(),
          .capacity = capacity_.columns(),
          .desired = desired_.columns(),
          .utilization = utilization_.columns(),
          .cost_by_market = {costs_[0]->line().at(end), costs_[1]->line().at(end)},
          .seconds_short = final_value(short_),
          .seconds_overloaded = final_value(overloaded_)};
}

Explanation explain(const Scenario& scenario, const RunId& id, const Verdict& verdict) {
  Simulation simulation(scenario, id);
  CauseRecorder recorder(verdict.origin);
  simulation.add_observer(recorder);
  simulation.run();
  return {recorder.chain(), simulation.world().journal.profiles()};
}

}  // namespace fleetsim
