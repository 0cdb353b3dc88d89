#include "tools/cli/commands.h"

#include <fmt/core.h>

#include <cmath>

#include "sim/input/schema.h"
#include "sim/model/text.h"
#include "sim/report/event_log.h"
#include "sim/report/html_reports.h"
#include "sim/report/reports.h"
#include "sim/report/series_csv.h"
#include "sim/report/shard_file.h"
#include "sim/study/sensitivity.h"
#include "tools/cli/infrastructure_commands.h"
#include "tools/cli/trials.h"
#include "tools/cli/why_commands.h"

namespace fleetsim {
namespace {

ExitStatus status_of(bool passed, bool is_partial) {
  if (is_partial) return ExitStatus::kInterrupted;
  return passed ? ExitStatus::kFine : ExitStatus::kFailed;
}

/// Runs this shard's part and prints it. The verdict comes with the merge.
ExitStatus publish_shard(Session& session, Study study, Runner& runner) {
  const Options& options = session.options;
  if (!options.events_file.empty() || !options.series_file.empty() || !options.junit_file.empty() ||
      !options.html_file.empty()) {
    throw InputError("a shard writes no events, series, JUnit or HTML",
                     "give --junit to `merge`, and replay the worst run for the others");
  }
  runner.run(study.trials);
  if (options.command != "compare") runner.explain_failures(study.trials);
  if (runner.was_interrupted()) throw Interrupted();
  study.command = options.command;
  study.shard = present(options.shard);
  session.print(write_shard(study));
  return ExitStatus::kFine;
}

ExitStatus publish_run(Session& session, const Result& result, const std::optional<Story>& story) {
  session.warn_about(result);
  session.publish(session.wants_json() ? run_json(result)
                                       : run_page(result, story, session.style()));
  return status_of(result.passed, result.is_partial());
}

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
  trial.outcomes[job] = simulation.run();
  return teller ? std::optional(teller->story()) : std::nullopt;
}

ExitStatus run(Session& session) {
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

/// Loads every file, going on after one that is bad.
void load_suite(Session& session, Study& study, std::vector<Rejection>& rejected) {
  const bool only_checks = session.options.command == "check";
  const std::vector<std::string> cases = find_cases(session);
  for (const FoundFile& file : find_files(session, session.options.paths)) {
    for (const std::string& case_name : cases) {
      try {
        if (file.role != FileRole::kScenario && case_name.empty()) {
          session.loader.check_fragment(file.path);
          if (file.role == FileRole::kFragmentThatExpects && !only_checks) {
            session.tell(printable(fmt::format(
                             "note: {} lacks `cloud` or `groups`, so its expectations were not run",
                             file.path)) +
                         "\n");
          }
          study.checked.emplace_back(file.path, std::vector<Warning>());
          continue;
        }
        Trial trial = load_trial(session, {file.path, case_name});
        if (only_checks || (trial.subject.claims.empty() && !file.is_named && case_name.empty())) {
          study.checked.emplace_back(file.path, trial.subject.warnings);
        } else {
          study.trials.push_back(std::move(trial));
        }
      } catch (const InputError& error) {
        session.tell(error.what());
        rejected.push_back({file.path, error.what()});
      }
    }
  }
}

Suite suite_of(Session& session, const Study& study, std::vector<Rejection> rejected) {
  Suite suite{.checked = study.checked, .rejected = std::move(rejected)};
  for (const Trial& trial : study.trials) {
    suite.is_partial = suite.is_partial || trial.finished_runs() < trial.subject.runs;
    if (trial.finished_runs() == 0) continue;
    try {
      Result result = summarise(trial);
      session.warn_about(result);
      suite.results.push_back(std::move(result));
    } catch (const InputError& error) {
      session.tell(error.what());
      suite.rejected.push_back({trial.subject.file, error.what()});
    }
  }
  return suite;
}

ExitStatus publish_suite(Session& session, const Suite& suite, OutputFile* junit) {
  const std::string report =
      session.wants_json() ? suite_json(suite) : suite_page(suite, session.style());
  const std::string& junit_name = session.options.junit_file;
  std::error_code ignored;
  const bool keeps_old =
      suite.is_partial ||
      (!suite.rejected.empty() && std::filesystem::is_regular_file(junit_name, ignored));
  if (junit != nullptr && keeps_old) {
    session.tell(printable(fmt::format("note: {} is left as it was", junit_name)) + "\n");
    session.print(report);
  } else {
    if (junit != nullptr) junit->write(junit_xml(suite));
    session.publish(report);
  }
  return suite.rejected.empty() ? status_of(suite.passed(), suite.is_partial)
                                : ExitStatus::kBadInput;
}

ExitStatus test(Session& session) {
  Study study;
  std::vector<Rejection> rejected;
  load_suite(session, study, rejected);
  const bool expects = std::ranges::any_of(
      study.trials, [](const Trial& trial) { return !trial.subject.claims.empty(); });
  if (session.options.command == "test" && !expects && rejected.empty())
    session.tell("note: nothing here has an `expect` list, so little was tested\n");
  std::size_t jobs = 0;
  check_size(study.trials, jobs);
  Runner runner = session.make_runner();
  if (session.options.shard)
    return rejected.empty() ? publish_shard(session, std::move(study), runner)
                            : ExitStatus::kBadInput;

  OutputFile* junit = session.open(session.options.junit_file);
  OutputFile* html = session.open(session.options.html_file);
  runner.run(study.trials);
  runner.explain_failures(study.trials);
  Suite suite = suite_of(session, study, std::move(rejected));
  for (Result& result : suite.results) {
    if (!session.options.varies_assumptions || runner.was_interrupted()) break;
    const auto rebuild = [&](const Setting& setting) {
      return load_trial(session, {result.subject.file == "<stdin>" ? "-" : result.subject.file,
                                  result.subject.case_name,
                                  {setting},
                                  true});
    };
    result.sensitivity = vary_assumptions(result, rebuild, runner);
  }
  suite.is_partial = runner.was_interrupted();
  session.write_html(html, [&] { return suite_html(suite, study.trials, runner); });
  return publish_suite(session, suite, junit);
}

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
                          [](const Trial& trial) { return trial.subject.claims.empty(); })) {
    session.tell("note: there is no `expect` list, so every setting passes\n");
  }
  Runner runner = session.make_runner();
  OutputFile* html = session.open(session.options.html_file);
  const std::vector<Candidate> unrun = html != nullptr ? grid : std::vector<Candidate>();
  const Optimum optimum = optimize(std::move(grid), session.options.objective, runner);
  if (optimum.best && std::isnan(optimum.best->objective.mean)) {
    throw InputError(fmt::format("`{}` is unknown, so there is no least", optimum.objective),
                     "give every instance type a price, or use --minimize");
  }
  if (const std::optional<Standing>& shown = optimum.best ? optimum.best : optimum.nearest_miss) {
    for (const Result& result : shown->cases) session.warn_about(result);
  }
  session.write_html(html, [&] { return optimum_html(optimum, unrun, runner); });
  session.publish(session.wants_json() ? optimum_json(optimum)
                                       : optimum_page(optimum, session.style()));
  return status_of(optimum.best.has_value(), optimum.is_partial);
}

