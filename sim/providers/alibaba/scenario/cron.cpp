#include "sim/providers/alibaba/scenario/cron.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"
#include "sim/model/states.h"

namespace fleetsim {
namespace {

constexpr int kSunday = 7;

struct Range {
  const char* noun;
  int min;
  int max;
};

int number_in(std::string_view text, Range range) {
  const double number = parse_number(text).value_or(-100);
  if (number < range.min || number > range.max || std::trunc(number) != number) {
    throw std::invalid_argument(
        fmt::format("`{}` is not {} from {} to {}", text, range.noun, range.min, range.max));
  }
  return static_cast<int>(number);
}

/// `*`, `a`, `a-b`, `a/b`, `a-b/c`, and lists of these, as a bit for each value.
std::uint64_t values_of(std::string_view field, Range range) {
  std::uint64_t bits = 0;
  for (const std::string_view item : split(field, ',')) {
    const std::vector<std::string_view> stepped = split(trim(item), '/');
    const std::vector<std::string_view> ends = split(stepped[0], '-');
    const bool all = stepped[0] == "*" || stepped[0] == "?";
    const int first = all ? range.min : number_in(ends[0], range);
    int last = all || stepped.size() > 1 ? range.max : first;
    if (ends.size() > 1) last = number_in(ends[1], {range.noun, first, range.max});
    if (stepped.size() > 2 || ends.size() > 2)
      throw std::invalid_argument(fmt::format("`{}` is not a value or a range", item));
    const int step = stepped.size() > 1 ? number_in(stepped[1], {"a step", 1, range.max}) : 1;
    for (int value = first; value <= last; value += step)
      bits |= std::uint64_t{1} << index_of(value);
  }
  return bits;
}

bool drop_suffix(std::string_view& field, char letter) {
  const bool found = !field.empty() && (field.back() | ' ') == (letter | ' ');
  if (found) field.remove_suffix(1);
  return found;
}

void parse_weekday(std::string_view field, DayPattern& pattern) {
  constexpr Range kWeekdays{"a weekday (1 is Monday)", 1, kSunday};
  const std::vector<std::string_view> nth = split(field, '#');
  if (nth.size() == 2) {
    pattern.weekday_ordinal = number_in(nth[1], {"a week", 1, 5});
    field = nth[0];
  } else if (drop_suffix(field, 'L')) {
    pattern.weekday_ordinal = field.empty() ? 0 : -1;
    if (field.empty()) field = "7";
  }
  pattern.weekdays = values_of(field, kWeekdays);
}

DayPattern parse_days(std::string_view day, std::string_view month, std::string_view weekday) {
  const auto is_open = [](std::string_view field) { return field == "?" || field == "*"; };
  if (!is_open(day) && !is_open(weekday))
    throw std::invalid_argument("with a day or a weekday, the other must be `?`");
  DayPattern pattern{.months = values_of(month, {"a month", 1, 12})};
  pattern.nearest_workday = drop_suffix(day, 'W');
  pattern.last_day = day == "L" || day == "l";
  if (!pattern.last_day) pattern.days = values_of(day, {"a day", 1, 31});
  parse_weekday(weekday, pattern);
  return pattern;
}

std::vector<std::string_view> fields_of(std::string_view text) {
  std::vector<std::string_view> fields = split(trim(text), ' ');
  std::erase(fields, "");
  return fields;
}

void require_fields(const std::vector<std::string_view>& fields, std::size_t count,
                    const char* form) {
  if (fields.size() != count) {
    throw std::invalid_argument(
        fmt::format("it has {} fields, but needs {}: {}", fields.size(), count, form));
  }
}

constexpr Range kHours{"an hour", 0, 23};

}  // namespace

void parse_recurrence(std::string_view type, std::string_view value, Recurrence& recurrence) {
  if (type == "Daily") {
    recurrence.every_days = number_in(value, {"a number of days", 1, 31});
  } else if (type == "Weekly") {
    const std::uint64_t days = values_of(value, {"a weekday (0 is Sunday)", 0, 6});
    recurrence.days.weekdays = days | (days & 1U) << index_of(kSunday);
  } else if (type == "Monthly") {
    recurrence.days.days = values_of(value, {"a day", 1, 31});
  } else {
    const std::vector<std::string_view> fields = fields_of(value);
    require_fields(fields, 5, "minute hour day month weekday");
    recurrence.past_the_hour =
        number_in(fields[0], {"one minute (a task runs at most hourly)", 0, 59}) * kMinute;
    recurrence.hours = values_of(fields[1], kHours);
    recurrence.days = parse_days(fields[2], fields[3], fields[4]);
  }
}

EffectiveWindow parse_effective_window(std::string_view text) {
  std::vector<std::string_view> fields = fields_of(text);
  Duration offset = 8 * kHour;
  if (!fields.empty() && fields[0].starts_with("TZ=")) {
    const std::string_view zone = fields[0].substr(3);
    const std::optional<Timestamp> midnight =
        parse_timestamp(fmt::format("1970-01-01T00:00{}", zone));
    if (!midnight || !(zone.starts_with('+') || zone.starts_with('-'))) {
      throw std::invalid_argument(fmt::format("`{}` is not an offset such as +08", zone));
    }
    offset = -*midnight;
    fields.erase(fields.begin());
  }
  require_fields(fields, 6, "second minute hour day month ?");
  return {offset, values_of(fields[0], {"a second", 0, 59}),
          values_of(fields[1], {"a minute", 0, 59}), values_of(fields[2], kHours),
          parse_days(fields[3], fields[4], fields[5])};
}

}  // namespace fleetsim
