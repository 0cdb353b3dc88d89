#include "sim/input/document/literals.h"

#include <charconv>

#include "sim/input/document/spelling.h"

namespace fleetsim::input {
namespace {

std::optional<Duration> unit_of(std::string_view word) {
  const std::string unit = fold(word);
  const auto is = [&](std::string_view brief, std::string_view usual, std::string_view full) {
    const std::string_view singular =
        std::string_view(unit).substr(0, unit.find_last_not_of('s') + 1);
    return unit == brief || singular == usual || singular == full;
  };
  if (unit == "ms") return Duration{1};
  if (is("s", "sec", "second")) return kSecond;
  if (is("m", "min", "minute")) return kMinute;
  if (is("h", "hr", "hour")) return kHour;
  if (is("d", "day", "day")) return kDay;
  if (is("w", "wk", "week")) return 7 * kDay;
  return std::nullopt;
}

}  // namespace

bool begins_with_digit(std::string_view text) { return !text.empty() && is_ascii_digit(text[0]); }

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::optional<double> parse_seconds(std::string_view text) {
  if (const std::optional<double> seconds = parse_number(text)) {
    return *seconds < 0 ? std::nullopt : seconds;
  }
  text = trim(text);
  if (text.ends_with('M') && parse_number(text.substr(0, text.size() - 1))) return std::nullopt;
  double seconds = 0;
  const auto is_space = [](char letter) { return letter == ' '; };
  do {
    const auto amount = parse_number(
        take_while(text, [](char letter) { return is_ascii_digit(letter) || letter == '.'; }));
    take_while(text, is_space);
    const std::optional<Duration> unit = unit_of(take_while(text, is_ascii_letter));
    if (!amount || !unit) return std::nullopt;
    seconds += *amount * to_seconds(*unit);
    take_while(text, is_space);
  } while (!text.empty());
  return seconds;
}

std::optional<Duration> parse_duration(std::string_view text) {
  const std::optional<double> seconds = parse_seconds(text);
  return seconds ? std::optional(from_seconds(*seconds)) : std::nullopt;
}

}  // namespace fleetsim::input
