#include "sim/study/assembly/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/base/limits.h"
#include "sim/engine/random.h"
#include "sim/input/document/literals.h"
#include "sim/study/assembly/file_search.h"
#include "sim/study/assembly/trials.h"

namespace fleetsim::study {

using input::InputError;

namespace {

/// A time counts as its seconds.
std::optional<double> number_in(const std::string& value) {
  const std::optional<double> number = input::parse_number(value);
  return number ? number : input::parse_seconds(value);
}

/// Whether they are numbers or times that only rise or only fall.
bool are_in_order(const std::vector<std::string>& values) {
  std::vector<double> numbers;
  for (const std::string& value : values) {
    const std::optional<double> number = number_in(value);
    if (!number) return false;
    numbers.push_back(*number);
  }
  return std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater());
}

std::vector<input::Variation> variations_of(const StudyInputs& inputs) {
  std::vector<input::Variation> variations;
  for (const std::string& argument : inputs.variations) {
    input::Variation variation = input::parse_variation(argument);
    if (std::ranges::count(variations, variation.path, &input::Variation::path) > 0) {
      throw InputError(fmt::format("--vary names `{}` twice", variation.path),
                       "list all of its values in one --vary");
    }
    // Paired differences mean something only under one seed and one number of runs.
    if (variation.path == "seed" || variation.path == "runs") {
      throw InputError("variants must run on the same random seeds",
                       "use --seed and --runs rather than varying them");
    }
    variations.push_back(std::move(variation));
  }
  return variations;
}

}  // namespace

Grid::Grid(StudyContext& context, StudyInputs inputs, std::size_t limit)
    : context_(context), inputs_(std::move(inputs)) {
  if (inputs_.paths.empty()) throw InputError("there is no scenario to vary", "name a file");
  cases_ = find_cases(context.loader(), inputs_.cases);
  variations_ = variations_of(inputs_);
  const FragmentUse use = inputs_.cases.empty() ? FragmentUse::kNone : FragmentUse::kLayer;
  // Each path is searched alone, so that a file which is named twice is compared with itself.
  for (const std::string& path : inputs_.paths) {
    for (const FoundFile& file : find_files(context.loader(), {&path, 1}, use))
      files_.push_back(file.path);
  }
  if (variations_.size() > 1) note_repeated_fields();
  axes_.push_back({files_.size()});
  for (const input::Variation& variation : variations_) {
    if (variation.values.size() > limit / size_of(axes_)) {
      throw InputError("the grid is " + over_limit(limit, "variants"),
                       "take larger steps, then search again near the best");
    }
    axes_.push_back({variation.values.size(), are_in_order(variation.values)});
  }
}

void Grid::measure(const std::string& figure) {
  if (reserved_metric(figure)) return;
  const auto is_named = [&](const input::Variation& variation) {
    return variation.path == figure || variation.path.ends_with("." + figure);
  };
  const auto count = from_name<Metric>(figure) ? 0 : std::ranges::count_if(variations_, is_named);
  if (count > 1)
    throw InputError(fmt::format("more than one --vary ends in `{}`", figure),
                     "give its whole path");
  if (count == 0) {
    inputs_.metrics.push_back(figure);
    return;
  }
  const auto found = std::ranges::find_if(variations_, is_named);
  for (const std::string& value : found->values) {
    if (!number_in(value))
      throw InputError(
          fmt::format("`{}` cannot be the aim, since `{}` is no number", figure, value),
          "name a setting whose values are numbers, or a metric");
  }
  measured_.emplace(figure, found - variations_.begin());
}

std::vector<Setting> Grid::settings_at(const Point& point) const {
  std::vector<Setting> settings;
  for (std::size_t index = 0; index < variations_.size(); ++index) {
    const std::string& value = variations_[index].values[point[index + 1]];
    settings.push_back({variations_[index].path, value, input::value_as_json(value)});
  }
  return settings;
}

void Grid::share_seeds(Candidate& candidate) {
  for (std::size_t index = 0; index < candidate.size(); ++index) {
    Subject& subject = candidate[index].subject;
    if (first_.size() == index) first_.push_back(subject);
    const Subject& first = first_[index];
    if (subject.seed != first.seed || subject.runs != first.runs)
      context_.note(fmt::format("{} takes the seed and runs of {}", subject.file, first.file));
    if (subject.duration != first.duration)
      context_.note("the variants differ in duration, so their totals do too");
    if (subject.currency != first.currency)
      context_.note("the variants differ in currency, and costs are not converted");
    subject.seed = first.seed;
    subject.runs = first.runs;
  }
}

