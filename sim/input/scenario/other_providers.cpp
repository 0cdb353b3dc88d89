#include "sim/input/scenario/other_providers.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/input/scenario/scenario_format.h"

namespace fleetsim::input {
namespace {

std::string_view kind_of_object(const Record& record) {
  return record.counterpart.empty() ? record.title : record.counterpart;
}

const Record* find_counterpart(const Shape& shape, const Record& wanted,
                               std::set<const Record*>& seen) {
  if (shape.actions != nullptr) return shape.actions->find(wanted.title);
  for (const Shape& part : shape.parts) {
    if (const Record* found = find_counterpart(part, wanted, seen)) return found;
  }
  if (shape.record == nullptr || !seen.insert(shape.record).second) return nullptr;
  if (kind_of_object(*shape.record) == kind_of_object(wanted)) return shape.record;
  for (const Field& field : shape.record->fields) {
    if (const Record* found = find_counterpart(field.shape, wanted, seen)) return found;
  }
  return nullptr;
}

std::string_view first_step(std::string_view path) { return path.substr(0, path.find('.')); }

/// Empty if `record` has no field for what the other provider's field is about.
std::string_view field_instead(const ProviderTables& own, const Record& record,
                               const ProviderTables& other, std::string_view field) {
  for (const auto& [topic, paths] : other.topics) {
    const auto mine = own.topics.find(topic);
    if (mine == own.topics.end() || std::ranges::count(paths, field, first_step) == 0) continue;
    for (const std::string_view path : mine->second) {
      if (record.exactly(first_step(path)) != nullptr) return path;
    }
  }
  return {};
}

}  // namespace

KeyAdvisor advise_on_other_providers(const Provider& own, std::span<const Provider* const> all) {
  return [&own, all](const std::string& key, const Record& record) -> std::optional<KeyAdvice> {
    for (const Provider* other : all) {
      if (other == &own) continue;
      std::set<const Record*> seen;
      const Record* counterpart = find_counterpart(other->format().shape(), record, seen);
      const Field* field = counterpart != nullptr ? counterpart->spelled(key) : nullptr;
      if (field == nullptr) continue;
      const std::string_view instead =
          field_instead(own.format().tables(), record, other->format().tables(), field->name);
      return KeyAdvice{
          fmt::format("it is a field of the provider {}, and this scenario's is {}", other->name,
                      own.name),
          fmt::format(R"({}, or set "provider": "{}")",
                      instead.empty() ? "remove it" : fmt::format("write `{}` instead", instead),
                      other->name)};
    }
    return std::nullopt;
  };
}

}  // namespace fleetsim::input
