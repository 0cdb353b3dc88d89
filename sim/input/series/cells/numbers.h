#pragma once

#include <optional>
#include <vector>

#include "sim/input/series/cells/table_column.h"

namespace fleetsim::input {

/// Whether it is a number with either decimal mark, and with any sign or unit that is understood.
bool is_number(std::string_view text);

inline bool holds_numbers(const TableColumn& column) { return column.mostly(is_number); }

/// Whether some cell begins like a number, as "12 ms" does but an IP address does not.
bool holds_a_figure(const TableColumn& column);

/// Worked out from the whole column. If it could be read both ways, that is an error, or a warning
/// where one way is much the likelier.
char find_decimal_mark(const TableColumn& column, std::vector<SeriesWarning>& warnings);

/// NaN for a blank cell. A unit such as `req/min` must agree with `per`; without a `per`, the
/// numbers are times, and may have no unit at all.
std::vector<double> read_numbers(const TableColumn& column, char decimal,
                                 std::optional<Duration> per);

}  // namespace fleetsim::input
