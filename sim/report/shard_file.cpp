#include "sim/report/shard_file.h"

#include <fmt/core.h>

#include "sim/engine/random.h"
#include "sim/report/json.h"

namespace fleetsim {
namespace {

constexpr int kShardVersion = 1;
constexpr int kShardsMax = 1'000'000;

// One list of fields for each record serves both writing and reading. Names, not positions, stand
// for enumerators, so that a stored shard outlives additions to them.
template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

void fields(Is<Setting> auto& it, auto field) {
  field("path", it.path);
  field("value", it.value);
  field("json", it.json);
}
void fields(Is<Warning> auto& it, auto field) {
  field("code", it.code);
  field("path", it.path);
  field("message", it.message);
}
void fields(Is<Sentence> auto& it, auto field) {
  field("at_ms", it.at);
  field("text", it.text);
}
void fields(Is<Seen> auto& it, auto field) {
  field("text", it.text);
  field("value", it.value);
  field("is_time", it.is_time);
}
void fields(Is<Stats> auto& it, auto field) {
  field("min", it.min);
  field("max", it.max);
  field("mean", it.mean);
  field("final", it.final);
}
void fields(Is<Verdict> auto& it, auto field) {
  field("held", it.held);
  field("at_ms", it.at);
  field("seen", it.seen);
  field("miss", it.miss);
}
void fields(Is<Subject::Figure> auto& it, auto field) {
  field("name", it.name);
  field("headline", it.headline);
  field("is_time", it.is_time);
  field("is_extra", it.is_extra);
}
void fields(Is<Subject::Claim> auto& it, auto field) {
  field("name", it.name);
  field("text", it.text);
  field("probability", it.probability);
  field("kind", it.kind);
}
void fields(Is<RefreshRecord::Pause> auto& it, auto field) {
  field("percentage", it.percentage);
  field("from_ms", it.from);
  field("until_ms", it.until);
}
void fields(Is<RefreshRecord> auto& it, auto field) {
  field("group", it.group);
  field("status", it.status);
  field("percent", it.percent);
  field("started_ms", it.started);
  field("ended_ms", it.ended);
  field("pauses", it.pauses);
}
void fields(Is<RefusedAction> auto& it, auto field) {
  field("at_ms", it.at);
  field("path", it.path);
  field("do", it.verb);
  field("code", it.code);
  field("reason", it.reason);
  field("fails_run", it.fails_run);
}
void fields(Is<Outcome> auto& it, auto field) {
  field("figures", it.figures);
  field("verdicts", it.verdicts);
  field("refreshes", it.refreshes);
  field("refusals", it.refusals);
  field("warnings", it.warnings);
  field("assumptions", it.guesses);
  field("spot_cost", it.spot_cost);
  field("subscription_cost", it.subscription_cost);
  field("hindsight_cost", it.hindsight_cost);
}
void fields(Is<Subject> auto& it, auto field) {
  field("name", it.name);
  field("file", it.file);
  field("case", it.case_name);
  field("settings", it.settings);
  field("arguments", it.arguments);
  field("seed", it.seed);
  field("first_run", it.first_run);
  field("runs", it.runs);
  field("zones", it.zones);
  field("duration_ms", it.duration);
  field("currency", it.currency);
  field("has_load", it.has_load);
  field("figures", it.figures);
  field("expectations", it.claims);
  field("warnings", it.warnings);
  field("allow", it.allowed_warnings);
  field("assumptions", it.assumptions);
}
template <class Pair>
  requires requires { typename Pair::first_type; }
void fields(Pair& it, auto field) {
  field("key", it.first);
  field("value", it.second);
}

void require(bool holds) {
  if (!holds) throw std::invalid_argument("a damaged shard");
}

Guess guess_named(const std::string& name) {
  for (const Guess guess : IdRange<Guess>(kGuessCount)) {
    if (describe(guess).name == name) return guess;
  }
  throw std::invalid_argument("an unknown assumption");
}

template <class T>
Json pack(const T& value) {
  if constexpr (Is<T, double>) {
    return std::isfinite(value) ? Json(value)
                                : Json(fmt::format("{}", std::isnan(value) ? std::nan("") : value));
  } else if constexpr (Is<T, Duration>) {
    return value.count();
  } else if constexpr (std::is_enum_v<T>) {
    return name_of(value);
  } else if constexpr (std::is_arithmetic_v<T> || Is<T, std::string>) {
    return value;
  } else if constexpr (Is<T, GuessSet> || Is<T, AssumptionValues>) {
    Json named = Json::object();
    for (const Guess guess : IdRange<Guess>(kGuessCount)) {
      if (Is<T, AssumptionValues> || value[index_of(guess)] != 0)
        named[std::string(describe(guess).name)] = value[index_of(guess)];
    }
    return named;
  } else if constexpr (requires { value.has_value(); }) {
    return value ? pack(*value) : Json();
  } else if constexpr (std::ranges::range<T>) {
    Json list = Json::array();
    for (const auto& element : value) list.push_back(pack(element));
    return list;
  } else {
    Json record;
    fields(value, [&](const char* name, const auto& member) { record[name] = pack(member); });
    return record;
  }
}

template <class T>
void unpack(const Json& json, T& value) {
  if constexpr (Is<T, double>) {
    value = json.is_string() ? std::stod(json.get<std::string>()) : json.get<double>();
  } else if constexpr (Is<T, Duration>) {
    value = Duration{json.get<std::int64_t>()};
  } else if constexpr (std::is_enum_v<T>) {
    const std::optional<T> named = from_name<T>(json.get<std::string>());
    require(named.has_value());
    value = named.value_or(T{});
  } else if constexpr (std::is_arithmetic_v<T> || Is<T, std::string>) {
    json.get_to(value);
  } else if constexpr (Is<T, GuessSet> || Is<T, AssumptionValues>) {
    using Element = std::conditional_t<Is<T, GuessSet>, bool, double>;
    for (const auto& item : json.items())
      value[index_of(guess_named(item.key()))] = item.value().template get<Element>();
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) unpack(json, value.emplace());
  } else if constexpr (std::ranges::range<T>) {
    for (const Json& element : json) unpack(element, value.emplace_back());
  } else {
    fields(value, [&](const char* name, auto& member) { unpack(json.at(name), member); });
  }
}

std::string hex_hash(Luck hash) { return fmt::format("{:016x}", hash.bits()); }

/// Equal for the shards of one study, wherever its files were kept.
std::string fingerprint_of(const Study& study) {
  Luck hash = Luck().of(study.command).of(FLEETSIM_VERSION);
  for (const Trial& trial : study.trials) {
    const Subject& subject = trial.subject;
    hash = hash.of(subject.fingerprint)
               .of(subject.seed)
               .of(index_of(subject.first_run))
               .of(index_of(subject.runs))
               .of(dump(pack(subject.zones)));
  }
  return hex_hash(hash);
}

void add_runs(const Json& json, Trial& trial) {
  for (const Json& run : json.at("jobs")) {
    std::optional<Outcome>& outcome = trial.outcomes.at(run.at("job").get<std::size_t>());
    require(!outcome);
    Outcome& read = outcome.emplace();
    unpack(run, read);
    require(read.figures.size() == trial.subject.figures.size() &&
            read.verdicts.size() == trial.subject.claims.size());
  }
  std::vector<std::pair<std::pair<std::size_t, std::size_t>, std::vector<Sentence>>> chains;
  unpack(json.at("causes"), chains);
  trial.chains.insert(chains.begin(), chains.end());
}

}  // namespace

