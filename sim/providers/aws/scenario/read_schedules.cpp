// A group's scheduled actions.

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <stdexcept>

#include "sim/input/document/cron_fields.h"
#include "sim/input/document/spelling.h"
#include "sim/input/document/time_zones.h"
#include "sim/input/scenario/readers.h"
#include "sim/providers/aws/scenario/readers.h"

namespace fleetsim::aws {

using input::Context;
using input::Node;

namespace {

/// `names` are those of the values from `range.min` on.
std::uint64_t named_cron_values(std::string_view field, std::string_view names,
                                input::CronRange range) {
  std::string numbered(field);
  // As the end of a range, Sunday is the week's last day.
  boost::ireplace_all(numbered, "-SUN", "-7");
  int value = range.min;
  for (const std::string_view name : input::split(names, ' '))
    boost::ireplace_all(numbered, name, std::to_string(value++));
  return input::cron_values(numbered, range);
}

/// Throws std::invalid_argument, saying what is wrong with the text.
void parse_unix_cron(std::string_view text, Recurrence& recurrence) {
  const std::vector<std::string_view> fields = input::cron_fields(text);
  input::require_cron_fields(fields, 5, "minute hour day month weekday");
  recurrence.minutes = input::cron_values(fields[0], {"a minute", 0, 59});
  recurrence.hours = input::cron_values(fields[1], {"an hour", 0, 23});
  DayPattern by_date{.months = named_cron_values(fields[3],
                                                 "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC",
                                                 {"a month", 1, 12})};
  DayPattern by_weekday = by_date;
  by_date.days = input::cron_values(fields[2], {"a day", 1, 31});
  const std::uint64_t weekdays = named_cron_values(fields[4], "SUN MON TUE WED THU FRI SAT",
                                                   {"a weekday (0 is Sunday)", 0, 7});
  by_weekday.weekdays = weekdays | (weekdays & 1U) << 7U;
  recurrence.days = by_date;
  // In Unix cron, a day and a weekday that are both given each suffice.
  if (fields[2].find_first_of("*?") != 0 && fields[4].find_first_of("*?") != 0) {
    recurrence.other_days = by_weekday;
  } else {
    recurrence.days.weekdays = by_weekday.weekdays;
  }
}

/// Only a warning, since Terraform makes such a schedule out of omitted sizes, and a plan with one
/// is still worth a drill.
void check_sizes_agree(const Context& context, const Node& node, const ScheduledTask& task) {
  const int min = task.min_size.value_or(0);
  const int desired = task.desired.value_or(min);
  if (min <= desired && desired <= task.max_size.value_or(desired)) return;
  context.warn(WarningCode::kTaskRejected, node,
               fmt::format("the sizes of the schedule {} contradict each other, so it always fails",
                           task.name),
               "make min_size <= desired_capacity <= max_size");
}

Recurrence read_recurrence(const Context& context, const Node& node) {
  const ScenarioSpec& scenario = context.scenario;
  const Node* cron = node.get("recurrence");
  const Node* first =
      cron != nullptr ? node.get("start_time") : context.require(node, "start_time");
  Recurrence recurrence{.first = scenario.start +
                                 (first != nullptr ? context.moment(*first) : -kMinute)};
  if (cron == nullptr) {
    recurrence.last = recurrence.first;
    recurrence.hours.set();
    recurrence.past_the_hour = recurrence.first - round_down(recurrence.first, kHour);
    return recurrence;
  }
  const Node* last = node.get("end_time");
  recurrence.last = last != nullptr ? scenario.start + context.moment(*last) : kNever;
  if (first != nullptr && last != nullptr && recurrence.last < recurrence.first)
    context.error(*last, "`end_time` is before `start_time`", "give a later `end_time`");
  try {
    parse_unix_cron(cron->text, recurrence);
  } catch (const std::invalid_argument& problem) {
    context.error(*cron, fmt::format("`recurrence` is wrong: {}", problem.what()),
                  R"(write it as in "30 7 * * MON-FRI")");
  }
  const Node* zone = node.get("time_zone");
  if (zone == nullptr) return recurrence;
  if (auto offsets = input::offsets_of_time_zone(
          zone->text, scenario.start, scenario.start + std::min(scenario.duration, kDurationMax))) {
    recurrence.offsets = std::move(*offsets);
  } else {
    context.error(*zone, fmt::format("this system knows no time zone `{}`", zone->text),
                  "give an IANA name such as America/New_York, or install tzdata");
  }
  return recurrence;
}

}  // namespace

std::vector<ScheduledTask> read_schedules(const Context& context, const Node& node,
                                          const GroupSpec& group) {
  std::vector<ScheduledTask> tasks;
  std::map<Timestamp, std::string> starts;
  for (const Node& schedule : node.items("schedules")) {
    const ScheduledTask& task = tasks.emplace_back(
        ScheduledTask{.name = schedule.key,
                      .recurrence = read_recurrence(context, schedule),
                      .min_size = read_capacity(context, schedule, "min_size", group),
                      .max_size = read_capacity(context, schedule, "max_size", group),
                      .desired = read_capacity(context, schedule, "desired_capacity", group)});
    if (!task.min_size && !task.max_size && !task.desired)
      context.conflict(schedule, schedule, "the schedule sets no size",
                       "give some of `min_size`, `max_size` and `desired_capacity`");
    check_sizes_agree(context, schedule, task);
    const Node* start = schedule.find("start_time");
    if (start == nullptr) continue;
    if (const auto [other, is_new] = starts.emplace(task.recurrence.first, task.name); !is_new)
      context.warn(
          WarningCode::kTaskRejected, *start,
          fmt::format("the service refuses a schedule that starts together with {}; here both run",
                      other->second),
          "move one of them by a minute");
  }
  return tasks;
}

}  // namespace fleetsim::aws
