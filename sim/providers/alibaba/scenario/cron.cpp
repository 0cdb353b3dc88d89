#include "sim/providers/alibaba/scenario/cron.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "sim/base/table.h"
#include "sim/input/document/cron_fields.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::alibaba {

using input::cron_values;

namespace {

constexpr int kSunday = 7;

bool drop_suffix(std::string_view& field, char letter) {
  const bool found = !field.empty() && (field.back() | ' ') == (letter | ' ');
  if (found) field.remove_suffix(1);
  return found;
}

void parse_weekday(std::string_view field, DayPattern& pattern) {
  constexpr input::CronRange kWeekdays{"a weekday (1 is Monday)", 1, kSunday};
  const std::vector<std::string_view> nth = input::split(field, '#');
  if (nth.size() == 2) {
    pattern.weekday_ordinal = input::cron_number(nth[1], {"a week", 1, 5});
    field = nth[0];
  } else if (drop_suffix(field, 'L')) {
    pattern.weekday_ordinal = field.empty() ? 0 : -1;
    if (field.empty()) field = "7";
  }
  pattern.weekdays = cron_values(field, kWeekdays);
}

DayPattern parse_days(std::string_view day, std::string_view month, std::string_view weekday) {
  const auto is_open = [](std::string_view field) { return field == "?" || field == "*"; };
  if (!is_open(day) && !is_open(weekday))
    throw std::invalid_argument("with a day or a weekday, the other must be `?`");
  DayPattern pattern{.months = cron_values(month, {"a month", 1, 12})};
  pattern.nearest_workday = drop_suffix(day, 'W');
  pattern.last_day = day == "L" || day == "l";
  if (!pattern.last_day) pattern.days = cron_values(day, {"a day", 1, 31});
  parse_weekday(weekday, pattern);
  return pattern;
}

constexpr input::CronRange kHours{"an hour", 0, 23};

}  // namespace

void parse_recurrence(std::string_view type, std::string_view value, Recurrence& recurrence) {
  if (type == "Daily") {
    recurrence.every_days = input::cron_number(value, {"a number of days", 1, 31});
  } else if (type == "Weekly") {
    const std::uint64_t days = cron_values(value, {"a weekday (0 is Sunday)", 0, 6});
    recurrence.days.weekdays = days | (days & 1U) << index_of(kSunday);
  } else if (type == "Monthly") {
    recurrence.days.days = cron_values(value, {"a day", 1, 31});
  } else {
    const std::vector<std::string_view> fields = input::cron_fields(value);
    input::require_cron_fields(fields, 5, "minute hour day month weekday");
    recurrence.past_the_hour =
        input::cron_number(fields[0], {"one minute (a task runs at most hourly)", 0, 59}) * kMinute;
    recurrence.hours = cron_values(fields[1], kHours);
    recurrence.days = parse_days(fields[2], fields[3], fields[4]);
  }
}

EffectiveWindow parse_effective_window(std::string_view text) {
  std::vector<std::string_view> fields = input::cron_fields(text);
  Duration offset = 8 * kHour;
  if (!fields.empty() && fields[0].starts_with("TZ=")) {
    const std::string_view zone = fields[0].substr(3);
    const std::optional<Timestamp> midnight =
        input::parse_timestamp(fmt::format("1970-01-01T00:00{}", zone));
    if (!midnight || !(zone.starts_with('+') || zone.starts_with('-'))) {
      throw std::invalid_argument(fmt::format("`{}` is not an offset such as +08", zone));
    }
    offset = -*midnight;
    fields.erase(fields.begin());
  }
  input::require_cron_fields(fields, 6, "second minute hour day month ?");
  return {offset, cron_values(fields[0], {"a second", 0, 59}),
          cron_values(fields[1], {"a minute", 0, 59}), cron_values(fields[2], kHours),
          parse_days(fields[3], fields[4], fields[5])};
}

}  // namespace fleetsim::alibaba