std::string write_shard(const Study& study) {
  Json trials = Json::array();
  for (const Trial& trial : study.trials) {
    Json jobs = Json::array();
    for (std::size_t job = 0; job < trial.outcomes.size(); ++job) {
      if (!trial.outcomes[job]) continue;
      jobs.push_back(pack(trial.outcomes[job]));
      jobs.back()["job"] = job;
    }
    trials.push_back({{"subject", pack(trial.subject)},
                      {"jobs", std::move(jobs)},
                      {"causes", pack(trial.chains)}});
  }
  Json json{{"version", kShardVersion},       {"shard", study.shard.number},
            {"shards", study.shard.count},    {"command", study.command},
            {"study", fingerprint_of(study)}, {"checked", pack(study.checked)},
            {"trials", std::move(trials)}};
  json["checksum"] = hex_hash(Luck().of(dump(json)));
  return dump(json) + "\n";
}

void ShardMerger::add(const std::string& file, const std::string& text) try {
  constexpr int kDepthMax = 16;
  const auto bound_depth = [](int depth, Json::parse_event_t, const Json&) {
    require(depth < kDepthMax);
    return true;
  };
  Json json = Json::parse(text, bound_depth);
  if (json.contains("shards") && json.at("version").get<int>() > kShardVersion)
    throw ShardError(file + " is from a later version", "upgrade fleetsim");
  const std::string checksum = json.at("checksum");
  json.erase("checksum");
  require(checksum == hex_hash(Luck().of(dump(json))));

  const Shard shard{json.at("shard"), json.at("shards")};
  require(shard.number >= 1 && shard.number <= shard.count && shard.count <= kShardsMax);
  if (files_.empty()) {
    fingerprint_ = json.at("study");
    study_ = {.command = json.at("command"),
              .shard = shard,
              .trials = std::vector<Trial>(json.at("trials").size())};
  } else if (json.at("study") != fingerprint_ || shard.count != study_.shard.count) {
    throw ShardError(
        fmt::format("{} is from another study than {}", file, files_.begin()->second),
        "every shard needs the same version, command, files, flags and number of shards");
  }
  if (const auto [other, is_new] = files_.emplace(shard.number, file); !is_new) {
    throw ShardError(fmt::format("{} and {} are both shard {}/{}", other->second, file,
                                 shard.number, shard.count),
                     "give each shard once");
  }
  // Paths may differ between machines; those of shard 1 are shown.
  const bool describes = files_.size() == 1 || shard.number == 1;
  if (describes) unpack(json.at("checked"), study_.checked = {});
  for (std::size_t index = 0; index < study_.trials.size(); ++index) {
    Trial& trial = study_.trials[index];
    if (describes) unpack(json.at("trials").at(index).at("subject"), trial.subject = {});
    require(trial.subject.runs >= 1 && trial.subject.runs <= kRunsMax);
    trial.outcomes.resize(trial.job_count());
    add_runs(json.at("trials").at(index), trial);
  }
} catch (const ShardError&) {
  throw;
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
  study_.shard = {};
  return std::move(study_);
}

}  // namespace fleetsim
