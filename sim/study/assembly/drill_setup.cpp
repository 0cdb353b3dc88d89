// The commands that start from Terraform, Pulumi or API files.

#include <fmt/core.h>

#include <algorithm>

#include "sim/api/providers.h"
#include "sim/base/text/text.h"
#include "sim/import/importer.h"
#include "sim/input/document/spelling.h"
#include "sim/input/loading/files.h"
#include "sim/report/drill_report.h"
#include "sim/report/html/html_reports.h"
#include "sim/study/assembly/trials.h"
#include "tools/cli/commands.h"

namespace fleetsim {
namespace {

/// Every drill keeps a scenario and its runs, and each run plays all groups.
constexpr double kDrillWorkMax = 50'000;

std::vector<std::string> accepted_findings(const Options& options) {
  std::vector<std::string> ids;
  Names faults = names_in(names(DrillFault{}));
  faults.emplace_back("*");
  for (const std::string& list : options.accepted) {
    for (const std::string_view id : split(list, ',')) {
      const std::size_t colon = id.rfind(':');
      const std::string_view fault = trim(id.substr(colon + 1));
      if (colon == std::string_view::npos || std::ranges::count(faults, fault) == 0) {
        throw InputError(
            fmt::format("--accept cannot be `{}`", id),
            "write GROUP:DRILL, as in web:zone-loss; for the drill, " + suggest(fault, faults));
      }
      ids.emplace_back(trim(id));
    }
  }
  return ids;
}

void check_drilled_groups(const DrillSetup& request) {
  const auto& groups = request.after.scenario->groups;
  for (const std::string& name : request.groups) {
    if (std::ranges::count(groups, name, &GroupSpec::name) == 0) {
      throw InputError(fmt::format("--group: there is no group `{}`", name),
                       suggest(name, names_of(groups)));
    }
  }
  const auto drilled =
      static_cast<double>(request.groups.empty() ? groups.size() : request.groups.size());
  if (drilled * std::max<double>(static_cast<double>(groups.size()), request.after.subject.runs) >
      kDrillWorkMax) {
    throw InputError(
        fmt::format("drilling {} of {} groups, {} each, would not fit in memory", drilled,
                    groups.size(), count_of(request.after.subject.runs, "run")),
        "pick some with --group NAME, or take fewer runs");
  }
}

std::shared_ptr<const ScenarioSpec> load_if_valid(Session& session, const LoadRequest& request) {
  try {
    return session.loader.load(request).scenario;
  } catch (const InputError&) {
    return nullptr;
  }
}

/// A `--set` may name something that only the plan brings, such as its refresh.
std::shared_ptr<const ScenarioSpec> load_before_plan(Session& session, LoadRequest request) {
  request.is_before_plan = true;
  if (auto scenario = load_if_valid(session, request)) return scenario;
  for (const std::string& setting : std::exchange(request.settings, {})) {
    request.settings.push_back(setting);
    if (load_if_valid(session, request)) continue;
    request.settings.pop_back();
    session.tell(printable(fmt::format("note: --set {} applies only after the plan",
                                       mask_secrets(setting))) +
                 "\n");
  }
  return session.loader.load(request).scenario;
}

DrillSetup load_drill(Session& session) {
  const Options& options = session.options;
  DrillSetup request{.groups = options.drilled_groups,
                     .fail_on = present(from_name<FailOn>(options.fail_on)),
                     .tolerance = options.tolerance_percent / 100,
                     .accepted = accepted_findings(options)};
  request.after = load_trial(session, {.file = options.paths[0], .is_quiet = true});
  check_drilled_groups(request);

  const LoadRequest layers = request_for(options, {options.paths[0]});
  if (const Import* import = session.loader.import_under(layers.files)) {
    request.changes = import->changes;
    if (import->before) {
      Trial& before = request.before.emplace(load_before_plan(session, layers));
      before.subject.seed = request.after.subject.seed;
      before.subject.runs = request.after.subject.runs;
    }
  }
  request.load_with = [&session, layers](const std::vector<std::string>& settings,
                                         bool is_before_plan) {
    LoadRequest fixed = layers;
    fixed.is_before_plan = is_before_plan;
    fixed.settings.insert(fixed.settings.end(), settings.begin(), settings.end());
    return load_if_valid(session, fixed);
  };
  return request;
}

void warn_about_drill(Session& session, const Drill& drill) {
  std::vector<Diagnostic> warnings;
  for (const Warning& warning : drill.subject.warnings) {
    if (drill.subject.allows(warning.code)) continue;
    warnings.push_back(
        {.warning_code = warning.code,
         .message = (warning.path.empty() ? "" : warning.path + ": ") + warning.message});
  }
  session.warn(std::move(warnings));
  for (const std::string& id : drill.needlessly_accepted)
    session.tell(printable(fmt::format("note: --accept {} matches no finding", id)) + "\n");
}

}  // namespace

ExitStatus import_files(Session& session) {
  const Options& options = session.options;
  Files files;
  std::vector<const SourceText*> sources;
  for (const std::string& path : options.paths) {
    const SourceText* source = &files.open(path);
    if (std::ranges::count(sources, source) == 0) sources.push_back(source);
  }
  Import import = InfrastructureImporter(providers(), options.importing, !session.wants_json())
                      .translate(sources);
  session.warn(std::move(import.after.warnings));
  const std::string& text = import.after.source.text;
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

ExitStatus drill_input(Session& session) {
  const DrillSetup request = load_drill(session);
  OutputFile* html = session.open(session.options.html_file);
  const Runner runner = session.make_runner();
  const Drill drill = run_drill(request, runner);
  warn_about_drill(session, drill);
  session.write_html(html, [&] { return drill_html(drill, runner); });
  session.publish(session.wants_json() ? drill_json(drill) : drill_page(drill, session.style()));
  const bool fails = !drill.passed && request.fail_on != FailOn::kNothing;
  return fails ? ExitStatus::kFailed : ExitStatus::kFine;
}

}  // namespace fleetsim
