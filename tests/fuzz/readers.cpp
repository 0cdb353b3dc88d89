#include "tests/fuzz/readers.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "sim/api/make_loader.h"
#include "sim/engine/random.h"
#include "sim/input/document/spelling.h"
#include "sim/providers/alibaba/scenario/cron.h"
#include "sim/report/reports.h"
#include "sim/run/simulation.h"

namespace fleetsim {

using input::Loader;

namespace {

using FileTexts = std::map<std::string, std::string>;

constexpr const char* kQuietScenario = R"({
  "duration": "1h", "cloud": {"zones": ["a"], "instance_types": {"t": {"vcpu": 2, "price": 0.1}}},
  "groups": {"web": {"min_size": 2, "max_size": 2,
    "configurations": {"v1": {"instance_types": ["t"]}}}}})";

constexpr const char* kQuietAwsScenario = R"({
  "provider": "aws", "duration": "1h", "cloud": {"zones": ["a"]},
  "launch_templates": {"web": {"instance_type": "m6i.large"}},
  "groups": {"web": {"min_size": 1, "max_size": 2, "launch_template": {"id": "web"}}}})";

constexpr const char* kClusterScenario = R"({
  "duration": "1h",
  "cloud": {"zones": ["a", "b"], "instance_types": {"t": {"vcpu": 4, "memory_gib": 16, "price": 1}}},
  "node_pools": {"main": {"instance_types": ["t"], "scaling_config": {"min_size": 1, "max_size": 6}}},
  "timeline": [{"at": "5m", "do": "zone_outage", "zone": "a", "for": "10m"}]})";

constexpr const char* kBusyScenario = R"({
  "duration": "1h",
  "cloud": {"zones": ["a", "b"], "instance_types": {
    "t": {"vcpu": 2, "memory_gib": 8, "price": 0.1, "spot_price": 0.03}}},
  "groups": {"web": {"min_size": 1, "max_size": 9, "desired_capacity": 4,
    "configurations": {"v1": {"instance_types": ["t"]}}, "load": {"demand": 300, "per_vcpu": 50}}},
  "node_pools": {"main": {"instance_types": ["t"], "desired_size": 1}},
  "workloads": {"api": {"replicas": 2, "cpu": "500m"}},
  "timeline": [
    {"at": "5m", "do": "start_refresh", "group": "web", "desired_configuration_image_id": "v2"},
    {"at": "20m", "do": "zone_outage", "zone": "a", "for": "10m"}]})";

Loader loader_of(FileTexts files) {
  const auto read = [files = std::move(files)](const std::string& path,
                                               const std::string& encoding) {
    const auto found = files.find(path);
    if (found == files.end()) throw input::Unreadable("there is no such file");
    return input::decode_source(path, found->second, encoding);
  };
  return api::make_loader({}, {}, read);
}

/// A large run is slow without being a bug, and would keep the fuzzer from small ones.
bool is_small(const ScenarioSpec& scenario) {
  double size = 0;
  for (const GroupSpec& group : scenario.groups)
    size += group.settings.desired.value_or(group.settings.min_size);
  for (const Workload& workload : scenario.cluster.workloads) {
    for (const Series::Step& step : workload.replicas->steps) size += step.value;
  }
  return size <= 300;
}

/// The search for the worst time of a fault takes many runs, so it gets the latest that is allowed.
std::shared_ptr<const ScenarioSpec> with_every_time_set(const ScenarioSpec& scenario) {
  auto copy = std::make_shared<ScenarioSpec>(scenario);
  for (TimelineEntry& entry : copy->timeline) {
    if (entry.worst_until) entry.at = std::exchange(entry.worst_until, std::nullopt);
  }
  return copy;
}

void play_briefly(const ScenarioSpec& loaded) {
  constexpr std::size_t kFewEvents = 1000;
  if (!is_small(loaded)) return;
  const std::shared_ptr<const ScenarioSpec> scenario = with_every_time_set(loaded);
  study::Trial trial(scenario);
  trial.subject.runs = 1;
  trial.subject.zones.resize(std::min<std::size_t>(trial.subject.zones.size(), 1));
  run::Simulation simulation(*scenario, trial.id_of(0));
  std::size_t events = 0;
  simulation.after_each_step([&] {
    if (++events == kFewEvents) throw run::Interrupted();
  });
  try {
    trial.outcomes.emplace_back(simulation.run());
  } catch (const run::Interrupted&) {
    return;
  } catch (const OverLimit&) {
    return;
  }
  const study::Result result = study::summarise(trial);
  check(!report::run_json(result).empty() &&
            !report::run_page(result, std::nullopt, report::Style::kPlain).empty(),
        "a result has no report");
}

/// A run and its reports cost many times what the reading does, so only one input in eight gets
/// them. The bytes decide which, so that a finding repeats.
bool is_played(std::string_view bytes) { return RandomKey().of(bytes).bits() % 8 == 0; }

