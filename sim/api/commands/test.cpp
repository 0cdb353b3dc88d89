#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/report/html/html_reports.h"
#include "sim/report/reports.h"
#include "sim/study/assembly/trials.h"
#include "sim/study/runner/sensitivity.h"
#include "tools/cli/commands.h"

namespace fleetsim {
namespace {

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
        if (only_checks ||
            (trial.subject.expectations.empty() && !file.is_named && case_name.empty())) {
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

}  // namespace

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

ExitStatus test_scenarios(Session& session) {
  Study study;
  std::vector<Rejection> rejected;
  load_suite(session, study, rejected);
  const bool expects = std::ranges::any_of(
      study.trials, [](const Trial& trial) { return !trial.subject.expectations.empty(); });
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

}  // namespace fleetsim
