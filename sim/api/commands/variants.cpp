#include <fmt/core.h>

#include <cmath>

#include "sim/input/expressions/metric_flag.h"
#include "sim/report/html/html_reports.h"
#include "sim/report/reports.h"
#include "sim/study/assembly/trials.h"
#include "tools/cli/commands.h"

namespace fleetsim {

ExitStatus publish_comparison(Session& session, std::span<const Trial> trials) {
  if (std::ranges::any_of(trials, [](const Trial& trial) { return trial.finished_runs() == 0; }))
    throw Interrupted();
  const std::vector<Result> results = compare(trials);
  for (const Result& result : results) session.warn_about(result);
  session.publish(session.wants_json() ? comparison_json(results)
                                       : comparison_page(results, session.style()));
  return status_of(true, std::ranges::any_of(results, &Result::is_partial));
}

ExitStatus compare_variants(Session& session) {
  std::vector<Candidate> grid = load_grid(session);
  if (grid.size() == 1 && session.options.cases.empty() && session.options.variations.empty()) {
    throw InputError("there is nothing to compare", "give a second file, or --vary PATH=A,B");
  }
  Study study;
  for (std::size_t index = 0; index < grid[0].size(); ++index) {
    for (Candidate& candidate : grid) study.trials.push_back(std::move(candidate[index]));
  }
  Runner runner = session.make_runner(true);
  if (session.options.shard) return publish_shard(session, std::move(study), runner);
  OutputFile* html = session.open(session.options.html_file);
  runner.run(study.trials);
  // After Ctrl-C, every variant is shown on the same runs.
  const int finished =
      std::ranges::min_element(study.trials, {}, &Trial::finished_runs)->finished_runs();
  for (Trial& trial : study.trials) {
    if (runner.was_interrupted()) trial.outcomes.resize(trial.job_of(finished, 0));
  }
  session.write_html(html, [&] { return comparison_html(study.trials, runner); });
  return publish_comparison(session, study.trials);
}

ExitStatus optimize_settings(Session& session) {
  if (session.options.variations.empty())
    throw InputError("there is nothing to optimise", "add --vary PATH=FROM..TO:STEP");
  std::vector<Candidate> grid = load_grid(session);
  if (std::ranges::all_of(grid[0],
                          [](const Trial& trial) { return trial.subject.expectations.empty(); })) {
    session.tell("note: there is no `expect` list, so every setting passes\n");
  }
  Runner runner = session.make_runner();
  OutputFile* html = session.open(session.options.html_file);
  const std::vector<Candidate> unrun = html != nullptr ? grid : std::vector<Candidate>();
  const Optimum optimum =
      optimize(std::move(grid), std::string(metric_name_in(session.options.objective)), runner);
  if (optimum.best && std::isnan(optimum.best->objective.mean)) {
    throw InputError(fmt::format("`{}` is unknown, so there is no least", optimum.objective),
                     "give every instance type a price, or use --minimize");
  }
  if (const std::optional<Standing>& shown = optimum.answer()) {
    for (const Result& result : shown->cases) session.warn_about(result);
  }
  session.write_html(html, [&] { return optimum_html(optimum, unrun, runner); });
  session.publish(session.wants_json() ? optimum_json(optimum)
                                       : optimum_page(optimum, session.style()));
  return status_of(optimum.best.has_value(), optimum.is_partial);
}

}  // namespace fleetsim
