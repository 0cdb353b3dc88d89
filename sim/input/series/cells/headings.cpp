#include "sim/input/series/cells/headings.h"

#include <algorithm>
#include <string>
#include <vector>

#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"
#include "sim/model/states.h"

namespace fleetsim::input {
namespace {

/// The unit of a heading that can only be a time's, such as `time_ms`; 0 if it gives no unit.
std::optional<Duration> read_time_heading(std::string_view heading) {
  // In `time2` or `5min`, the digits may count anything.
  if (std::ranges::any_of(heading, is_ascii_digit)) return std::nullopt;
  std::string name = fold(heading);
  std::erase_if(name, [](char letter) { return letter == '(' || letter == ')'; });
  if (name == "t" || name == "ts" || name == "@timestamp") return Duration{};
  bool names_time = false;
  for (const std::string_view word :
       words("timestamp", "datetime", "timein", "time", "date", "epoch", "unixtime", "unix",
             "elapsed", "offset", "period", "时间")) {
    if (!name.starts_with(word)) continue;
    name.erase(0, word.size());
    names_time = true;
    if (name.empty() || name == "utc" || name == "t" || name == "ts") return Duration{};
  }
  // On its own, `min` is more often a minimum and `s` or `d` anything at all.
  return names_time || name.size() > 3 || name == "day" ? parse_duration("1" + name) : std::nullopt;
}

/// `Time [min]`, `time_min` and `timeMin` all give `time` and `min`.
std::vector<std::string> words_of_heading(std::string_view heading) {
  std::string spaced;
  for (std::size_t at = 0; at < heading.size(); ++at) {
    const char letter = heading[at];
    const bool is_bracket =
        std::ranges::count(words("（", "）", "【", "】"), heading.substr(at, 3)) > 0;
    if (is_bracket) at += 2;
    if (at > 0 && letter >= 'A' && letter <= 'Z' && heading[at - 1] >= 'a') spaced += ' ';
    const bool is_in_word =
        is_ascii_letter(letter) || is_ascii_digit(letter) || (letter & 0x80) != 0;
    spaced += is_in_word && !is_bracket ? letter : ' ';
  }
  std::vector<std::string> found;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) found.push_back(fold(word));
  }
  return found;
}

}  // namespace

std::optional<double> parse_time_unit(std::string_view word) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"ns nsec nano nanos nanosecond nanoseconds 纳秒", 1e-9},
      {"us µs μs usec micro micros microsecond microseconds 微秒", 1e-6},
      {"msec msecs milli millis millisec millisecond milliseconds 毫秒", 1e-3},
      {"秒", 1},
      {"分 分钟", 60},
      {"小时", 3600},
      {"天", 86'400}};
  for (const auto& [spellings, seconds] : kUnits) {
    if (std::ranges::count(split(spellings, ' '), word) > 0) return seconds;
  }
  if (!std::ranges::all_of(word, is_ascii_letter) || word.empty()) return std::nullopt;
  const std::optional<Duration> unit = parse_duration("1" + std::string(word));
  return unit ? std::optional(to_seconds(*unit)) : std::nullopt;
}

bool heading_has(std::string_view heading, std::span<const std::string_view> parts) {
  const std::string name = fold(heading);
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return name.find(part) != std::string::npos; });
}

bool is_time_heading(std::string_view heading) { return read_time_heading(heading).has_value(); }

bool begins_like_time_heading(std::string_view heading) {
  const std::vector<std::string> parts = words_of_heading(heading);
  if (parts.empty() || !unit_in_heading(heading)) return false;
  return is_time_heading(parts[0]) || (parts.size() == 1 && parts[0].size() > 3);
}

std::optional<double> unit_in_heading(std::string_view heading) {
  const Duration plain = read_time_heading(heading).value_or(Duration{});
  if (plain > Duration{}) return to_seconds(plain);
  const std::vector<std::string> parts = words_of_heading(heading);
  if (parts.empty()) return std::nullopt;
  // The unit comes first in `minute_of_day` and `hours since start`, and there is none in
  // `time_of_day`. Otherwise it comes last: `min_time` and `hour_start` have none.
  const auto is_link = [](const std::string& word) {
    return std::ranges::count(words("of", "since", "from", "after", "elapsed"), word) > 0;
  };
  if (parts.size() > 1 && is_link(parts[1])) {
    if (const std::optional<double> unit = parse_time_unit(parts[0])) return unit;
  }
  const bool is_whole = parts.size() > 1 && parts[parts.size() - 2] == "of";
  return is_whole ? std::nullopt : parse_time_unit(parts.back());
}

}  // namespace fleetsim::input
