#include "sim/api/commands/explain.h"

#include <fmt/core.h>

#include "sim/input/document/literals.h"
#include "sim/report/wording/phrases.h"
#include "sim/study/assembly/trials.h"

namespace fleetsim {
namespace {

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

Explanation explain_run(StudyContext& context, const ExplainRequest& request) {
  Trial trial = load_only_trial(context, request.inputs);
  const ScenarioSpec& scenario = *trial.scenario;
  std::optional<std::size_t> expectation;
  if (request.expectation) expectation = find_expectation(trial.subject, *request.expectation);
  std::optional<Time> moment;
  if (request.moment) moment = find_moment(scenario, *request.moment);

  context.announce_ready();
  Runner runner(context.runner_options());
  runner.run({&trial, 1});
  if (runner.was_interrupted()) throw Interrupted();
  const Result result = summarise(trial);
  context.warn_about_runs(result);

  Explanation explanation{
      .subject = trial.subject, .run = result.worst_run, .warnings = result.warnings};
  const Replay worst{scenario, trial.id_of(result.worst_job), runner.run_options()};
  if (moment) {
    explanation.accounts = explain_moment(worst, *moment);
  } else if (request.instance) {
    explanation.accounts = explain_instance(worst, *request.instance);
    if (explanation.accounts.empty()) {
      throw InputError(
          fmt::format("--instance: {} has no instance `{}`", run_label(result.worst_run),
                      *request.instance),
          fmt::format("names are like `{}`; `fleetsim run` lists them all under --events",
                      scenario.groups.begin()->instance_name(InstanceName{1})));
    }
  } else {
    explain_expectations(trial, result, expectation, runner.run_options(), explanation);
  }
  return explanation;
}

}  // namespace fleetsim
