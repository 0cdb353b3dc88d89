#pragma once

#include <optional>
#include <string_view>

#include "sim/base/calendar.h"

namespace fleetsim::input {

/// A finite number in plain or exponent form, with a point for decimals.
std::optional<double> parse_number(std::string_view text);

constexpr bool is_ascii_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_ascii_letter(char letter) {
  return (letter | ' ') >= 'a' && (letter | ' ') <= 'z';
}
bool begins_with_digit(std::string_view text);

/// Takes the characters that pass `accepts` off the start of `text`.
template <class Accepts>
std::string_view take_while(std::string_view& text, Accepts accepts) {
  std::size_t length = 0;
  while (length < text.size() && accepts(text[length])) ++length;
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(length);
  return taken;
}

/// "90s", "1h30m", "1.5d", "2w", "500ms", or a bare number of seconds. Not "5M", which could
/// as well be months or millions.
std::optional<Duration> parse_duration(std::string_view text);
/// The same, without rounding to the millisecond.
std::optional<double> parse_seconds(std::string_view text);

/// How to read 3/4/2026.
enum class DateOrder : std::uint8_t { kUnknown, kDayFirst, kMonthFirst, kYearFirst };

/// A date with an optional time and offset, as ISO 8601, spreadsheets and logs spell it. No offset
/// means UTC. Without an `order`, dates such as 3/4/2026 are not read. It is defined in
/// series/cells/timestamps.cpp, the only file that sees the date library.
std::optional<Timestamp> parse_timestamp(std::string_view text,
                                         DateOrder order = DateOrder::kUnknown);

}  // namespace fleetsim::input