/// This finds a field under any spelling, and within `PATH+PATH`.
void Grid::note_repeated_fields() const {
  std::optional<input::MergedScenario> merged;
  std::set<std::string> fields;
  for (const input::Variation& variation : variations_) {
    std::set<std::string> own;
    for (const std::string_view path : input::paths_in(variation.path)) {
      try {
        if (!merged) merged = context_.loader().merge(request_for(inputs_, {files_[0], cases_[0]}));
        own.insert(input::full_path(merged->document, merged->provider->format(), path));
      } catch (const InputError&) {
        // Loading a point reports this, unless another variation makes the path valid.
        own.emplace(path);
      }
    }
    for (const std::string& field : own) {
      if (!fields.insert(field).second)
        context_.note(fmt::format(
            "more than one --vary sets `{}`, and only the last has an effect on it", field));
    }
  }
}

Candidate Grid::load_or_throw(const Point& point) {
  const std::vector<Setting> settings = settings_at(point);
  StudyInputs inputs = inputs_;
  if (measured_)
    inputs.metrics.push_back(measured_->first + "=" + settings[measured_->second].value);
  Candidate candidate;
  for (const std::string& case_name : cases_)
    candidate.push_back(load_trial(context_, inputs, {files_[point[0]], case_name, settings}));
  share_seeds(candidate);
  return candidate;
}

std::optional<InputError> Grid::try_to_load(const Point& point, Candidate& candidate) {
  try {
    candidate = load_or_throw(point);
    return std::nullopt;
  } catch (const InputError& error) {
    if (context_.is_strict() || variations_.empty()) throw;
    return error;
  }
}

std::vector<LoadedPoint> Grid::load_all() {
  std::vector<LoadedPoint> loaded;
  StudySizeLimit limit;
  const std::size_t per_file = size_of(axes_) / files_.size();
  for (std::size_t file = 0; file < files_.size(); ++file) {
    std::vector<std::pair<std::string, InputError>> skipped;
    for (std::size_t number = 0; number < per_file; ++number) {
      LoadedPoint each{point_at(axes_, file * per_file + number)};
      if (const std::optional<InputError> error = try_to_load(each.point, each.candidate)) {
        skipped.emplace_back(settings_label(settings_at(each.point)), *error);
        continue;
      }
      limit.add(each.candidate);
      loaded.push_back(std::move(each));
    }
    if (skipped.size() == per_file) throw InputError(skipped[0].second.errors());
    for (const auto& [label, error] : skipped) context_.skip_variant(label, error);
  }
  return loaded;
}

LoadedPoint Grid::load_any() {
  // A mistake that spoils every point must be refused quickly, however many there are.
  constexpr std::size_t kDrawsMax = 500;
  const std::size_t size = size_of(axes_);
  const bool draws = size > kVariantsMax;
  std::optional<InputError> first;
  for (std::size_t number = 0; number < (draws ? kDrawsMax : size); ++number) {
    LoadedPoint each{point_at(axes_, draws ? RandomKey().of(number).below(size) : number)};
    const std::optional<InputError> error = try_to_load(each.point, each.candidate);
    if (!error) return each;
    if (!first) first = error;
  }
  throw InputError(present(first));
}

std::optional<Candidate> Grid::load(const Point& point) {
  constexpr std::size_t kReportedMax = 5;
  Candidate candidate;
  const std::optional<InputError> error = try_to_load(point, candidate);
  if (!error) return candidate;
  if (++skipped_ <= kReportedMax) {
    context_.skip_variant(settings_label(settings_at(point)), *error);
  } else {
    context_.note("more settings are invalid, and are skipped too");
  }
  return std::nullopt;
}

std::vector<Trial> load_comparison(StudyContext& context, const StudyInputs& inputs) {
  std::vector<LoadedPoint> grid = Grid(context, inputs, kVariantsMax).load_all();
  if (grid.size() == 1 && inputs.cases.empty() && inputs.variations.empty())
    throw InputError("there is nothing to compare", "give a second file, or --vary PATH=A,B");
  std::vector<Trial> trials;
  for (std::size_t index = 0; index < grid[0].candidate.size(); ++index) {
    for (LoadedPoint& each : grid) trials.push_back(std::move(each.candidate[index]));
  }
  return trials;
}

}  // namespace fleetsim::study
