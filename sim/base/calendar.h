#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/base/time.h"

namespace fleetsim::inline base {

/// A calendar moment: the time since 1970-01-01T00:00Z.
using Timestamp = Duration;

/// ISO 8601 in UTC, to the second.
std::string format_timestamp(Timestamp timestamp);

/// The days that a cron pattern or a recurrence picks. Weekdays run from 1 (Monday) to 7.
struct DayPattern {
  std::bitset<13> months = ~0ULL;
  std::bitset<32> days = ~0ULL;
  std::bitset<8> weekdays = ~0ULL;
  bool last_day = false;
  /// Move the chosen day to the nearest Monday to Friday within its month.
  bool nearest_workday = false;
  /// Only the nth such weekday of the month; -1 for the last, 0 for all.
  int weekday_ordinal = 0;

  /// `day` is any moment of the day in question.
  bool matches(Timestamp day) const;
};

/// The seconds during which an alarm may act.
struct EffectiveWindow {
  Duration utc_offset{};
  std::bitset<60> seconds;
  std::bitset<60> minutes;
  std::bitset<24> hours;
  DayPattern days;

  bool contains(Timestamp moment) const;
};

/// A time zone's offsets from UTC, each with the moment from which it holds. Empty for UTC.
using UtcOffsets = std::vector<std::pair<Timestamp, Duration>>;

/// When a scheduled task runs.
struct Recurrence {
  Timestamp first{};
  Timestamp last{};  // Equal to `first` for a task that runs once.
  int every_days = 1;
  DayPattern days;
  std::bitset<24> hours;
  Duration past_the_hour{};
  /// If any is set, it runs that long after each of these minutes, not after the hour.
  std::bitset<60> minutes;
  /// It runs on these days too.
  std::optional<DayPattern> other_days;
  /// Of the time zone that the days and hours are in. A time that the clocks skip has no run, and
  /// one that they repeat has two.
  UtcOffsets offsets;

  /// The first run in [from, until].
  std::optional<Timestamp> next(Timestamp from, Timestamp until) const;

 private:
  std::optional<Timestamp> next_on_clock(Timestamp from, Timestamp until) const;
};

}  // namespace fleetsim::inline base
