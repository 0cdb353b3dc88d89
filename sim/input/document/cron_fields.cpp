#include "sim/input/document/cron_fields.h"

#include <fmt/core.h>

#include <stdexcept>

#include "sim/base/table.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::input {

int cron_number(std::string_view text, CronRange range) {
  const double number = parse_number(text).value_or(-100);
  if (number < range.min || number > range.max || std::trunc(number) != number) {
    throw std::invalid_argument(
        fmt::format("`{}` is not {} from {} to {}", text, range.noun, range.min, range.max));
  }
  return static_cast<int>(number);
}

std::uint64_t cron_values(std::string_view field, CronRange range) {
  std::uint64_t bits = 0;
  for (const std::string_view item : split(field, ',')) {
    const std::vector<std::string_view> stepped = split(trim(item), '/');
    const std::vector<std::string_view> ends = split(stepped[0], '-');
    const bool all = stepped[0] == "*" || stepped[0] == "?";
    const int first = all ? range.min : cron_number(ends[0], range);
    int last = all || stepped.size() > 1 ? range.max : first;
    if (ends.size() > 1) last = cron_number(ends[1], {range.noun, first, range.max});
    if (stepped.size() > 2 || ends.size() > 2)
      throw std::invalid_argument(fmt::format("`{}` is not a value or a range", item));
    const int step = stepped.size() > 1 ? cron_number(stepped[1], {"a step", 1, range.max}) : 1;
    for (int value = first; value <= last; value += step)
      bits |= std::uint64_t{1} << index_of(value);
  }
  return bits;
}

std::vector<std::string_view> cron_fields(std::string_view text) {
  std::vector<std::string_view> fields = split(trim(text), ' ');
  std::erase(fields, "");
  return fields;
}

void require_cron_fields(const std::vector<std::string_view>& fields, std::size_t count,
                         const char* form) {
  if (fields.size() != count) {
    throw std::invalid_argument(
        fmt::format("it has {} fields, but needs {}: {}", fields.size(), count, form));
  }
}

}  // namespace fleetsim::input
