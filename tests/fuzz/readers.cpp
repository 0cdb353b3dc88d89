#include "tests/fuzz/readers.h"

#include <map>

#include "sim/api/providers.h"
#include "sim/import/importer.h"
#include "sim/input/loading/loader.h"
#include "sim/providers/alibaba/scenario/cron.h"
#include "sim/report/reports.h"
#include "sim/run/simulation.h"

namespace fleetsim {

using input::Loader;

namespace {

using FileTexts = std::map<std::string, std::string>;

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
  return Loader(api::providers(), {},
                std::make_unique<import::InfrastructureImporter>(api::providers()), read);
}

/// A large run is slow without being a bug, and would keep the fuzzer from small ones.
void play_briefly(const std::shared_ptr<const ScenarioSpec>& scenario) {
  constexpr int kSmallFleet = 3000;
  constexpr std::size_t kFewEvents = 20'000;
  std::int64_t fleet = 0;
  for (const GroupSpec& group : scenario->groups)
    fleet += group.settings.desired.value_or(group.settings.min_size);
  if (fleet > kSmallFleet) return;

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

void load_and_play(Loader& loader, const input::LoadRequest& request) {
  try {
    play_briefly(loader.load(request).scenario);
  } catch (const input::InputError& refusal) {
    const input::Diagnostic& first = refusal.errors().at(0);
    check(!first.message.empty() && !first.help.empty(), "a refusal lacks its cause or remedy");
  }
}

}  // namespace

void feed_scenario(std::string_view bytes) {
  Loader loader = loader_of({{"input", std::string(bytes)}});
  load_and_play(loader, {.files = {"input"}});
}

void feed_expression(std::string_view bytes) {
  const std::string text(bytes);
  Loader loader = loader_of(
      {{"busy", kBusyScenario}, {"checks", R"({"expect": [{"always": "1 > 0"}], "timeline": [
                                {"name": "late", "when": "1 > 0", "do": "stock_out"}]})"}});
  load_and_play(loader, {.files = {"busy"}, .metrics = {text}});
  load_and_play(loader, {.files = {"busy", "checks"},
                         .settings = {"expect[0].always+timeline.late.when=" + text}});
}

void feed_series(std::string_view bytes) {
  const std::string options(bytes.substr(0, bytes.find('\n')));
  const std::string data(bytes.substr(std::min(options.size() + 1, bytes.size())));
  Loader loader = loader_of({{"busy", kBusyScenario}, {"data", data}});
  load_and_play(loader,
                {.files = {"busy"},
                 .settings = {R"(groups.web.load.demand={"file": "data")" + options + "}"}});
  load_and_play(loader,
                {.files = {"busy"},
                 .settings = {"groups.web.load=null",
                              R"(groups.web.jobs={"duration": "1m", "trace": {"file": "data")" +
                                  options + "}}"}});
  if (data.starts_with('{'))
    load_and_play(loader, {.files = {"busy"}, .settings = {"cloud.catalog.file=data"}});
}

void feed_cron(std::string_view bytes) {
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
  Loader loader = loader_of({{"input", std::string(bytes)}});
  try {
    const input::Import* import = loader.compare_sides({.files = {"input"}}).import;
    if (import == nullptr) return;
    load_and_play(loader, {.files = {"input"}});
    if (import->before) load_and_play(loader, {.files = {"input"}, .is_before_plan = true});
  } catch (const input::InputError&) {
    return;
  }
}

void feed_manifests(std::string_view bytes) {
  Loader loader = loader_of({{"busy", kBusyScenario}, {"input.yaml", std::string(bytes)}});
  load_and_play(loader, {.files = {"busy", "input.yaml"}});
}

}  // namespace fleetsim
