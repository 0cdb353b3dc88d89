#include "sim/report/shard/shard_records.h"

namespace fleetsim::shard {
namespace {

Assumption assumption_named(const std::string& name) {
  for (const Assumption assumption : IdRange<Assumption>(kGuessCount)) {
    if (describe(assumption).name == name) return assumption;
  }
  throw UnknownName(name);
}

double position_of_choice(Assumption assumption, const std::string& choice) {
  const std::vector<std::string_view>& choices = describe(assumption).choices;
  const auto found = std::ranges::find(choices, choice);
  if (found == choices.end()) throw UnknownName(choice);
  return static_cast<double>(found - choices.begin());
}

}  // namespace

Json pack(const AssumptionSet& assumptions_used) {
  Json list = Json::array();
  for (const Assumption assumption : IdRange<Assumption>(kGuessCount)) {
    if (assumptions_used[index_of(assumption)]) list.push_back(describe(assumption).name);
  }
  return list;
}

Json pack(const AssumptionValues& values) {
  Json named;
  for (const Assumption assumption : IdRange<Assumption>(kGuessCount)) {
    const double value = values[index_of(assumption)];
    named[std::string(describe(assumption).name)] =
        describe(assumption).kind == AssumptionInfo::Kind::kChoice
            ? Json(format_assumption(assumption, value))
            : json_number(value);
  }
  return named;
}

void unpack(const Json& json, AssumptionSet& assumptions_used) {
  for (const Json& name : json) assumptions_used.set(index_of(assumption_named(name)));
}

void unpack(const Json& json, AssumptionValues& values) {
  for (const auto& item : json.items()) {
    const Assumption assumption = assumption_named(item.key());
    values[index_of(assumption)] = describe(assumption).kind == AssumptionInfo::Kind::kChoice
                                       ? position_of_choice(assumption, item.value())
                                       : item.value().get<double>();
  }
}

}  // namespace fleetsim::shard
