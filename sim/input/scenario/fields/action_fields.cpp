// The fields that all timeline entries have, and those of faults.

#include "sim/input/scenario/fields/assembly.h"
#include "sim/input/scenario/fields/fields.h"

namespace fleetsim::input {
namespace {

using namespace shapes;

Field zone_field() { return {"zone", text(), "Only this zone; or `random`, or `each`."}; }
Field type_field() { return {"instance_type", text(), "Only this type."}; }
Field count_field() { return {"count", integer(1, kGroupSizeMax), "How many."}; }
Field percent_field() {
  return {"percent", number(0, 100), "Or what share: to the nearest, at least one."};
}
Field names_field() { return {"instances", list(text(), 1), "Or which, by name."}; }

std::map<Verb, Record> fault_records() {
  const Field length{"for", random_time_shape(), "How long (to the end)."};
  std::map<Verb, Record> faults;
  faults[Verb::kZoneOutage].add(
      {Field{"zone", text(), "A zone, `random` or `each`."}.required(), length});
  faults[Verb::kStockOut].add(
      {zone_field(), type_field(), {"market", market_shape(), "Only this market."}, length});
  faults[Verb::kSpotReclaim].add(
      {zone_field(),
       type_field(),
       count_field(),
       percent_field(),
       {"stock_out_for", random_time_shape(), "How long those spot pools stay sold out."}});
  faults[Verb::kFailInstances].add({zone_field(), count_field(), percent_field(), names_field()});
  return faults;
}

Record common_action_record(Names verbs) {
  return {"Timeline entry",
          {
              Field{"do", choice(std::move(verbs)), "The action."}.required(),
              {"name", text(), "For reports, `extends` and `--set`."},
              {"group", text(), "Needed if there are several. A fault without it hits all groups."},
              {"at", either({moment(), choice({"worst"})}, "a time, a timestamp or `worst`"),
               "When. With `every`, the first time. `worst` is when it does most harm."},
              {"between", list(moment(), 2, 2),
               "The first and last time that `worst` may be (the whole run)."},
              {"every", random_time_shape(), "Repeats the action."},
              {"when", text(), "Instead of `at`: once, when this condition first holds."},
              {"after", random_time_shape(), "The reaction time after `when` (0s)."},
              {"until", moment(), "With `every` or `when`: not after this."},
              Field{"may_fail", boolean(), "The service may refuse it without failing the run."}
                  .by_default("false"),
          }};
}

}  // namespace

std::vector<Field> selection_fields() { return {zone_field(), count_field(), names_field()}; }

std::vector<Field> node_fault_fields() {
  return {
      zone_field(),
      count_field(),
      percent_field(),
      names_field(),
      {"for", random_time_shape(), "They recover by themselves after this (never)."},
      Field{"cured_by", choice<NodeFault::Fix>(), "The mildest repair that works."}.by_default(
          R"("restart")"),
      Field{"component", choice({"kubelet", "runtime"}), "A dead runtime is noticed sooner."}
          .by_default(R"("kubelet")"),
  };
}

ActionRecords action_records(const ProviderTables& tables) {
  std::map<Verb, Record> own_fields = fault_records();
  own_fields.insert(tables.requests.begin(), tables.requests.end());
  Names verbs;
  for (const auto& [verb, own] : own_fields) verbs.push_back(name_of(verb));

  ActionRecords actions{.common = common_action_record(std::move(verbs))};
  actions.any.add(actions.common.fields);
  for (auto& [verb, own] : own_fields) {
    actions.any.add(own.fields);
    Record record{std::string(name_of(verb)), actions.common.fields, own.summary, own.listed};
    record.add(std::move(own.fields)).removable();
    actions.by_verb.push_back(std::move(record));
  }
  return actions;
}

}  // namespace fleetsim::input
