#include "sim/report/json/shard_records.h"

namespace fleetsim::report::shard {
namespace {

double position_of_choice(const AssumptionInfo& info, const std::string& choice) {
  const std::vector<std::string_view>& choices = info.choices;
  const auto found = std::ranges::find(choices, choice);
  if (found == choices.end()) throw UnknownName(choice);
  return static_cast<double>(found - choices.begin());
}

}  // namespace

const AssumptionInfo& RecordCodec::assumption_named(const std::string& name) const {
  for (const AssumptionInfo& info : table_) {
    if (info.name == name) return info;
  }
  throw UnknownName(name);
}

Json RecordCodec::pack(const AssumptionSet& used) const {
  Json list = Json::array();
  for (const AssumptionInfo& info : table_) {
    if (used[info.id.index]) list.push_back(info.name);
  }
  return list;
}

Json RecordCodec::pack(const AssumptionValues& values) const {
  Json named;
  for (const AssumptionInfo& info : table_) {
    const double value = values[info.id];
    named[std::string(info.name)] =
        info.kind == AssumptionInfo::Kind::kChoice ? Json(info.format(value)) : json_number(value);
  }
  return named;
}

void RecordCodec::unpack(const Json& json, AssumptionSet& used) const {
  for (const Json& name : json) used.set(assumption_named(name).id.index);
}

void RecordCodec::unpack(const Json& json, AssumptionValues& values) const {
  for (const auto& item : json.items()) {
    const AssumptionInfo& info = assumption_named(item.key());
    values[info.id] = info.kind == AssumptionInfo::Kind::kChoice
                          ? position_of_choice(info, item.value())
                          : item.value().get<double>();
  }
}

}  // namespace fleetsim::report::shard
