#include "sim/api/explore/answers.h"

#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "sim/api/commands/optimize.h"
#include "sim/api/commands/run.h"
#include "sim/api/explore/controls.h"
#include "sim/api/explore/exports.h"
#include "sim/api/explore/timeline_edits.h"
#include "sim/api/reports.h"
#include "sim/base/text/text.h"
#include "sim/input/document/json_text.h"
#include "sim/input/loading/settings.h"
#include "sim/report/html/live_page.h"
#include "sim/report/wording/phrases.h"
#include "sim/report/wording/variants.h"
#include "sim/study/assembly/trials.h"

namespace fleetsim::api {

using input::InputError;
using input::Node;

namespace {

/// Enough for a rough interval, and few enough to keep up with a slider.
constexpr int kQuickRuns = 10;
/// The server keeps the outcomes of several states, which bounds this by memory.
constexpr std::size_t kPageRunsMax = 10'000;

void require_within_page_limit(int runs) {
  if (index_of(runs) > kPageRunsMax) {
    throw InputError("the page is " + over_limit(kPageRunsMax, "runs"),
                     "give --runs, or lower `runs`; `fleetsim run` takes more");
  }
}

std::string json_object(std::initializer_list<std::pair<std::string_view, Node>> members) {
  return input::to_json(input::object_of(members));
}

}  // namespace

Answers::Answers(study::StudyContext& context, Evaluations& evaluations, const Setup& setup,
                 const Question& question)
    : context_(context),
      evaluations_(evaluations),
      setup_(setup),
      question_(question),
      inputs_(inputs_with(question.settings)),
      merged_(context.loader().merge(study::request_for(inputs_, {study::only_file(inputs_)}))),
      document_(checked_document(merged_)) {}

study::StudyInputs Answers::inputs_with(const std::vector<std::string>& settings) const {
  study::StudyInputs inputs = setup_.inputs;
  for (const std::string& setting : settings) {
    // Files are merged before settings apply, so this one would name a file that is never read.
    if (input::value_set_for("extends", {.name = "--set", .text = setting})) {
      throw InputError("the page cannot set `extends`",
                       "name the file in the scenario, or with --with on the command line");
    }
    inputs.settings.push_back(setting);
  }
  return inputs;
}

int Answers::runs_wanted() const {
  return inputs_.runs.value_or(document_.maybe<int>("runs").value_or(1));
}

std::shared_ptr<const Evaluation> Answers::evaluate() {
  study::StudyInputs inputs = inputs_;
  inputs.runs = question_.is_quick ? std::min(kQuickRuns, runs_wanted()) : runs_wanted();
  require_within_page_limit(*inputs.runs);
  return evaluations_.of(context_, inputs, setup_.version);
}

std::string Answers::picture() {
  const std::shared_ptr<const Evaluation> now = evaluate();
  const study::Subject& subject = now->result.subject;
  const ScenarioSpec& spec = *now->trial.scenario;
  Node page = input::object_of(
      {{"controls", featured_controls(document_, merged_.provider->format(), question_.shown)},
       {"entries", movable_entries(spec, document_)},
       {"additions", possible_additions(spec)},
       {"zones", list_of_texts(spec.cloud.zones)},
       {"runs", Node::of(static_cast<double>(subject.runs))},
       {"runsWanted", Node::of(static_cast<double>(runs_wanted()))},
       {"notes", list_of_texts(context_.loader().notes())},
       {"pipe", Node::of(setup_.pipe)},
       {"command", Node::of(setup_.pipe + run_command(subject, inputs_, context_.is_strict()))},
       {"version", Node::of(static_cast<double>(setup_.version))}});

  std::shared_ptr<const Evaluation> pinned;
  if (question_.baseline) {
    // Differences are taken run by run, so both sides must meet the same random draws.
    try {
      study::StudyInputs inputs = inputs_with(*question_.baseline);
      inputs.seed = subject.seed;
      inputs.runs = subject.runs;
      pinned = evaluations_.of(context_, inputs, setup_.version);
    } catch (const InputError& error) {
      page.put("baselineError", Node::of(error.what()));
    }
  }
  const std::string shown =
      pinned ? report::live_report_json(study::compare(std::array{pinned->trial, now->trial})[1],
                                        now->charts, pinned->result, pinned->charts)
             : report::live_report_json(now->result, now->charts);
  return fmt::format(R"({{"report":{},"page":{}}})", shown, input::to_json(page));
}

std::string Answers::fields() {
  return json_object(
      {{"controls", search_controls(document_, merged_.provider->format(), question_.words)}});
}

std::string Answers::why() {
  const std::shared_ptr<const Evaluation> now = evaluate();
  const ScenarioSpec& spec = *now->trial.scenario;
  return report::live_accounts_json(run::explain_moment(
      {spec, now->trial.id_of(now->result.worst_job), context_.runner_options().run},
      std::min(question_.at, spec.duration)));
}

std::string Answers::cheapest() {
  if (document_.items("expect").empty()) {
    throw InputError("there is no `expect` list, so every value passes",
                     "add one to the scenario, or in a file that --with names");
  }
  require_within_page_limit(runs_wanted());
  OptimizeRequest request{.inputs = inputs_};
  request.inputs.variations = {question_.path + "=" + report::join(question_.values, ",")};
  if (input::parse_variation(request.inputs.variations[0]).values.size() > kSearchValuesMax)
    throw InputError("the search is " + over_limit(kSearchValuesMax, "values"), "give fewer");
  const study::Optimum optimum = optimize_settings(context_, request);
  if (optimum.is_partial || !optimum.answer()) throw run::Interrupted();

  const study::Standing& answer = *optimum.answer();
  const study::Result& result = answer.representative_case();
  return json_object(
      {{"passes", Node::flag(optimum.best.has_value())},
       {"value", Node::of(answer.settings().at(0).value)},
       {"detail", Node::of(optimum.best ? report::describe_cost(answer.cost.mean, result.subject)
                                        : report::weakest_expectation(result))}});
}

std::string Answers::worst() {
  require_within_page_limit(runs_wanted());
  RunRequest request{.inputs = inputs_};
  request.inputs.settings.push_back(question_.path + ".at=worst");
  const RunResponse response = run_scenario(context_, request);
  if (response.is_interrupted) throw run::Interrupted();
  const std::vector<study::WorstTime>& times = response.result.subject.worst_times;
  const auto found = std::ranges::find(times, question_.path, &study::WorstTime::path);
  if (found == times.end() && times.size() != 1)
    throw InputError(fmt::format("`{}` has no worst time", question_.path),
                     "name a timeline entry");
  const study::WorstTime& time = found != times.end() ? *found : times[0];
  return json_object({{"at", Node::of(duration_literal(time.at))},
                      {"runs", Node::of(static_cast<double>(time.runs))}});
}

std::string Answers::download(const std::string& suffix, const std::string& text) const {
  const std::string stem = std::filesystem::path(study::only_file(inputs_)).stem().string();
  const bool is_named = !is_any_of(stem, "", "-", ".", "..");
  return json_object({{"name", Node::of((is_named ? stem : "scenario") + "-explored" + suffix)},
                      {"text", Node::of(text)}});
}

std::string Answers::scenario() {
  const study::Trial trial = study::load_only_trial(context_, inputs_);
  return download(".json", standalone_scenario(merged_, inputs_, trial.subject.name));
}

std::string Answers::static_report() {
  const std::shared_ptr<const Evaluation> now = evaluate();
  return download(".html",
                  run_html(now->trial, now->result, study::Runner(context_.runner_options())));
}

}  // namespace fleetsim::api
