// The top-level fields, expectations and assumptions.

#include <fmt/core.h>

#include "sim/input/scenario/fields/assembly.h"

namespace fleetsim::input {
namespace {

using namespace shapes;

const Record& expectation_record() {
  static const Record record = Record{
      "Expectation",
      {
          {"name", text(), "For reports, `extends` and `--set`."},
          {"always", text(), "A condition that holds throughout."},
          {"eventually", text(), "A condition that holds at some moment."},
          {"finally", text(), "A condition that holds at the end."},
          {"that", text(), "A condition that holds at `at`."},
          {"at", moment(), "For `that`."},
          {"by", moment(), "The deadline of `eventually`."},
          {"from", moment(), "The start of the window (0s)."},
          {"until", moment(), "The end of the window (the end of the run)."},
          Field{"probability", number(0, 1), "The share of runs in which it must hold."}.by_default(
              "1"),
      }}.removable();
  return record;
}

Shape shape_of(const AssumptionInfo& info) {
  switch (info.kind) {
    case AssumptionInfo::Kind::kFlag:
      return boolean();
    case AssumptionInfo::Kind::kChoice:
      return choice(info.choices);
    case AssumptionInfo::Kind::kTime:
      return time(info.min);
    case AssumptionInfo::Kind::kInteger:
      return integer(info.min, info.max);
    case AssumptionInfo::Kind::kNumber:
      break;
  }
  return number(info.min, info.max);
}

Record assumptions_record(const ProviderTables& tables) {
  Record record{"Assumptions"};
  for (const AssumptionInfo& info : tables.assumptions) {
    Field field{std::string(info.name), shape_of(info),
                fmt::format("{} ({})", info.meaning, info.rule)};
    const std::string standard = info.format(info.default_value);
    const bool quoted =
        is_any_of(info.kind, AssumptionInfo::Kind::kChoice, AssumptionInfo::Kind::kTime);
    if (standard != "never") field.default_json = quoted ? '"' + standard + '"' : standard;
    record.fields.push_back(std::move(field));
  }
  return record.add(tables.assumption_fields);
}

Record scenario_record(const ProviderTables& tables, const Record& cloud,
                       const ActionRecords& actions, const Record& assumptions) {
  Record record{
      "Scenario",
      {
          Field{"version", integer(1, 1e6), "The format's version."}.by_default("1"),
          {"provider", choice({tables.provider}), "The cloud whose fields and rules apply."},
          {"name", text(), "For reports (the file's name)."},
          {"extends", list(text()), "Files to merge, in order, under this one."},
          Field{"duration", time(1), "How long to simulate, up to 3660d."}.by_default(R"("24h")"),
          Field{"start", timestamp(), "The calendar time of time 0. The default is a Monday."}
              .by_default(R"("2026-01-05T00:00:00Z")"),
          Field{"seed", integer(0, static_cast<double>(kSeedMax)), "The random seed."}.by_default(
              "1"),
          Field{"runs", integer(1, kRunsMax), "How many runs, each with its own random draws."}
              .by_default("1"),
          Field{"cloud", object(cloud), "Zones, types, prices and stock."}.required(),
      }};
  record.add(tables.fleet_fields)
      .add({
          {"timeline", list(action(actions)), "Faults and requests."},
          {"expect", list(object(expectation_record())), "What must hold."},
          Field{"assumptions", object(assumptions), "Undocumented behaviour."}.by_default("{}"),
          {"allow", list(choice<WarningCode>()),
           "Warnings that `--strict` lets pass, and that are not printed."},
      });
  return record.add_inert("$schema description");
}

}  // namespace

ScenarioFormat::ScenarioFormat(ProviderTables tables)
    : tables_(std::move(tables)), actions_(action_records(tables_)) {
  const Record& cloud = add_cloud_record(tables_, records_);
  const Record& assumptions = records_.emplace_back(assumptions_record(tables_));
  shape_ = object(records_.emplace_back(scenario_record(tables_, cloud, actions_, assumptions)));
}

}  // namespace fleetsim::input
