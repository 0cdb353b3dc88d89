#include "tools/cli/commands.h"

#include <filesystem>

#include "sim/api/commands/compare.h"
#include "sim/api/commands/drill.h"
#include "sim/api/commands/explain.h"
#include "sim/api/commands/hunt.h"
#include "sim/api/commands/import.h"
#include "sim/api/commands/optimize.h"
#include "sim/api/commands/run.h"
#include "sim/api/commands/shards.h"
#include "sim/api/commands/test.h"
#include "sim/api/html_reports.h"
#include "sim/api/providers.h"
#include "sim/input/document/spelling.h"
#include "sim/input/schema/schema.h"
#include "sim/report/drill_report.h"
#include "sim/report/hunt_report.h"
#include "sim/report/reports.h"

namespace fleetsim {
namespace {

ExitStatus status_of(bool passed, bool is_partial) {
  if (is_partial) return ExitStatus::kInterrupted;
  return passed ? ExitStatus::kFine : ExitStatus::kFailed;
}

std::string run_report(const Session& session, const Result& result,
                       const std::optional<Story>& story) {
  return session.wants_json() ? run_json(result) : run_page(result, story, session.style());
}

ExitStatus publish_suite(Session& session, const Suite& suite) {
  const std::string report =
      session.wants_json() ? suite_json(suite) : suite_page(suite, session.style());
  const std::string& junit_name = session.options.junit_file;
  OutputFile* junit = session.outputs().junit;
  std::error_code ignored;
  const bool keeps_old =
      suite.is_partial ||
      (!suite.rejected.empty() && std::filesystem::is_regular_file(junit_name, ignored));
  if (junit != nullptr && keeps_old) {
    session.on_note(junit_name + " is left as it was");
    session.print(report);
  } else {
    if (junit != nullptr) junit->write(junit_xml(suite));
    session.publish(report);
  }
  return suite.rejected.empty() ? status_of(suite.passed(), suite.is_partial)
                                : ExitStatus::kBadInput;
}

ExitStatus publish_comparison(Session& session, std::span<const Result> results) {
  session.publish(session.wants_json() ? comparison_json(results)
                                       : comparison_page(results, session.style()));
  return status_of(true, std::ranges::any_of(results, &Result::is_partial));
}

ExitStatus execute_run(Session& session) {
  const Options& options = session.options;
  RunRequest request{.inputs = options.inputs, .wants_story = !session.wants_json()};
  if (!options.events_file.empty())
    request.events = [&](std::string_view line) { session.outputs().events->write(line); };
  if (!options.series_file.empty())
    request.series = [&](std::string_view line) { session.outputs().series->write(line); };
  const RunResponse run = run_scenario(session.context(), request);
  if (run.is_interrupted) {
    session.print(run_report(session, run.result, run.story));
    return ExitStatus::kInterrupted;
  }
  session.write_html([&](const Runner& runner) { return run_html(run.trial, run.result, runner); });
  session.publish(run_report(session, run.result, run.story));
  return status_of(run.result.passed, false);
}

ExitStatus execute_test(Session& session) {
  const Options& options = session.options;
  const TestResponse test =
      test_scenarios(session.context(), {.inputs = options.inputs,
                                         .only_checks = options.command == "check",
                                         .varies_assumptions = options.varies_assumptions});
  session.write_html(
      [&](const Runner& runner) { return suite_html(test.suite, test.trials, runner); });
  return publish_suite(session, test.suite);
}

ExitStatus execute_compare(Session& session) {
  const CompareResponse comparison = compare_variants(session.context(), session.options.inputs);
  session.write_html([&](const Runner& runner) {
    return comparison_html(comparison.results, comparison.trials, runner);
  });
  return publish_comparison(session, comparison.results);
}

ExitStatus execute_optimize(Session& session) {
  const Optimum optimum =
      optimize_settings(session.context(), {session.options.inputs, session.options.objective});
  session.write_html([&](const Runner& runner) { return optimum_html(optimum, runner); });
  session.publish(session.wants_json() ? optimum_json(optimum)
                                       : optimum_page(optimum, session.style()));
  return status_of(optimum.best.has_value(), optimum.is_partial);
}

ExitStatus execute_hunt(Session& session) {
  const Options& options = session.options;
  const HuntResponse found = hunt_faults(session.context(), {.inputs = options.inputs,
                                                             .budget = options.hunt,
                                                             .rest = options.rest,
                                                             .expectation = options.expectation,
                                                             .regression_file = options.out_file});
  if (found.regression.empty()) {
    session.discard(session.outputs().regression);
  } else {
    session.outputs().regression->write(found.regression);
  }
  session.write_html(
      [&](const Runner& runner) { return hunt_html(found.hunt, found.trial, runner); });
  session.publish(session.wants_json() ? hunt_json(found.hunt)
                                       : hunt_page(found.hunt, options.out_file, session.style()));
  return status_of(found.hunt.passed(), found.hunt.is_partial);
}

ExitStatus execute_explain(Session& session) {
  const Options& options = session.options;
  const Explanation explanation =
      explain_run(session.context(), {.inputs = options.inputs,
                                      .instance = options.instance,
                                      .moment = options.moment,
                                      .expectation = options.expectation});
  session.publish(session.wants_json() ? explanation_json(explanation)
                                       : explanation_page(explanation, session.style()));
  return ExitStatus::kFine;
}

ExitStatus execute_import(Session& session) {
  const Options& options = session.options;
  const std::string text =
      import_files(session.context(), {.paths = options.inputs.paths,
                                       .options = options.importing,
                                       .with_comments = !session.wants_json()});
  if (session.style() != Style::kMarkdown) {
    session.print(text);
    return ExitStatus::kFine;
  }
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  Page page(Style::kMarkdown);
  page.verbatim({lines.begin(), lines.end()});
  session.print(page.finish());
  return ExitStatus::kFine;
}

ExitStatus execute_drill(Session& session) {
  const Options& options = session.options;
  DrillRequest request{options.inputs, options.drill};
  request.options.fail_on = present(from_name<FailOn>(options.fail_on));
  const Drill drill = drill_input(session.context(), request);
  session.write_html([&](const Runner& runner) { return drill_html(drill, runner); });
  session.publish(session.wants_json() ? drill_json(drill) : drill_page(drill, session.style()));
  return status_of(drill.passed || request.options.fail_on == FailOn::kNothing, false);
}

ExitStatus execute_shard(Session& session, Shard shard) {
  const Options& options = session.options;
  std::optional<std::string> text;
  if (options.command == "run") {
    text = run_shard(session.context(), options.inputs, shard);
  } else if (options.command == "test") {
    text = test_shard(session.context(), options.inputs, shard);
  } else {
    text = compare_shard(session.context(), options.inputs, shard);
  }
  if (!text) return ExitStatus::kBadInput;
  session.print(*text);
  return ExitStatus::kFine;
}

ExitStatus execute_merge(Session& session) {
  const MergedStudy merged = merge_shards(session.context(), session.options.inputs.paths);
  if (const auto* suite = std::get_if<Suite>(&merged)) {
    session.open_outputs();
    return publish_suite(session, *suite);
  }
  if (!session.options.junit_file.empty())
    throw InputError("--junit goes with the shards of `test`", "remove it");
  if (const auto* results = std::get_if<std::vector<Result>>(&merged))
    return publish_comparison(session, *results);
  const auto& result = std::get<Result>(merged);
  session.publish(run_report(session, result, std::nullopt));
  return status_of(result.passed, false);
}

}  // namespace

ExitStatus execute(Session& session) {
  const std::string& command = session.options.command;
  if (const std::optional<Shard> shard = session.options.shard)
    return execute_shard(session, *shard);
  if (command == "run") return execute_run(session);
  if (command == "test" || command == "check") return execute_test(session);
  if (command == "compare") return execute_compare(session);
  if (command == "optimize") return execute_optimize(session);
  if (command == "hunt") return execute_hunt(session);
  if (command == "explain") return execute_explain(session);
  if (command == "import") return execute_import(session);
  if (command == "drill") return execute_drill(session);
  if (command == "merge") return execute_merge(session);
  const Provider& provider = *providers().front();
  session.print(session.options.format == "markdown" ? field_reference(provider) : json_schema(provider));
  return ExitStatus::kFine;
}

}  // namespace fleetsim
