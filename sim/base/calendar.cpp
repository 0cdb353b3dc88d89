#include "sim/base/calendar.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim::inline base {
namespace {

constexpr int kSaturday = 6;
constexpr int kSunday = 7;
constexpr int kWeek = 7;

struct Date {
  int year;
  int month;
  int day;
  int weekday;
  int month_length;
};

Date date_of(Timestamp moment) {
  namespace chrono = std::chrono;
  const chrono::sys_days day{chrono::floor<chrono::days>(moment)};
  const chrono::year_month_day date{day};
  const auto number = [](auto part) { return static_cast<int>(static_cast<unsigned>(part)); };
  return {static_cast<int>(date.year()), number(date.month()), number(date.day()),
          number(chrono::weekday{day}.iso_encoding()),
          number((date.year() / date.month() / chrono::last).day())};
}

/// The Monday to Friday nearest to `day`, without leaving the month of `date`.
int nearest_workday_to(int day, const Date& date) {
  const int weekday = ((date.weekday - 1 + day - date.day) % kWeek + kWeek) % kWeek + 1;
  if (weekday == kSaturday) return day == 1 ? day + 2 : day - 1;
  if (weekday == kSunday) return day == date.month_length ? day - 2 : day + 1;
  return day;
}

std::size_t units_into(Timestamp moment, Duration whole, Duration unit) {
  return static_cast<std::size_t>((moment - round_down(moment, whole)) / unit);
}

}  // namespace

std::string format_timestamp(Timestamp timestamp) {
  const Date date = date_of(timestamp);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", date.year, date.month, date.day,
                     units_into(timestamp, kDay, kHour), units_into(timestamp, kHour, kMinute),
                     units_into(timestamp, kMinute, kSecond));
}

bool DayPattern::matches(Timestamp day) const {
  const Date date = date_of(day);
  const auto has = [](const auto& set, int value) { return set[static_cast<std::size_t>(value)]; };
  if (!has(months, date.month) || !has(weekdays, date.weekday)) return false;
  if (weekday_ordinal > 0 && (date.day - 1) / kWeek + 1 != weekday_ordinal) return false;
  if (weekday_ordinal < 0 && date.day + kWeek <= date.month_length) return false;
  const auto is_chosen = [&](int number) {
    return last_day ? number == date.month_length : has(days, number);
  };
  if (!nearest_workday) return is_chosen(date.day);
  for (int number = 1; number <= date.month_length; ++number) {
    if (is_chosen(number) && nearest_workday_to(number, date) == date.day) return true;
  }
  return false;
}

bool EffectiveWindow::contains(Timestamp moment) const {
  const Timestamp local = moment + utc_offset;
  return seconds[units_into(local, kMinute, kSecond)] &&
         minutes[units_into(local, kHour, kMinute)] && hours[units_into(local, kDay, kHour)] &&
         days.matches(local);
}

std::optional<Timestamp> Recurrence::next_on_clock(Timestamp from, Timestamp until) const {
  for (Timestamp day = round_down(from, kDay); day <= until; day += kDay) {
    if ((day - round_down(first, kDay)) / kDay % every_days != 0) continue;
    if (!days.matches(day) && !(other_days && other_days->matches(day))) continue;
    for (std::size_t hour = 0; hour < hours.size(); ++hour) {
      const Timestamp begins = day + static_cast<int>(hour) * kHour;
      if (!hours[hour] || begins + kHour <= from) continue;
      for (std::size_t minute = 0; minute < minutes.size(); ++minute) {
        if (minutes.any() ? !minutes[minute] : minute > 0) continue;
        const Timestamp run = begins + static_cast<int>(minute) * kMinute + past_the_hour;
        if (run >= from && run <= until) return run;
      }
    }
  }
  return std::nullopt;
}

std::optional<Timestamp> Recurrence::next(Timestamp from, Timestamp until) const {
  from = std::max(from, first);
  until = std::min(until, last);
  if (offsets.empty()) return next_on_clock(from, until);
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    const auto [since, offset] = offsets[index];
    const Timestamp ends = index + 1 < offsets.size() ? offsets[index + 1].first : kNever;
    if (ends <= from) continue;
    const std::optional<Timestamp> run =
        next_on_clock(std::max(from, since) + offset, std::min(until, ends - Duration{1}) + offset);
    if (run) return *run - offset;
  }
  return std::nullopt;
}

}  // namespace fleetsim::inline base
