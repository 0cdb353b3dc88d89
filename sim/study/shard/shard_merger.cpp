#include "sim/study/shard/shard_merger.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace fleetsim::study {

using input::InputError;

namespace {

constexpr int kShardsMax = 1'000'000;

bool is_well_formed(const StoredShard& stored) {
  const auto [number, count] = stored.shard;
  const auto has_runs = [](const StoredShard::StoredTrial& trial) {
    const Subject& subject = trial.subject;
    return subject.runs >= 1 && subject.runs <= kRunsMax && subject.first_run >= 0 &&
           subject.first_run <= kRunNumberMax &&
           index_of(subject.runs) * subject.zone_count() <= kStudyRunsMax;
  };
  return number >= 1 && number <= count && count <= kShardsMax &&
         (stored.command == ShardedCommand::kTest || !stored.trials.empty()) &&
         std::ranges::all_of(stored.trials, has_runs);
}

/// Whether the outcomes of one can stand beside those of the other.
bool have_same_shape(const Subject& one, const Subject& other) {
  return one.runs == other.runs && one.zones == other.zones &&
         one.figures.size() == other.figures.size() &&
         one.expectations.size() == other.expectations.size();
}

/// False if a job is not one of the trial's, or is there already.
bool take_jobs(Trial& trial, StoredShard::StoredTrial& stored) {
  trial.outcomes.resize(trial.job_count());
  for (auto& [job, outcome] : stored.jobs) {
    if (job >= trial.outcomes.size() || trial.outcomes[job] ||
        outcome.figures.size() != trial.subject.figures.size() ||
        outcome.verdicts.size() != trial.subject.expectations.size()) {
      return false;
    }
    trial.outcomes[job] = std::move(outcome);
  }
  trial.chains.merge(stored.chains);
  return true;
}

/// Puts this release's metrics first and in its order. They are matched by name, so a metric that
/// was added after the shards were written needs nothing here: its value is unknown.
void align_figures(Trial& trial) {
  const std::vector<Subject::Figure> stored =
      std::exchange(trial.subject.figures, standard_figures());
  std::vector<Subject::Figure>& figures = trial.subject.figures;
  std::vector<std::size_t> places;
  for (const Subject::Figure& figure : stored) {
    const bool is_metric = places.size() < trial.subject.metric_count;
    const std::optional<Metric> metric = is_metric ? from_name<Metric>(figure.name) : std::nullopt;
    places.push_back(metric ? index_of(*metric) : figures.size());
    if (!metric) figures.push_back(figure);
    figures[places.back()].is_extra = figure.is_extra;
  }
  trial.subject.metric_count = kCountOf<Metric>;
  const double unknown = std::nan("");
  for (std::optional<run::Outcome>& outcome : trial.outcomes) {
    if (!outcome) throw InputError("the shards leave out some runs", "run them all again");
    if (outcome->hindsight_cost.has_value() !=
        present(trial.outcomes[0]).hindsight_cost.has_value())
      throw InputError("the shards' runs were measured differently", "run them all again");
    std::vector<observe::Stats> aligned(figures.size(), {unknown, unknown, unknown, unknown});
    for (std::size_t index = 0; index < places.size(); ++index)
      aligned[places[index]] = outcome->figures[index];
    outcome->figures = std::move(aligned);
  }
}

/// The variants of a comparison are shown side by side, so each must have the figures of the first.
void check_same_figures(std::span<const Trial> variants) {
  for (const Trial& variant : variants) {
    if (!std::ranges::equal(variant.subject.figures, variants[0].subject.figures, {},
                            &Subject::Figure::name, &Subject::Figure::name))
      throw InputError("the shards' variants were measured differently", "run them all again");
  }
}

}  // namespace

void ShardMerger::check_same_study(const std::string& file, const StoredShard& stored) const {
  const std::string& first_file = files_.begin()->second;
  if (stored.release != release_) {
    // A bug fix may change results, and a mix would be neither release's answer.
    throw InputError(fmt::format("{} is from fleetsim {}, but {} is from {}", file, stored.release,
                                 first_file, release_),
                     "run every shard with one release; that or any later one can merge them");
  }
  if (stored.fingerprint != fingerprint_ || stored.shard.count != shard_count_) {
    throw InputError(fmt::format("{} is from another study than {}", file, first_file),
                     "every shard needs the same command, files, flags and number of shards");
  }
  if (!std::ranges::equal(study_.trials, stored.trials, have_same_shape, &Trial::subject,
                          &StoredShard::StoredTrial::subject)) {
    throw damaged_shard(file);
  }
}

void ShardMerger::add(const std::string& file, StoredShard stored) {
  if (!is_well_formed(stored)) throw damaged_shard(file);
  if (files_.empty()) {
    release_ = stored.release;
    fingerprint_ = stored.fingerprint;
    shard_count_ = stored.shard.count;
    study_ = {stored.command, std::vector<Trial>(stored.trials.size())};
  } else {
    check_same_study(file, stored);
  }
  if (const auto [other, is_new] = files_.emplace(stored.shard.number, file); !is_new) {
    throw InputError(fmt::format("{} and {} are both shard {}/{}", other->second, file,
                                 stored.shard.number, shard_count_),
                     "give each shard once");
  }
  // Paths may differ between machines. Those of shard 1 are shown, in whatever order they come.
  const bool describes = files_.size() == 1 || stored.shard.number == 1;
  if (describes) study_.checked = std::move(stored.checked);
  for (std::size_t index = 0; index < study_.trials.size(); ++index) {
    if (describes) study_.trials[index].subject = std::move(stored.trials[index].subject);
    if (!take_jobs(study_.trials[index], stored.trials[index])) throw damaged_shard(file);
  }
}

ShardedStudy ShardMerger::finish() {
  constexpr std::size_t kNamedMax = 20;
  std::vector<int> missing;
  for (int number = 1; number <= shard_count_; ++number) {
    if (!files_.contains(number)) missing.push_back(number);
  }
  if (!missing.empty()) {
    const std::span named = std::span(missing).first(std::min(missing.size(), kNamedMax));
    throw InputError(fmt::format("missing shard {}{} of {}", fmt::join(named, ", "),
                                 missing.size() > kNamedMax ? ", ..." : "", shard_count_),
                     "run what is missing, and merge them all");
  }
  std::ranges::for_each(study_.trials, align_figures);
  if (study_.command == ShardedCommand::kCompare) check_same_figures(study_.trials);
  return std::move(study_);
}

}  // namespace fleetsim::study
