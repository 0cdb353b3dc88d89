#include "sim/model/assumptions.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/check.h"

namespace fleetsim::inline model {

std::string AssumptionInfo::format(double value) const {
  switch (kind) {
    case Kind::kFlag:
      return value != 0 ? "true" : "false";
    case Kind::kChoice:
      return std::string(choices.at(static_cast<std::size_t>(value)));
    case Kind::kTime:
      return from_seconds(value) == kNever ? "never" : duration_literal(from_seconds(value));
    default:
      return fmt::format("{}", value);
  }
}

namespace assumption_rows {

using Kind = AssumptionInfo::Kind;

AssumptionInfo flag(AssumptionId id, Text name, Text rule, bool by_default, Text meaning) {
  return {id, name, rule, Kind::kFlag, by_default ? 1.0 : 0.0, meaning};
}

AssumptionInfo choice(AssumptionId id, Text name, Text rule, std::vector<Text> choices,
                      Text meaning, int by_default) {
  return {id, name, rule, Kind::kChoice, 1.0 * by_default, meaning, std::move(choices)};
}

AssumptionInfo time(AssumptionId id, Text name, Text rule, Duration by_default, Text meaning) {
  return {id, name, rule, Kind::kTime, to_seconds(by_default), meaning};
}

AssumptionInfo period(AssumptionId id, Text name, Text rule, Duration by_default, Text meaning) {
  return {id, name, rule, Kind::kTime, to_seconds(by_default), meaning, {}, 1};
}

AssumptionInfo count(AssumptionId id, Text name, Text rule, int by_default, int min, int max,
                     Text meaning) {
  return {id, name, rule, Kind::kInteger, 1.0 * by_default, meaning, {}, 1.0 * min, 1.0 * max};
}

AssumptionInfo share(AssumptionId id, Text name, Text rule, double by_default, double max,
                     Text meaning) {
  return {id, name, rule, Kind::kNumber, by_default, meaning, {}, 0, max};
}

AssumptionInfo factor(AssumptionId id, Text name, Text rule, double by_default, double max,
                      Text meaning) {
  return {id, name, rule, Kind::kNumber, by_default, meaning, {}, 1, max};
}

}  // namespace assumption_rows

AssumptionValues::AssumptionValues() {
  static const AssumptionTable none;
  table_ = &none;
}

AssumptionValues::AssumptionValues(const AssumptionTable& table) : table_(&table) {
  for (const AssumptionInfo& row : table) values_.at(row.id.index) = row.default_value;
}

const AssumptionInfo& AssumptionValues::info(AssumptionId id) const {
  const auto found = std::ranges::find(*table_, id, &AssumptionInfo::id);
  check(found != table_->end(), "the provider's table lacks an assumption");
  return *found;
}

}  // namespace fleetsim::inline model
