#include "tools/cli/commands.h"

#include <filesystem>

#include "sim/api/commands/compare.h"
#include "sim/api/commands/drill.h"
#include "sim/api/commands/explain.h"
#include "sim/api/commands/hunt.h"
#include "sim/api/commands/import.h"
#include "sim/api/commands/init.h"
#include "sim/api/commands/optimize.h"
#include "sim/api/commands/run.h"
#include "sim/api/commands/shards.h"
#include "sim/api/commands/test.h"
#include "sim/api/providers.h"
#include "sim/api/reports.h"
#include "sim/input/document/spelling.h"
#include "sim/input/schema/schema.h"
#include "sim/report/csv.h"
#include "sim/report/explain_report.h"
#include "sim/report/reports.h"

namespace fleetsim::cli {

namespace {

ExitStatus status_of(bool passed, bool is_partial) {
  if (is_partial) return ExitStatus::kInterrupted;
  return passed ? ExitStatus::kFine : ExitStatus::kFailed;
}

std::string report_in_format(const Session& session, const api::Reports& reports) {
  if (session.options.format == "csv") return report::csv_of(reports.rows());
  return session.wants_json() ? reports.json() : reports.page(session.style());
}

void publish(Session& session, const api::Reports& reports) {
  session.write_html(reports.html);
  session.publish(report_in_format(session, reports));
}

ExitStatus publish_run(Session& session, const api::RunResponse& run) {
  if (run.is_interrupted) {
    session.print(report_in_format(session, api::reports_of(run)));
  } else {
    publish(session, api::reports_of(run));
  }
  return status_of(run.result.passed, run.is_interrupted);
}

ExitStatus publish_suite(Session& session, const api::TestResponse& test) {
  const study::Suite& suite = test.suite;
  const api::Reports reports = api::reports_of(test);
  session.write_html(reports.html);
  const std::string report = report_in_format(session, reports);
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
    if (junit != nullptr) junit->write(report::junit_xml(suite));
    session.publish(report);
  }
  return suite.rejected.empty() ? status_of(suite.passed(), suite.is_partial)
                                : ExitStatus::kBadInput;
}

ExitStatus publish_comparison(Session& session, const api::CompareResponse& comparison) {
  publish(session, api::reports_of(comparison));
  return status_of(true, std::ranges::any_of(comparison.results, &study::Result::is_partial));
}

ExitStatus execute_init(Session& session) {
  const Options& options = session.options;
  const std::string name = options.template_name.value_or(std::string(api::kDefaultTemplate));
  session.print(options.lists_templates ? api::template_list(options.provider)
                                        : api::template_text(name, options.provider));
  return ExitStatus::kFine;
}

ExitStatus execute_run(Session& session) {
  const Options& options = session.options;
  api::RunRequest request{.inputs = options.inputs,
                          .wants_story = !is_any_of(options.format, "json", "csv")};
  request.wants_only_text = request.wants_story && options.html_file.empty();
  if (!options.events_file.empty())
    request.events = [&](std::string_view line) { return session.outputs().events->write(line); };
  if (!options.series_file.empty())
    request.series = [&](std::string_view line) { return session.outputs().series->write(line); };
  return publish_run(session, api::run_scenario(session.context(), request));
}

ExitStatus execute_test(Session& session) {
  const Options& options = session.options;
  return publish_suite(
      session,
      api::test_scenarios(session.context(), {.inputs = options.inputs,
                                              .only_checks = options.command == "check",
                                              .varies_assumptions = options.varies_assumptions}));
}

ExitStatus execute_optimize(Session& session) {
  const Options& options = session.options;
  const api::OptimizeRequest request{.inputs = options.inputs,
                                     .objective = options.objective,
                                     .maximises = options.maximises,
                                     .budget = options.search_budget};
  const study::Optimum optimum = api::optimize_settings(session.context(), request);
  publish(session, api::reports_of(optimum, session.context().loader(), request.inputs));
  return status_of(optimum.best.has_value(), optimum.is_partial);
}

ExitStatus execute_hunt(Session& session) {
  const Options& options = session.options;
  const api::HuntResponse found =
      api::hunt_faults(session.context(), {.inputs = options.inputs,
                                           .budget = options.hunt,
                                           .rest = options.rest,
                                           .expectation = options.expectation,
                                           .regression_file = options.out_file});
  if (found.regression.empty()) {
    session.discard(session.outputs().regression);
  } else {
    session.outputs().regression->write(found.regression);
  }
  publish(session, api::reports_of(found.hunt, found.trial, options.out_file));
  return status_of(found.hunt.passed(), found.hunt.is_partial);
}

ExitStatus execute_explain(Session& session) {
  const Options& options = session.options;
  const report::Explanation explanation =
      api::explain_run(session.context(), {.inputs = options.inputs,
                                           .instance = options.instance,
                                           .moment = options.moment,
                                           .expectation = options.expectation});
  session.publish(session.wants_json() ? report::explanation_json(explanation)
                                       : report::explanation_page(explanation, session.style()));
  return ExitStatus::kFine;
}

ExitStatus execute_import(Session& session) {
  const Options& options = session.options;
  const std::string text =
      api::import_files(session.context(), {.paths = options.inputs.paths,
                                            .options = options.importing,
                                            .with_comments = !session.wants_json()});
  session.reject_idle_terraform_flags();
  if (session.style() != report::Style::kMarkdown) {
    session.print(text);
    return ExitStatus::kFine;
  }
  const std::vector<std::string_view> lines = input::split(input::trim(text), '\n');
  report::Page page(report::Style::kMarkdown);
  page.verbatim({lines.begin(), lines.end()});
  session.print(page.finish());
  return ExitStatus::kFine;
}

ExitStatus execute_drill(Session& session) {
  const Options& options = session.options;
  const study::Drill drill = api::drill_input(session.context(), {options.inputs, options.drill});
  publish(session, api::reports_of(drill));
  return status_of(drill.passed || options.drill.fail_on == study::FailOn::kNothing, false);
}

ExitStatus execute_shard(Session& session, study::Shard shard) {
  const Options& options = session.options;
  std::optional<std::string> text;
  if (options.command == "run") {
    text = api::run_shard(session.context(), options.inputs, shard);
  } else if (options.command == "test") {
    text = api::test_shard(session.context(), options.inputs, shard);
  } else {
    text = api::compare_shard(session.context(), options.inputs, shard);
  }
  if (!text) return ExitStatus::kBadInput;
  session.print(*text);
  return ExitStatus::kFine;
}

ExitStatus execute_merge(Session& session) {
  const api::MergedStudy merged =
      api::merge_shards(session.context(), session.options.inputs.paths);
  if (const auto* test = std::get_if<api::TestResponse>(&merged)) {
    session.open_outputs();
    return publish_suite(session, *test);
  }
  if (!session.options.junit_file.empty())
    throw input::InputError("--junit goes with the shards of `test`", "remove it");
  if (const auto* comparison = std::get_if<api::CompareResponse>(&merged))
    return publish_comparison(session, *comparison);
  return publish_run(session, std::get<api::RunResponse>(merged));
}

}  // namespace

ExitStatus execute(Session& session) {
  const std::string& command = session.options.command;
  if (const std::optional<study::Shard> shard = session.options.shard)
    return execute_shard(session, *shard);
  if (command == "init") return execute_init(session);
  if (command == "run") return execute_run(session);
  if (command == "test" || command == "check") return execute_test(session);
  if (command == "compare")
    return publish_comparison(session,
                              api::compare_variants(session.context(), session.options.inputs));
  if (command == "optimize") return execute_optimize(session);
  if (command == "hunt") return execute_hunt(session);
  if (command == "explain") return execute_explain(session);
  if (command == "import") return execute_import(session);
  if (command == "drill") return execute_drill(session);
  if (command == "merge") return execute_merge(session);
  const Provider& provider =
      session.options.provider != nullptr ? *session.options.provider : *api::providers().front();
  session.print(session.options.format == "markdown" ? input::field_reference(provider)
                                                     : input::json_schema(provider));
  return ExitStatus::kFine;
}

}  // namespace fleetsim::cli