void check_refusal(const input::InputError& refusal) {
  const input::Diagnostic& first = refusal.errors().at(0);
  check(!first.message.empty() && !first.help.empty(), "a refusal lacks its cause or remedy");
}

/// False if the input is refused.
bool load_and_play(Loader& loader, const input::LoadRequest& request, bool plays) {
  try {
    const input::Loaded loaded = loader.load(request);
    if (plays) play_briefly(*loaded.scenario);
    return true;
  } catch (const input::InputError& refusal) {
    check_refusal(refusal);
    return false;
  }
}

/// Puts the file, with the options on the first line, between the two parts of a setting.
void feed_table(std::string_view bytes, std::string_view before, std::string_view after) {
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  const std::string options = line.starts_with("{\"") ? "," + std::string(line.substr(1)) : "}";
  const std::string data(bytes.substr(std::min(line.size() + 1, bytes.size())));
  Loader loader = loader_of({{"quiet", kQuietScenario}, {"data", data}});
  const std::string setting = fmt::format(R"({}{{"file": "data"{}{})", before, options, after);
  load_and_play(loader, {.files = {"quiet"}, .settings = {setting}}, is_played(bytes));
}

}  // namespace

void feed_scenario(std::string_view bytes) {
  Loader loader = loader_of({{"input", std::string(bytes)}});
  load_and_play(loader, {.files = {"input"}}, is_played(bytes));
}

void feed_expression(std::string_view bytes) {
  const std::string text(bytes);
  Loader loader = loader_of(
      {{"busy", kBusyScenario}, {"checks", R"({"expect": [{"always": "1 > 0"}], "timeline": [
                                {"name": "late", "when": "1 > 0", "do": "stock_out"}]})"}});
  // Few of them parse, and only a run evaluates those that do.
  if (!load_and_play(loader, {.files = {"busy"}, .metrics = {text}}, true)) return;
  load_and_play(
      loader,
      {.files = {"busy", "checks"}, .settings = {"expect[0].always+timeline.late.when=" + text}},
      true);
}

void feed_series(std::string_view bytes) {
  feed_table(bytes, R"(groups.web.load={"per_instance": 100, "demand": )", "}");
}

void feed_jobs(std::string_view bytes) {
  feed_table(bytes, R"(groups.web.jobs={"duration": "1m", "trace": )", "}");
}

void feed_catalog(std::string_view bytes) {
  Loader loader = loader_of({{"quiet", kQuietScenario}, {"data", std::string(bytes)}});
  load_and_play(loader,
                {.files = {"quiet"}, .settings = {R"(cloud={"catalog": {"file": "data"}})"}},
                is_played(bytes));
}

void feed_cron(std::string_view bytes) {
  if (std::ranges::count(bytes, ' ') >= 4) {
    Loader loader = loader_of({{"quiet", kQuietAwsScenario}});
    const std::string setting =
        fmt::format(R"(groups.web.schedules.s={{"recurrence": "{}", "min_size": 2}})", bytes);
    load_and_play(loader, {.files = {"quiet"}, .settings = {setting}}, is_played(bytes));
  }
  constexpr Timestamp kFirst = 20'458 * kDay;  // 5 January 2026.
  for (const char* type : {"Daily", "Weekly", "Monthly", "Cron"}) {
    try {
      Recurrence recurrence{.first = kFirst, .last = kNever, .hours = 1};
      alibaba::parse_recurrence(type, bytes, recurrence);
      const std::optional<Timestamp> next = recurrence.next(kFirst, kFirst + 400 * kDay);
      check(next.value_or(kFirst) >= kFirst, "a task runs before its launch");
    } catch (const std::invalid_argument&) {
      continue;
    }
  }
  try {
    const EffectiveWindow window = alibaba::parse_effective_window(bytes);
    check(window.contains(kFirst) == window.contains(kFirst + Duration{999}),
          "a window changes within a second");
  } catch (const std::invalid_argument&) {
    return;
  }
}

void feed_import(std::string_view bytes) {
  FileTexts files;
  input::LoadRequest request;
  for (const std::string_view line : input::split(bytes, '\n'))
    files[request.files.emplace_back(fmt::format("input-{}", request.files.size()))] = line;
  if (files.empty()) return;
  Loader loader = loader_of(std::move(files));
  if (!load_and_play(loader, request, is_played(bytes))) return;
  request.is_before_plan = loader.compare_sides(request).has_before;
  if (request.is_before_plan) load_and_play(loader, request, false);
}

void feed_manifests(std::string_view bytes) {
  Loader loader = loader_of({{"cluster", kClusterScenario}, {"input.yaml", std::string(bytes)}});
  load_and_play(loader, {.files = {"cluster", "input.yaml"}}, is_played(bytes));
}

}  // namespace fleetsim
