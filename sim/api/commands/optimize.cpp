#include "sim/api/commands/optimize.h"

#include <fmt/core.h>

#include <cmath>

#include "sim/input/expressions/metric_flag.h"
#include "sim/study/assembly/grid.h"

namespace fleetsim::api {

study::Optimum optimize_settings(study::StudyContext& context, const OptimizeRequest& request) {
  study::StudyInputs inputs = request.inputs;
  if (inputs.variations.empty())
    throw input::InputError("there is nothing to optimise", "add --vary PATH=FROM..TO:STEP");
  if (!reserved_metric(request.objective)) inputs.metrics.push_back(request.objective);
  std::vector<study::Candidate> grid = study::load_grid(context, inputs);
  if (std::ranges::all_of(
          grid[0], [](const study::Trial& trial) { return trial.subject.expectations.empty(); })) {
    context.note("there is no `expect` list, so every setting passes");
  }
  context.announce_ready();
  study::Runner runner(context.runner_options());
  study::Optimum optimum = study::optimize(
      std::move(grid), std::string(input::metric_name_in(request.objective)), runner);
  if (optimum.best && std::isnan(optimum.best->objective.mean)) {
    throw input::InputError(fmt::format("`{}` is unknown, so there is no least", optimum.objective),
                            "give every instance type a price, or use --minimize");
  }
  if (const std::optional<study::Standing>& answer = optimum.answer()) {
    for (const study::Result& result : answer->cases) context.warn_about_runs(result);
  }
  return optimum;
}

}  // namespace fleetsim::api
