#include "sim/api/commands/run.h"

#include "sim/report/csv.h"
#include "sim/study/assembly/trials.h"
#include "sim/study/worst/worst_time.h"

namespace fleetsim::api {

std::optional<run::Story> record_job(study::Trial& trial, std::size_t job,
                                     const RunRequest& request, const run::RunOptions& options) {
  run::Simulation simulation(*trial.scenario, trial.id_of(job), options);
  std::optional<run::StoryTeller> teller;
  if (request.wants_story && trial.subject.runs == 1) teller.emplace(simulation);
  report::EventLog log(*trial.scenario, request.events);
  if (request.events) simulation.add_observer(log);
  if (request.series) {
    simulation.sample_into([&, listed = trial.subject.listed_figures(),
                            has_reader = request.series(report::series_header(trial.subject))](
                               Time time, std::span<const double> values) mutable {
      has_reader = has_reader && request.series(report::series_row(time, values, listed));
    });
  }

  trial.outcomes.resize(trial.job_count());
  const run::Outcome& outcome = trial.outcomes[job].emplace(simulation.run());
  return teller ? std::optional(teller->story(outcome)) : std::nullopt;
}

RunResponse run_scenario(study::StudyContext& context, const RunRequest& request) {
  RunResponse response{.trial = study::load_only_trial(context, request.inputs)};
  study::Trial& trial = response.trial;
  context.announce_ready();
  study::Runner::Options options = context.runner_options();
  options.run.with_details = !request.wants_only_text;
  study::Runner runner(options);

  study::settle_worst_times({&trial, 1}, runner);

  // The only job is recorded as it runs. Of several, the worst is known only afterwards.
  const bool is_one_job = trial.job_count() == 1;
  if (is_one_job) response.story = record_job(trial, 0, request, runner.run_options());
  runner.run({&trial, 1});
  runner.explain_failures({&trial, 1});
  if (trial.finished_runs() == 0) throw run::Interrupted();
  response.result = study::summarise(trial);
  response.is_interrupted = runner.was_interrupted();
  if (response.is_interrupted) return response;

  const bool tells_story = request.wants_story && trial.subject.runs == 1;
  if (!is_one_job && (tells_story || request.events || request.series))
    response.story = record_job(trial, response.result.worst_job, request, runner.run_options());
  context.warn_about_runs(response.result);
  return response;
}

}  // namespace fleetsim::api
