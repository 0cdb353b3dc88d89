#include "sim/report/json/shard_records.h"

#include "sim/providers/alibaba/assumptions.h"

namespace fleetsim::shard {
namespace {

const AssumptionInfo& assumption_named(const std::string& name) {
  for (const AssumptionInfo& info : assumption_table()) {
    if (info.name == name) return info;
  }
  throw UnknownName(name);
}

double position_of_choice(const AssumptionInfo& info, const std::string& choice) {
  const std::vector<std::string_view>& choices = info.choices;
  const auto found = std::ranges::find(choices, choice);
  if (found == choices.end()) throw UnknownName(choice);
  return static_cast<double>(found - choices.begin());
}

}  // namespace

Json pack(const AssumptionSet& assumptions_used) {
  Json list = Json::array();
  for (const AssumptionInfo& info : assumption_table()) {
    if (assumptions_used[info.id.index]) list.push_back(info.name);
  }
  return list;
}

Json pack(const AssumptionValues& values) {
  Json named;
  for (const AssumptionInfo& info : assumption_table()) {
    const double value = values[info.id];
    named[std::string(info.name)] =
        info.kind == AssumptionInfo::Kind::kChoice ? Json(info.format(value)) : json_number(value);
  }
  return named;
}

void unpack(const Json& json, AssumptionSet& assumptions_used) {
  for (const Json& name : json) assumptions_used.set(assumption_named(name).id.index);
}

void unpack(const Json& json, AssumptionValues& values) {
  values = AssumptionValues(assumption_table());
  for (const auto& item : json.items()) {
    const AssumptionInfo& info = assumption_named(item.key());
    values[info.id] = info.kind == AssumptionInfo::Kind::kChoice
                          ? position_of_choice(info, item.value())
                          : item.value().get<double>();
  }
}

}  // namespace fleetsim::shard
