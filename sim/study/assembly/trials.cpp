#include "sim/study/assembly/trials.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "sim/base/limits.h"
#include "sim/base/text/text.h"
#include "sim/input/document/spelling.h"
#include "sim/input/loading/settings.h"
#include "sim/report/wording/phrases.h"

namespace fleetsim {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> json_files_under(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const std::string extension = fold(entry->path().extension().string());
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((extension == fold(".json") || extension == fold(".jsonc")) &&
               !entry->is_directory(ignored)) {
      files.push_back(entry->path().lexically_normal().string());
    }
  }
  if (failure)
    throw InputError(fmt::format("cannot list {}: {}", folder, failure.message()),
                     "check its permissions");
  std::ranges::sort(files);
  return files;
}

/// Every combination, with the last `--vary` changing fastest.
std::vector<std::vector<Setting>> points_of(const Options& options) {
  std::vector<std::vector<Setting>> points(1);
  for (const std::string& argument : options.variations) {
    const Variation variation = parse_variation(argument);
    if (std::ranges::count(points[0], variation.path, &Setting::path) > 0) {
      throw InputError(fmt::format("--vary names `{}` twice", variation.path),
                       "list all of its values in one --vary");
    }
    if (points.size() * variation.values.size() * options.paths.size() > kVariantsMax) {
      throw InputError("the grid is " + over_limit(kVariantsMax, "variants"),
                       "take larger steps, then search again near the best");
    }
    std::vector<std::vector<Setting>> longer;
    for (const std::vector<Setting>& point : points) {
      for (const std::string& value : variation.values)
        longer.emplace_back(point).push_back({variation.path, value, value_as_json(value)});
    }
    points = std::move(longer);
  }
  return points;
}

/// A variant whose group has another name than the case's would run beside it, and prove nothing.
void check_overlap(Session& session, const Recipe& recipe, const ScenarioSpec& merged,
                   std::vector<Diagnostic>& warnings) {
  std::shared_ptr<const ScenarioSpec> alone;
  try {
    alone = session.loader.load({.files = {recipe.case_name}}).scenario;
  } catch (const InputError&) {
    return;  // The case is a fragment, so the variant brings the groups.
  }
  if (alone->groups.size() == merged.groups.size()) return;
  warnings.push_back({.warning_code = WarningCode::kNoEffect,
                      .path = "groups",
                      .message = fmt::format(
                          "this adds groups beside {}, which the case's load and checks are about",
                          list_names(names_of(alone->groups))),
                      .help = "give the group under test the name that it has in the case",
                      .file = recipe.file});
}

void pick_zone(Subject& subject, const std::string& zone) {
  if (subject.zones.empty())
    throw InputError("--zone has nothing to choose",
                     R"(it goes with "zone": "each" in the timeline)");
  if (std::ranges::count(subject.zones, zone) == 0)
    throw InputError(fmt::format("--zone: there is no zone `{}`", zone),
                     suggest(zone, names_in(subject.zones)));
  subject.zones = {zone};
}

/// Paired differences mean something only under one seed and one number of runs.
void share_seeds(Session& session, std::vector<Candidate>& grid) {
  const bool varies_seeds = std::ranges::any_of(
      grid[0][0].subject.settings,
      [](const Setting& setting) { return setting.path == "seed" || setting.path == "runs"; });
  if (varies_seeds)
    throw InputError("variants must run on the same random seeds",
                     "use --seed and --runs rather than varying them");
  for (Candidate& candidate : grid) {
    for (std::size_t index = 0; index < candidate.size(); ++index) {
      const Subject& first = grid[0][index].subject;
      Subject& subject = candidate[index].subject;
      if (subject.seed != first.seed || subject.runs != first.runs)
        session.tell(printable(fmt::format("note: {} takes the seed and runs of {}", subject.file,
                                           first.file)) +
                     "\n");
      if (subject.duration != first.duration)
        session.tell("note: the variants differ in duration, so their totals do too\n");
      if (subject.currency != first.currency)
        session.tell("note: the variants differ in currency, and costs are not converted\n");
      subject.seed = first.seed;
      subject.runs = first.runs;
    }
  }
}

}  // namespace

