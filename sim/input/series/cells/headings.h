#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace fleetsim::input {

/// Whether it has any of these in it, whatever its letter case.
bool heading_has(std::string_view heading, std::span<const std::string_view> parts);

/// Whether a heading can only be that of the rows' times, as `timestamp` and `minute` are, but not
/// `Time [ms]`, which could be a latency.
bool is_time_heading(std::string_view heading);

/// Whether its first word is one such as `time` or `elapsed`, or it is nothing but a unit.
bool begins_like_time_heading(std::string_view heading);

/// The unit, in seconds, that the heading of a column of times gives its numbers.
std::optional<double> unit_in_heading(std::string_view heading);

/// "ms", "minutes" or "小时", in seconds.
std::optional<double> parse_time_unit(std::string_view word);

}  // namespace fleetsim::input