Study read_shards(std::span<const std::string> paths) {
  ShardMerger merger;
  const std::string* reading = paths.data();
  try {
    for (const std::string& path : paths) {
      reading = &path;
      merger.add(path, read_source(path).text);
    }
    return merger.finish();
  } catch (const ShardError& error) {
    throw InputError(error.what(), error.remedy);
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("cannot read {}: {}", *reading, error.what()), "check the path");
  }
}

ExitStatus merge(Session& session) {
  const Study study = read_shards(session.options.paths);
  if (study.command == "test")
    return publish_suite(session, suite_of(session, study, {}),
                         session.open(session.options.junit_file));
  if (!session.options.junit_file.empty())
    throw InputError("--junit goes with the shards of `test`", "remove it");
  if (study.command == "compare") return publish_comparison(session, study.trials);
  return publish_run(session, summarise(study.trials.at(0)), std::nullopt);
}

}  // namespace

ExitStatus execute(Session& session) {
  const std::string& command = session.options.command;
  if (command == "run") return run(session);
  if (command == "test" || command == "check") return test(session);
  if (command == "compare") return compare_variants(session);
  if (command == "optimize") return optimize_settings(session);
  if (command == "hunt") return hunt_faults(session);
  if (command == "explain") return explain_run(session);
  if (command == "import") return import_files(session);
  if (command == "drill") return drill_input(session);
  if (command == "merge") return merge(session);
  session.print(session.options.format == "markdown" ? field_reference() : json_schema());
  return ExitStatus::kFine;
}

}  // namespace fleetsim
