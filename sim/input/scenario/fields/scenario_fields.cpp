// The top-level fields, the timeline, expectations and assumptions.

#include <fmt/core.h>

#include "sim/input/scenario/fields/fields.h"
#include "sim/model/spec/scenario_spec.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/spellings.h"

namespace fleetsim {
namespace {

using namespace shapes;

Field zone(std::string meaning) { return {"zone", text(), std::move(meaning)}; }
Field instance_type() { return {"instance_type", text(), "Only this type."}; }
Field count() { return {"count", integer(1, kGroupSizeMax), "How many."}; }
Field percent() {
  return {"percent", number(0, 100), "Or what share: to the nearest, at least one."};
}
Field instances() { return {"instances", list(text(), 1), "Or which, by name."}; }

std::vector<Field> refresh_fields() {
  static const Record checkpoint{
      "Checkpoint", {Field{"percentage", integer(1, 100), "Of the whole group."}.required()}};
  return {
      Field{"configuration", text(), "Target: one of the group's configurations."}.also(
          {"desired_configuration_scaling_configuration_id"}),
      {"desired_configuration_image_id", text(),
       "Target: the active configuration with this image."},
      {"desired_configuration_launch_template_id", text(), "Target: a launch template."},
      {"desired_configuration_launch_template_version", text(), "A number, `Default` or `Latest`."},
      template_overrides_field("desired_configuration_launch_template_overrides"),
      containers_field("desired_configuration_containers",
                       "Target: changes to an ECI group's containers."),
      Field{"min_healthy_percentage", integer(0, 100), "Stays in service."}.by_default("80"),
      Field{"max_healthy_percentage", integer(100, 200), "May exist at once."}.by_default("120"),
      Field{"skip_matching", boolean(), "Keep instances that match the target."}.by_default("true"),
      {"checkpoints", list(either({integer(1, 100), object(checkpoint)})),
       "Ascending percentages, ending with 100."},
      Field{"checkpoint_pause_time", integer(1, 2880), "In **minutes**."}.by_default("60"),
  };
}

std::vector<Field> own_fields(Verb verb) {
  const Field where = zone("Only this zone; or `random`, or `each`.");
  const Field length = Field{"for", random_time_shape(), "How long (to the end)."};
  const Field decrease =
      Field{"decrease_desired_capacity", boolean(), "Lower the desired capacity too."}.by_default(
          "true");
  const auto hooks = [](const char* standard) {
    return Field{"lifecycle_hook", boolean(), "Run the hooks."}.by_default(standard);
  };
  switch (verb) {
    case Verb::kZoneOutage:
      return {zone("A zone, `random` or `each`.").required(), length};
    case Verb::kStockOut:
      return {where,
              instance_type(),
              {"market", choice({name_of(Market::kOnDemand), name_of(Market::kSpot)}),
               "Only this market."},
              length};
    case Verb::kSpotReclaim:
      return {where,
              instance_type(),
              count(),
              percent(),
              {"stock_out_for", random_time_shape(), "How long those spot pools stay sold out."}};
    case Verb::kFailInstances:
      return {where, count(), percent(), instances()};
    case Verb::kSet:
      return changeable_group_fields();
    case Verb::kUpdateNodePool:
      return pool_update_fields();
    case Verb::kOfferUpdate:
      return {Field{"kind", choice<ManagedUpdate>(), "What a managed pool is to take."}.by_default(
          R"("upgrade")")};
    case Verb::kNodeNotReady:
      return {
          where,
          count(),
          percent(),
          instances(),
          {"for", random_time_shape(), "They recover by themselves after this (never)."},
          Field{"cured_by", choice<NodeFault::Cure>(), "The mildest repair that works."}.by_default(
              R"("restart")"),
          Field{"component", choice({"kubelet", "runtime"}), "A dead runtime is noticed sooner."}
              .by_default(R"("kubelet")")};
    case Verb::kExecuteRule:
      return {Field{"rule", text(), "A simple or step rule."}.required(),
              {"metric_value", number(-1e15), "For a step rule."},
              {"breach_threshold", number(-1e15), "For a step rule."}};
    case Verb::kStartRefresh:
      return Record{"", refresh_fields()}
          .add_inert("scaling_group_id")
          .add_unsupported("status", "add a `cancel_refresh` or `rollback_refresh` action instead")
          .add_not_modelled("strategy", "the vendor does not say what it does; remove it")
          .fields;
    case Verb::kSuspendProcess:
    case Verb::kResumeProcess:
      return {Field{"process", choice(names_in(kProcessNames)), "Which."}.required()};
    case Verb::kProtect:
    case Verb::kUnprotect:
    case Verb::kEnterStandby:
    case Verb::kExitStandby:
      return {where, count(), instances()};
    case Verb::kAttach:
      return Record{"", {where, count(), instances(), hooks("false")}}
          .add_inert("entrusted")
          .fields;
    case Verb::kDetach:
      return {where, count(), instances(), decrease, hooks("false")};
    case Verb::kRemove:
      return {where, count(), instances(), decrease, hooks("true")};
    default:
      return {};
  }
}

const Record& expectation_record() {
  static const Record record{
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
      }};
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

const Record& assumptions_record() {
  static const Record record = [] {
    Record all{"Assumptions"};
    for (const AssumptionInfo& info : assumption_table()) {
      Field field{std::string(info.name), shape_of(info),
                  fmt::format("{} ({})", info.meaning, info.rule)};
      const std::string standard = info.format(info.default_value);
      const bool quoted =
          info.kind == AssumptionInfo::Kind::kChoice || info.kind == AssumptionInfo::Kind::kTime;
      if (standard != "never") field.default_json = quoted ? '"' + standard + '"' : standard;
      all.fields.push_back(std::move(field));
    }
    return all.add({
        {"remedy_policies", list(choice({"COST_OPTIMIZED", "COMPOSABLE"}), 1),
         "Another way to write `remedy_under_composable`. (MIX-11)"},
        {.name = "split_by", .shape = choice({"capacity"}), .effect = Field::Effect::kNone},
    });
  }();
  return record;
}

const Record& scenario_record() {
  static const Record record = Record{
      "Scenario",
      {
          Field{"version", integer(1, 1e6), "The format's version."}.by_default("1"),
          {"name", text(), "For reports (the file's name)."},
          {"extends", list(text()), "Files to merge, in order, under this one."},
          Field{"duration", time(1), "How long to simulate, up to 3660d."}.by_default(R"("24h")"),
          Field{"start", timestamp(), "The calendar time of time 0. The default is a Monday."}
              .by_default(R"("2026-01-05T00:00:00Z")"),
          Field{"seed", integer(0, 0x1p53 - 1), "The random seed."}.by_default("1"),
          Field{"runs", integer(1, kRunsMax), "How many runs, each with its own random draws."}
              .by_default("1"),
          Field{"cloud", object(cloud_record()), "Zones, types, prices and stock."}.required(),
          {"launch_templates", map(object(launch_template_record())), "By id."},
          {"groups", map(object(group_record())),
           "Scaling groups. A scenario needs these, or node pools."},
          {"node_pools", map(object(node_pool_record())),
           "Kubernetes node pools. Each counts as a group."},
          {"workloads", map(object(workload_record())), "The pods that run on them."},
          Field{"cluster", object(cluster_record()), "What the pools share."}.by_default("{}"),
          Field{"autoscaler", object(autoscaler_record()), "The cluster autoscaler."}.by_default(
              "{}"),
          {"timeline", list({.kind = Shape::Kind::kAction}), "Faults and requests."},
          {"expect", list(object(expectation_record())), "What must hold."},
          Field{"assumptions", object(assumptions_record()), "Undocumented behaviour."}.by_default(
              "{}"),
          {"allow", list(choice<WarningCode>()),
           "Warnings that `--strict` lets pass, and that are not printed."},
      }}.add_inert("$schema description");
  return record;
}

}  // namespace

const Shape& scenario_shape() {
  static const Shape shape = object(scenario_record());
  return shape;
}

const Record& common_action_record() {
  static const Record record{
      "Timeline entry",
      {
          Field{"do", choice<Verb>(), "The action."}.required(),
          {"name", text(), "For reports, `extends` and `--set`."},
          {"group", text(), "Needed if there are several. A fault without it hits all groups."},
          {"at", moment(), "When. With `every`, the first time."},
          {"every", random_time_shape(), "Repeats the action."},
          {"when", text(), "Instead of `at`: once, when this condition first holds."},
          {"after", random_time_shape(), "The reaction time after `when` (0s)."},
          {"until", moment(), "With `every` or `when`: not after this."},
          Field{"may_fail", boolean(), "The service may refuse it without failing the run."}
              .by_default("false"),
      }};
  return record;
}

const Record& action_record(Verb verb) {
  static const std::vector<Record> records = [] {
    std::vector<Record> all;
    for (const Verb each : IdRange<Verb>(kCountOf<Verb>)) {
      all.push_back(
          Record{std::string(name_of(each)), common_action_record().fields}.add(own_fields(each)));
    }
    return all;
  }();
  return records[index_of(verb)];
}

const Record& any_action_record() {
  static const Record record = [] {
    Record all;
    for (const Verb verb : IdRange<Verb>(kCountOf<Verb>)) all.add(action_record(verb).fields);
    return all;
  }();
  return record;
}

}  // namespace fleetsim
