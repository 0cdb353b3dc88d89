#include "sim/report/html/html_reports.h"
#include "sim/report/json/event_log.h"
#include "sim/report/reports.h"
#include "sim/report/series_csv.h"
#include "tools/cli/commands.h"
#include "sim/study/assembly/trials.h"

namespace fleetsim {
namespace {

/// Plays one job with whatever records it attached.
std::optional<Story> record(Session& session, Trial& trial, std::size_t job, OutputFile* events,
                            OutputFile* series) {
  Simulation simulation(*trial.scenario, trial.id_of(job), session.run_options());
  std::optional<StoryTeller> teller;
  if (trial.subject.runs == 1 && !session.wants_json()) teller.emplace(simulation);
  EventLog log(*trial.scenario, [&](std::string_view line) { events->write(line); });
  if (events != nullptr) simulation.add_observer(log);
  if (series != nullptr) {
    series->write(series_header(trial.subject));
    simulation.sample_into([&](Time time, std::span<const double> values) {
      series->write(series_row(time, values));
    });
  }
  trial.outcomes.resize(trial.job_count());
  const Outcome& outcome = trial.outcomes[job].emplace(simulation.run());
  return teller ? std::optional(teller->story(outcome)) : std::nullopt;
}

}  // namespace

ExitStatus publish_run(Session& session, const Result& result, const std::optional<Story>& story) {
  session.warn_about(result);
  session.publish(session.wants_json() ? run_json(result)
                                       : run_page(result, story, session.style()));
  return status_of(result.passed, result.is_partial());
}

ExitStatus run_scenario(Session& session) {
  Trial trial = load_only_trial(session);
  const std::size_t jobs = trial.job_count();
  Runner runner = session.make_runner();
  if (session.options.shard) {
    if (trial.subject.runs == 1)
      throw InputError("one run cannot be cut into shards", "add --runs");
    return publish_shard(session, {.trials = {std::move(trial)}}, runner);
  }
  OutputFile* events = session.open(session.options.events_file);
  OutputFile* series = session.open(session.options.series_file);
  OutputFile* html = session.open(session.options.html_file);

  std::optional<Story> story;
  if (jobs == 1) story = record(session, trial, 0, events, series);
  runner.run({&trial, 1});
  runner.explain_failures({&trial, 1});
  if (trial.finished_runs() == 0) throw Interrupted();
  const Result result = summarise(trial);
  if (runner.was_interrupted()) {
    session.print(session.wants_json() ? run_json(result)
                                       : run_page(result, story, session.style()));
    return ExitStatus::kInterrupted;
  }
  if (jobs > 1 && (result.runs == 1 || events != nullptr || series != nullptr))
    story = record(session, trial, result.worst_job, events, series);
  session.write_html(html, [&] { return run_html(trial, result, runner); });
  return publish_run(session, result, story);
}

}  // namespace fleetsim
