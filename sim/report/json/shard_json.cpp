#include "sim/report/json/shard_json.h"

#include <fmt/core.h>

#include <boost/crc.hpp>

#include "sim/engine/random.h"
#include "sim/report/json/shard_records.h"

namespace fleetsim {
namespace {

using shard::pack;
using shard::unpack;

constexpr int kShardVersion = 1;
constexpr int kShardsMax = 1'000'000;
constexpr std::string_view kChecksumKey = R"(,"checksum":)";

void require(bool holds) {
  if (!holds) throw std::invalid_argument("a damaged shard");
}

/// CRC-32 of the file up to its last field. It is of the text, so that it does not depend on how a
/// later release would print the same numbers.
std::string checksum_of(std::string_view text) {
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return fmt::format("{:08x}", crc.checksum());
}

/// Equal for the shards of one study, wherever its files were kept. Only ever compared with others.
std::string fingerprint_of(const Study& study) {
  RandomKey hash = RandomKey().of(study.command);
  for (const Trial& trial : study.trials) {
    const Subject& subject = trial.subject;
    hash = hash.of(subject.fingerprint)
               .of(subject.seed)
               .of(index_of(subject.first_run))
               .of(index_of(subject.runs))
               .of(dump(pack(subject.zones)));
  }
  return fmt::format("{:016x}", hash.bits());
}

Json pack_trial(const Trial& trial) {
  Json jobs = Json::array();
  for (std::size_t job = 0; job < trial.outcomes.size(); ++job) {
    if (const std::optional<Outcome>& outcome = trial.outcomes[job])
      jobs.emplace_back(Json{{"job", job}}).update(pack(*outcome));
  }
  Json causes = Json::array();
  for (const auto& [failure, chain] : trial.chains)
    causes.push_back(
        {{"job", failure.first}, {"expectation", failure.second}, {"steps", pack(chain)}});
  return {
      {"subject", pack(trial.subject)}, {"jobs", std::move(jobs)}, {"causes", std::move(causes)}};
}

void unpack_jobs(const Json& json, Trial& trial) {
  require(trial.subject.runs >= 1 && trial.subject.runs <= kRunsMax);
  trial.outcomes.resize(trial.job_count());
  for (const Json& job : json.at("jobs")) {
    std::optional<Outcome>& slot = trial.outcomes.at(job.at("job").get<std::size_t>());
    require(!slot);
    Outcome& outcome = slot.emplace();
    unpack(job, outcome);
    require(outcome.figures.size() == trial.subject.figures.size() &&
            outcome.verdicts.size() == trial.subject.expectations.size());
  }
  for (const Json& cause : json.at("causes"))
    unpack(cause.at("steps"), trial.chains[{cause.at("job"), cause.at("expectation")}]);
}

/// Puts this release's metrics first and in its order. One that the shards lack is unknown.
void align_figures(Trial& trial) {
  const std::vector<Subject::Figure> stored =
      std::exchange(trial.subject.figures, standard_figures());
  std::vector<Subject::Figure>& figures = trial.subject.figures;
  std::vector<std::size_t> places;
  for (const Subject::Figure& figure : stored) {
    const std::optional<Metric> metric = from_name<Metric>(figure.name);
    places.push_back(metric ? index_of(*metric) : figures.size());
    if (!metric) figures.push_back(figure);
    figures[places.back()].is_extra = figure.is_extra;
  }
  const double unknown = std::nan("");
  for (std::optional<Outcome>& outcome : trial.outcomes) {
    if (!outcome) throw ShardError("the shards leave out some runs", "run them all again");
    std::vector<Stats> aligned(figures.size(), {unknown, unknown, unknown, unknown});
    for (std::size_t index = 0; index < places.size(); ++index)
      aligned[places[index]] = outcome->figures[index];
    outcome->figures = std::move(aligned);
  }
}

Json parse_shard(const std::string& file, std::string_view text) {
  constexpr int kDepthMax = 16;
  Json json = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    require(depth < kDepthMax);
    return true;
  });
  if (json.contains("shards") && json.at("version").get<int>() > kShardVersion)
    throw ShardError(file + " is from a later release", "upgrade fleetsim");
  require(json.at("checksum") == checksum_of(text.substr(0, text.rfind(kChecksumKey))));
  return json;
}

}  // namespace

std::string write_shard(const Study& study) {
  std::string text = dump({{"version", kShardVersion},
                           {"release", FLEETSIM_VERSION},
                           {"shard", study.shard.number},
                           {"shards", study.shard.count},
                           {"command", study.command},
                           {"study", fingerprint_of(study)},
                           {"checked", pack(study.checked)},
                           {"trials", list_of(study.trials, pack_trial)}});
  text.pop_back();
  return fmt::format("{}{}\"{}\"}}\n", text, kChecksumKey, checksum_of(text));
}

void ShardMerger::add(const std::string& file, const std::string& text) try {
  const Json json = parse_shard(file, text);
  const Shard part{json.at("shard"), json.at("shards")};
  require(part.number >= 1 && part.number <= part.count && part.count <= kShardsMax);
  const std::string release = json.at("release");
  if (files_.empty()) {
    release_ = release;
    fingerprint_ = json.at("study");
    study_ = {.command = json.at("command"),
              .shard = part,
              .trials = std::vector<Trial>(json.at("trials").size())};
    require(study_.command == "test" || !study_.trials.empty());
  } else if (release != release_) {
    // A mended fault may change results, and a mix would be neither release's answer.
    throw ShardError(fmt::format("{} is from fleetsim {}, but {} is from {}", file, release,
                                 files_.begin()->second, release_),
                     "run every shard with one release; that or any later one can merge them");
  } else if (json.at("study") != fingerprint_ || part.count != study_.shard.count) {
    throw ShardError(fmt::format("{} is from another study than {}", file, files_.begin()->second),
                     "every shard needs the same command, files, flags and number of shards");
  }
  if (const auto [other, is_new] = files_.emplace(part.number, file); !is_new) {
    throw ShardError(
        fmt::format("{} and {} are both shard {}/{}", other->second, file, part.number, part.count),
        "give each shard once");
  }
  // Paths may differ between machines; those of shard 1 are shown.
  const bool describes = files_.size() == 1 || part.number == 1;
  if (describes) unpack(json.at("checked"), study_.checked = {});
  for (std::size_t index = 0; index < study_.trials.size(); ++index) {
    const Json& stored = json.at("trials").at(index);
    if (describes) unpack(stored.at("subject"), study_.trials[index].subject = {});
    unpack_jobs(stored, study_.trials[index]);
  }
} catch (const ShardError&) {
  throw;
} catch (const shard::UnknownName& name) {
  throw ShardError(fmt::format("{} names `{}`, which is from a later release", file, name.what()),
                   "upgrade fleetsim");
} catch (const std::exception&) {
  throw ShardError(file + " is not a shard, or was cut short or changed",
                   "give what `--shard K/N` printed, as it is");
}

Study ShardMerger::finish() {
  constexpr std::size_t kNamedMax = 20;
  std::string missing;
  std::size_t count = 0;
  for (int number = 1; number <= study_.shard.count; ++number) {
    if (!files_.contains(number) && ++count <= kNamedMax)
      missing += fmt::format("{}{}", missing.empty() ? "" : ", ", number);
  }
  if (count > 0) {
    throw ShardError(fmt::format("missing shard {}{} of {}", missing,
                                 count > kNamedMax ? ", ..." : "", study_.shard.count),
                     "run what is missing, and merge them all");
  }
  std::ranges::for_each(study_.trials, align_figures);
  study_.shard = {};
  return std::move(study_);
}

}  // namespace fleetsim
