#include "sim/study/assembly/grid.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/input/loading/settings.h"
#include "sim/study/assembly/file_search.h"
#include "sim/study/assembly/trials.h"

namespace fleetsim::study {

using input::InputError;

namespace {

/// Every combination, with the last `--vary` changing fastest.
std::vector<std::vector<Setting>> points_of(const StudyInputs& inputs) {
  std::vector<std::vector<Setting>> points(1);
  for (const std::string& argument : inputs.variations) {
    const input::Variation variation = input::parse_variation(argument);
    if (std::ranges::count(points[0], variation.path, &Setting::path) > 0) {
      throw InputError(fmt::format("--vary names `{}` twice", variation.path),
                       "list all of its values in one --vary");
    }
    if (points.size() * variation.values.size() * inputs.paths.size() > kVariantsMax) {
      throw InputError("the grid is " + over_limit(kVariantsMax, "variants"),
                       "take larger steps, then search again near the best");
    }
    std::vector<std::vector<Setting>> longer;
    for (const std::vector<Setting>& point : points) {
      for (const std::string& value : variation.values)
        longer.emplace_back(point).push_back({variation.path, value, input::value_as_json(value)});
    }
    points = std::move(longer);
  }
  return points;
}

/// Paired differences mean something only under one seed and one number of runs.
void share_seeds(StudyContext& context, std::vector<Candidate>& grid) {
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
        context.note(fmt::format("{} takes the seed and runs of {}", subject.file, first.file));
      if (subject.duration != first.duration)
        context.note("the variants differ in duration, so their totals do too");
      if (subject.currency != first.currency)
        context.note("the variants differ in currency, and costs are not converted");
      subject.seed = first.seed;
      subject.runs = first.runs;
    }
  }
}

}  // namespace

std::vector<Candidate> load_grid(StudyContext& context, const StudyInputs& inputs) {
  if (inputs.paths.empty()) throw InputError("there is no scenario to vary", "name a file");
  const std::vector<std::string> cases = find_cases(context.loader(), inputs.cases);
  const std::vector<std::vector<Setting>> points = points_of(inputs);
  std::vector<std::string> files;
  const FragmentUse use = inputs.cases.empty() ? FragmentUse::kNone : FragmentUse::kLayer;
  // Each path is searched alone, so that a file which is named twice is compared with itself.
  for (const std::string& path : inputs.paths) {
    for (const FoundFile& file : find_files(context.loader(), {&path, 1}, use))
      files.push_back(file.path);
  }
  std::vector<Candidate> grid;
  StudySizeLimit limit;
  for (const std::string& file : files) {
    std::vector<std::pair<std::string, InputError>> skipped;
    for (const std::vector<Setting>& point : points) {
      Candidate candidate;
      try {
        for (const std::string& case_name : cases)
          candidate.push_back(load_trial(context, inputs, {file, case_name, point}));
      } catch (const InputError& error) {
        if (context.is_strict() || point.empty()) throw;
        skipped.emplace_back(settings_label(point), error);
        continue;
      }
      limit.add(candidate);
      grid.push_back(std::move(candidate));
    }
    if (skipped.size() == points.size()) throw InputError(skipped[0].second.errors());
    for (const auto& [label, error] : skipped) context.skip_variant(label, error);
  }
  share_seeds(context, grid);
  return grid;
}

std::vector<Trial> load_comparison(StudyContext& context, const StudyInputs& inputs) {
  std::vector<Candidate> grid = load_grid(context, inputs);
  if (grid.size() == 1 && inputs.cases.empty() && inputs.variations.empty())
    throw InputError("there is nothing to compare", "give a second file, or --vary PATH=A,B");
  std::vector<Trial> trials;
  for (std::size_t index = 0; index < grid[0].size(); ++index) {
    for (Candidate& candidate : grid) trials.push_back(std::move(candidate[index]));
  }
  return trials;
}

}  // namespace fleetsim::study
