// `explain` and `hunt`.

#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"
#include "sim/report/html/html_reports.h"
#include "sim/report/hunt_report.h"
#include "sim/report/wording/phrases.h"
#include "sim/study/assembly/regression.h"
#include "sim/study/assembly/trials.h"
#include "tools/cli/commands.h"

namespace fleetsim {
namespace {

/// By name, by text, or by position from 1.
std::size_t find_expectation(const Subject& subject, const std::string& wanted) {
  Names known;
  for (std::size_t index = 0; index < subject.expectations.size(); ++index) {
    const ExpectationInfo& expectation = subject.expectations[index];
    known.push_back(expectation.name_or_text());
    if (known.back() == wanted || expectation.text == wanted) return index;
  }
  for (std::size_t index = 0; index < known.size(); ++index) {
    if (std::to_string(index + 1) == wanted) return index;
  }
  throw InputError(fmt::format("--expect: there is no expectation `{}`", wanted),
                   known.empty() ? "add an `expect` list to the scenario"
                                 : "give its name or its number from 1; " + suggest(wanted, known));
}

Time find_moment(const ScenarioSpec& scenario, const std::string& text) {
  std::optional<Time> time = parse_duration(text);
  if (const std::optional<Timestamp> date = time ? std::nullopt : parse_timestamp(text))
    time = *date - scenario.start;
  if (!time || *time < Time{} || *time > scenario.duration) {
    throw InputError(fmt::format("--at cannot be `{}`", text),
                     fmt::format("give a time from 0s to {}, or a timestamp within the run",
                                 format_duration(scenario.duration)));
  }
  return *time;
}

std::string run_label(const RunName& run) {
  return fmt::format("run {}{}", run.run, run.zone.empty() ? "" : ", zone " + run.zone);
}

/// Explains the chosen expectation, or else all that failed, each in its own worst run.
void explain_expectations(const Trial& trial, const Result& result,
                          std::optional<std::size_t> chosen, const RunOptions& options,
                          Explanation& explanation) {
  for (std::size_t expectation = 0; expectation < result.expectations.size(); ++expectation) {
    const ExpectationResult& judged = result.expectations[expectation];
    if (chosen ? expectation != *chosen : judged.passed) continue;
    const std::size_t job =
        worst_failure(trial, expectation, trial.outcomes.size()).value_or(result.worst_job);
    std::vector<Account> accounts =
        explain_verdict({*trial.scenario, trial.id_of(job), options}, expectation, judged.verdict);
    if (explanation.accounts.empty()) explanation.run = judged.run;
    if (run_label(judged.run) != run_label(explanation.run))
      accounts[0].question += fmt::format(" (in {})", run_label(judged.run));
    accounts[0].reasons.insert(accounts[0].reasons.begin(),
                               {judged.verdict.at, verdict_line(result, expectation)});
    explanation.accounts.insert(explanation.accounts.end(), accounts.begin(), accounts.end());
  }
  for (const auto& [refusal, run] : result.refusals) {
    if (chosen || !refusal.fails_run) continue;
    explanation.accounts.push_back(
        {fmt::format("Why was `{}` refused in {}?", refusal.verb, run_label(run)),
         {{refusal.at, describe(refusal), {refusal.path}}}});
  }
  if (explanation.accounts.empty())
    explanation.remark =
        "No expectation fails. Ask about something else with --at TIME, --instance NAME or "
        "--expect NAME.";
}

}  // namespace

ExitStatus explain_run(Session& session) {
  const Options& options = session.options;
  Trial trial = load_only_trial(session);
  const ScenarioSpec& scenario = *trial.scenario;
  std::optional<std::size_t> expectation;
  if (options.expectation) expectation = find_expectation(trial.subject, *options.expectation);
  std::optional<Time> moment;
  if (options.moment) moment = find_moment(scenario, *options.moment);

  Runner runner = session.make_runner();
  runner.run({&trial, 1});
  if (runner.was_interrupted()) throw Interrupted();
  const Result result = summarise(trial);
  session.warn_about(result);

  Explanation explanation{
      .subject = trial.subject, .run = result.worst_run, .warnings = result.warnings};
  const Replay worst{scenario, trial.id_of(result.worst_job), runner.run_options()};
  if (moment) {
    explanation.accounts = explain_moment(worst, *moment);
  } else if (options.instance) {
    explanation.accounts = explain_instance(worst, *options.instance);
    if (explanation.accounts.empty()) {
      throw InputError(
          fmt::format("--instance: {} has no instance `{}`", run_label(result.worst_run),
                      *options.instance),
          fmt::format("names are like `{}`; `fleetsim run` lists them all under --events",
                      scenario.groups.begin()->instance_name(InstanceName{1})));
    }
  } else {
    explain_expectations(trial, result, expectation, runner.run_options(), explanation);
  }
  session.publish(session.wants_json() ? explanation_json(explanation)
                                       : explanation_page(explanation, session.style()));
  return ExitStatus::kFine;
}

ExitStatus hunt_faults(Session& session) {
  const Options& options = session.options;
  Trial trial = load_only_trial(session);
  if (trial.subject.expectations.empty())
    throw InputError("there is nothing to break",
                     "add an `expect` list, or lay one on with --with");
  HuntBudget budget = options.hunt;
  budget.rest = options.rest.value_or(std::min(budget.rest, trial.subject.duration / 4));
  if (options.expectation)
    budget.expectation = find_expectation(trial.subject, *options.expectation);
  const std::string base = options.out_file.empty() ? "" : regression_base(session, trial);
  OutputFile* out = session.open(options.out_file);
  OutputFile* html = session.open(options.html_file);

  Runner runner = session.make_runner();
  const Hunt found = hunt(trial, budget, runner);
  session.warn_about(found.baseline);
  if (found.passed() && found.runs == 0 && !found.is_partial) {
    throw InputError("no fault that the limits allow can touch this scenario",
                     "allow more with --kinds or --zones");
  }
  if (out != nullptr && found.weakness) out->write(regression_scenario(*found.weakness, base));
  if (!found.weakness) session.discard(out);
  session.write_html(html, [&] { return hunt_html(found, trial, runner); });
  session.publish(session.wants_json() ? hunt_json(found)
                                       : hunt_page(found, options.out_file, session.style()));
  return status_of(found.passed(), found.is_partial);
}

}  // namespace fleetsim