std::vector<FoundFile> find_files(Session& session, std::span<const std::string> paths) {
  std::vector<FoundFile> found;
  std::set<fs::path> seen;
  std::error_code ignored;
  const auto is_new = [&](const std::string& path) {
    return seen.insert(fs::absolute(path, ignored).lexically_normal()).second;
  };
  for (const std::string& path : paths) {
    if (!fs::is_directory(path, ignored)) {
      if (is_new(path)) found.push_back({path});
      continue;
    }
    bool has_any = false;
    for (const std::string& file : json_files_under(path)) {
      const FileRole role = session.loader.role_of(file);
      if (role == FileRole::kData) continue;
      has_any = true;
      if (is_new(file)) found.push_back({file, false, role});
    }
    if (!has_any)
      throw InputError(fmt::format("there is no scenario in {}", path),
                       "a scenario's file ends in .json or .jsonc");
  }
  return found;
}

std::vector<std::string> find_cases(Session& session) {
  if (session.options.cases.empty()) return {""};
  std::vector<std::string> cases;
  for (const FoundFile& file : find_files(session, session.options.cases))
    cases.push_back(file.path);
  return cases;
}

LoadRequest request_for(const Options& options, const Recipe& recipe) {
  LoadRequest request{.settings = options.settings, .metrics = options.metrics};
  if (!recipe.case_name.empty()) request.files.push_back(recipe.case_name);
  request.files.push_back(recipe.file);
  request.files.insert(request.files.end(), options.fragments.begin(), options.fragments.end());
  for (const Setting& setting : recipe.settings)
    request.settings.push_back(setting.path + "=" + setting.value);
  if (!from_name<Metric>(options.objective)) request.metrics.push_back(options.objective);
  return request;
}

Trial load_trial(Session& session, const Recipe& recipe) {
  const Options& options = session.options;
  const LoadRequest request = request_for(options, recipe);
  Loaded loaded = session.loader.load(request);
  Trial trial(loaded.scenario);
  Subject& subject = trial.subject;
  if (!recipe.case_name.empty()) {
    check_overlap(session, recipe, *loaded.scenario, loaded.warnings);
    subject.file = recipe.file;
  }
  std::erase_if(loaded.warnings, [&](const Diagnostic& warning) {
    return subject.allows(present(warning.warning_code));
  });
  if (!recipe.is_quiet) session.warn(std::move(loaded.warnings));

  subject.case_name = recipe.case_name;
  subject.settings = recipe.settings;
  subject.seed = options.seed.value_or(subject.seed);
  subject.runs = options.run ? 1 : options.runs.value_or(subject.runs);
  subject.first_run = options.run.value_or(1) - 1;
  if (options.zone) pick_zone(subject, *options.zone);
  for (const std::string& file : request.files) {
    if (!subject.arguments.empty()) subject.arguments.emplace_back("--with");
    subject.arguments.push_back(file);
  }
  for (const std::string& setting : request.settings)
    subject.arguments.insert(subject.arguments.end(), {"--set", mask_secrets(setting)});
  return trial;
}

Trial load_only_trial(Session& session) {
  Trial trial = load_trial(session, {session.options.paths[0]});
  std::size_t jobs = 0;
  check_size({&trial, 1}, jobs);
  return trial;
}

std::vector<Candidate> load_grid(Session& session) {
  const std::vector<std::string> cases = find_cases(session);
  const std::vector<std::vector<Setting>> points = points_of(session.options);
  std::vector<std::string> files;
  for (const std::string& path : session.options.paths) {
    for (const FoundFile& file : find_files(session, {&path, 1})) files.push_back(file.path);
  }
  std::vector<Candidate> grid;
  std::size_t jobs = 0;
  for (const std::string& file : files) {
    std::vector<std::pair<std::string, InputError>> skipped;
    for (const std::vector<Setting>& point : points) {
      Candidate candidate;
      try {
        for (const std::string& case_name : cases)
          candidate.push_back(load_trial(session, {file, case_name, point}));
      } catch (const InputError& error) {
        if (session.options.strict || point.empty()) throw;
        skipped.emplace_back(settings_label(point), error);
        continue;
      }
      check_size(candidate, jobs);
      grid.push_back(std::move(candidate));
    }
    if (skipped.size() == points.size()) throw InputError(skipped[0].second.errors());
    for (const auto& [label, error] : skipped)
      session.tell(printable(fmt::format("skipped {}: {}", label, error.errors()[0].message)) +
                   "\n");
  }
  share_seeds(session, grid);
  return grid;
}

void check_size(std::span<const Trial> trials, std::size_t& jobs) {
  for (const Trial& trial : trials) jobs += trial.job_count();
  if (jobs > kStudyRunsMax)
    throw InputError("the study is " + over_limit(kStudyRunsMax, "runs in all"),
                     "take fewer runs or variants");
}

}  // namespace fleetsim
