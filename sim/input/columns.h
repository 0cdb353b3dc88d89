#pragma once

#include <optional>
#include <vector>

#include "sim/input/data_table.h"
#include "sim/input/literals.h"

namespace fleetsim {

/// Some rows of one column.
struct Column {
  const DataTable& table;
  std::size_t index;
  const std::vector<std::size_t>& rows;

  const std::string& name() const { return table.columns[index]; }
  const DataTable::Cell& at(std::size_t position) const { return table.at(rows[position], index); }
};

/// Empty, or a word for a missing value such as NaN.
bool is_blank(std::string_view text);

bool holds_numbers(const Column& column);
/// Whether some cell begins like a number, as "1.2K" does.
bool holds_a_figure(const Column& column);
bool holds_times(const Column& column);
bool is_time_heading(std::string_view heading);
/// Dates without a time of day, and times of day without a date.
bool holds_days(const Column& column);
bool holds_clock_times(const Column& column);
std::vector<Duration> read_clock_times(const Column& column);

/// NaN for a blank cell. The decimal mark is worked out from the whole column unless it is given;
/// if the column could be read both ways, that is an error.
std::vector<double> read_numbers(const Column& column, std::optional<char> decimal);

/// Timestamps, or numbers in `unit`. The same goes for the order of day and month.
std::vector<Timestamp> read_times(const Column& column, DateOrder order,
                                  std::optional<Duration> unit, std::optional<char> decimal);

}  // namespace fleetsim
