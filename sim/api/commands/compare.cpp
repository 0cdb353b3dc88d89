#include "sim/api/commands/compare.h"

#include "sim/study/assembly/grid.h"

namespace fleetsim {

CompareResponse compare_variants(StudyContext& context, const StudyInputs& inputs) {
  std::vector<Trial> trials = load_comparison(context, inputs);
  context.announce_ready();
  Runner::Options options = context.runner_options();
  options.run.with_hindsight = true;
  Runner runner(options);
  runner.run(trials);
  if (runner.was_interrupted()) {
    // Every variant is shown on the same runs, which are those that all of them finished.
    const int finished =
        std::ranges::min_element(trials, {}, &Trial::finished_runs)->finished_runs();
    if (finished == 0) throw Interrupted();
    for (Trial& trial : trials) trial.outcomes.resize(trial.job_of(finished, 0));
  }
  std::vector<Result> results = compare(trials);
  for (const Result& result : results) context.warn_about_runs(result);
  return {std::move(trials), std::move(results)};
}

}  // namespace fleetsim
