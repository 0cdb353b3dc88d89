#pragma once

#include <optional>
#include <vector>

#include "sim/input/document/literals.h"
#include "sim/input/series/cells/table_column.h"

namespace fleetsim::input {

/// What is not given is worked out from the whole column. If that could be read in two ways, it is
/// an error.
struct TimeNotation {
  DateOrder order = DateOrder::kUnknown;
  std::optional<double> unit;  // In seconds.
  std::optional<char> decimal;
};

bool holds_times(const TableColumn& column);
/// Dates without a time of day, and times of day without a date.
bool holds_days(const TableColumn& column);
bool holds_clock_times(const TableColumn& column);

/// Timestamps, offsets such as 1h30m, or numbers.
std::vector<Timestamp> read_times(const TableColumn& column, const TimeNotation& notation);
std::vector<Duration> read_clock_times(const TableColumn& column);

/// For the times of one series: refuses a clock that passes midnight without a date, and warns of
/// numbers that were taken for seconds under a heading that does not bear that out.
void check_times(const TableColumn& column, const TimeNotation& notation,
                 const std::vector<Timestamp>& times, std::vector<SeriesWarning>& warnings);

/// From 1979 to 2096, the number of digits tells the unit of a Unix time. In seconds.
std::optional<double> unit_of_unix_time(double number);

}  // namespace fleetsim::input
