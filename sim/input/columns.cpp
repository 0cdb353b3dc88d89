#include "sim/input/columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "sim/input/diagnostics.h"
#include "sim/input/spelling.h"
#include "sim/model/vocabulary.h"

namespace fleetsim {
namespace {

constexpr std::size_t kSampleCells = 20;
constexpr auto kNowhere = std::string_view::npos;

/// Without a percent or currency sign, and without spaces or apostrophes between the digits. Other
/// signs stay, so that 1.5万 is refused rather than read as 1.5.
std::string bare(std::string_view text) {
  constexpr auto kDecorations =
      words(" ", "\u00A0", "\u2009", "\u202F", "'", "’", "%", "％", "$", "€", "£", "¥", "￥", "元");
  std::string figure;
  while (!text.empty()) {
    const auto* found = std::ranges::find_if(
        kDecorations, [text](std::string_view sign) { return text.starts_with(sign); });
    if (found == kDecorations.end()) figure += text.front();
    text.remove_prefix(found == kDecorations.end() ? 1 : found->size());
  }
  return figure;
}

/// Whether `mark` stands where thousands separators would: 1,234 and 12,345,678 but not 0,123.
bool groups_thousands(std::string_view figure, char mark) {
  const std::vector<std::string_view> groups = split(figure, mark);
  const auto is_three = [](std::string_view group) { return group.size() == 3; };
  return !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
         std::all_of(groups.begin() + 1, groups.end(), is_three);
}

std::optional<double> parse_figure(std::string_view text, char decimal) {
  if (decimal == '.') {
    if (const std::optional<double> plain = parse_number(text)) return plain;
  }
  std::string figure = bare(text);
  const char thousands = decimal == '.' ? ',' : '.';
  if (figure.find(thousands, figure.find(decimal)) != kNowhere) return std::nullopt;
  if (figure.find(thousands) != kNowhere &&
      !groups_thousands(std::string_view(figure).substr(0, figure.find(decimal)), thousands)) {
    return std::nullopt;
  }
  std::erase(figure, thousands);
  std::ranges::replace(figure, decimal, '.');
  return parse_number(figure);
}

char find_decimal_mark(const Column& column) {
  if (column.table.separator == 0) return '.';
  const DataTable::Cell* doubtful = nullptr;
  for (std::size_t position = 0; position < column.rows.size(); ++position) {
    const DataTable::Cell& cell = column.at(position);
    if (std::ranges::none_of(cell.text, [](char letter) { return letter == '.' || letter == ','; }))
      continue;
    const std::optional<double> with_point = parse_figure(cell.text, '.');
    const std::optional<double> with_comma = parse_figure(cell.text, ',');
    if (with_point.has_value() != with_comma.has_value()) return with_point ? '.' : ',';
    // 1.234 is taken at its word, except between semicolons, where decimal commas are at home.
    const bool plain = cell.text.find(',') == kNowhere && column.table.separator != ';';
    if (with_point && !plain && doubtful == nullptr) doubtful = &cell;
  }
  if (doubtful == nullptr) return '.';
  fail_at(column.table.span_of(*doubtful),
          fmt::format("`{}` could have a decimal mark or a thousands separator", doubtful->text),
          R"(add "decimal": "." or "decimal": "," to the series)");
}

template <class Fits>
bool mostly(const Column& column, Fits fits) {
  std::size_t seen = 0;
  std::size_t fitting = 0;
  for (std::size_t position = 0; position < column.rows.size() && seen < kSampleCells; ++position) {
    const std::string_view text = column.at(position).text;
    if (is_blank(text)) continue;
    ++seen;
    if (fits(text)) ++fitting;
  }
  return seen > 0 && 2 * fitting >= seen;
}

bool is_timestamp(std::string_view text) {
  return parse_timestamp(text, DateOrder::kDayFirst) ||
         parse_timestamp(text, DateOrder::kMonthFirst) ||
         parse_timestamp(text, DateOrder::kYearFirst);
}

/// The unit that a heading such as `time_ms` or `minute` gives its numbers; 0 if it names a time
/// but no unit, and none if it names no time.
std::optional<Duration> unit_in_heading(std::string_view heading) {
  // In `time2` or `5min`, the digits may count anything.
  if (heading.find_first_of("0123456789") != std::string_view::npos) return std::nullopt;
  std::string name = fold(heading);
  std::erase_if(name, [](char letter) { return letter == '(' || letter == ')'; });
  bool names_time = name == "t" || name == "ts";
  for (const std::string_view word :
       words("timestamp", "datetime", "timein", "time", "date", "epoch", "unixtime", "unix",
             "elapsed", "offset", "period", "时间")) {
    if (!name.starts_with(word)) continue;
    name.erase(0, word.size());
    names_time = true;
    if (name.empty() || name == "utc") return Duration{};
  }
  if (name == "t" || name == "ts") return Duration{};
  // On its own, `min` is more often a minimum and `s` or `d` anything at all.
  return names_time || name.size() > 3 || name == "day" ? parse_duration("1" + name) : std::nullopt;
}

DateOrder find_day_and_month_order(const Column& column) {
  const DataTable::Cell* doubtful = nullptr;
  for (std::size_t position = 0; position < column.rows.size(); ++position) {
    const DataTable::Cell& cell = column.at(position);
    if (parse_timestamp(cell.text)) return DateOrder::kUnknown;
    const auto day_first = parse_timestamp(cell.text, DateOrder::kDayFirst);
    const auto month_first = parse_timestamp(cell.text, DateOrder::kMonthFirst);
    if (day_first.has_value() != month_first.has_value()) {
      return day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
    }
    if (day_first != month_first && doubtful == nullptr) doubtful = &cell;
  }
  if (doubtful == nullptr) return DateOrder::kDayFirst;
  fail_at(column.table.span_of(*doubtful),
          fmt::format("`{}` could have the day or the month first", doubtful->text),
          R"(add "date_order": "dmy" or "date_order": "mdy" to the series)");
}

/// From the earliest to the latest; `kNever` if some cell cannot be read in this order.
Duration extent_of(const Column& column, DateOrder order) {
  Timestamp earliest = kNever;
  Timestamp latest = -kNever;
  for (std::size_t position = 0; position < column.rows.size(); ++position) {
    const std::optional<Timestamp> time = parse_timestamp(column.at(position).text, order);
    if (!time) return kNever;
    earliest = std::min(earliest, *time);
    latest = std::max(latest, *time);
  }
  return latest - earliest;
}

/// 26/3/11 and 26/3/12 are valid with the day first, but then lie a year apart.
DateOrder find_date_order(const Column& column) {
  const DateOrder order = find_day_and_month_order(column);
  if (order == DateOrder::kUnknown ||
      extent_of(column, order) <= extent_of(column, DateOrder::kYearFirst))
    return order;
  fail_at(column.table.span_of(column.at(0)),
          fmt::format("`{}` could have the year first or last", column.at(0).text),
          R"(add "date_order" to the series: "ymd", "dmy" or "mdy")");
}

/// 20260301, with or without the hour, the minute and the second after it.
std::optional<Timestamp> parse_packed_date(std::string_view digits) {
  constexpr std::size_t kDate = 8;
  const bool fits = digits.size() >= kDate && digits.size() <= 14 && digits.size() % 2 == 0 &&
                    (digits.starts_with("199") || digits.starts_with("20")) &&
                    digits.find_first_not_of("0123456789") == kNowhere;
  if (!fits) return std::nullopt;
  return parse_timestamp(fmt::format("{}T{:0<6}", digits.substr(0, kDate), digits.substr(kDate)));
}

/// None unless every cell is one.
std::optional<std::vector<Timestamp>> read_packed_dates(const Column& column) {
  std::vector<Timestamp> times;
  for (std::size_t position = 0; position < column.rows.size(); ++position) {
    const std::optional<Timestamp> time = parse_packed_date(column.at(position).text);
    if (!time) return std::nullopt;
    times.push_back(*time);
  }
  return times;
}

/// In seconds.
double find_unit(const Column& column, const std::vector<double>& numbers) {
  const Duration stated = unit_in_heading(column.name()).value_or(Duration{});
  if (stated > Duration{}) return to_seconds(stated);
  const auto [least, most] = std::ranges::minmax(numbers);
  // From 1979 to 2096, the number of digits tells an epoch's unit.
  for (const double unit : {1e-3, 1e-6, 1e-9}) {
    if (least * unit > 3e8 && most * unit < 4e9) return unit;
  }
  const bool serial_days = least > 20'000 && most < 80'000;  // 1954 to 2119 in a spreadsheet.
  const bool packed_dates = (least > 19e6 && most < 21e6) || most >= 1e11;
  if (!serial_days && !packed_dates) return 1;
  fail_at(column.table.span_of(column.at(0)),
          fmt::format("`{}` could be a number of seconds or a date", column.at(0).text),
          serial_days ? R"(add "time_unit": "s", or "d" for a spreadsheet's day numbers)"
                      : R"(add "time_unit", or check the dates and write them as 2026-01-05)");
}

/// "1h30m", or a stopwatch's "01:30:00".
std::optional<Duration> parse_offset(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() == 1) return parse_duration(text);
  if (parts.size() > 3) return std::nullopt;
  return parse_duration(
      fmt::format("{}h{}m{}s", parts[0], parts[1], parts.size() > 2 ? parts[2] : "0"));
}

/// "08:30" or "8:30 PM", as the time since midnight.
std::optional<Duration> parse_clock(std::string_view text) {
  return text.find(':') == kNowhere ? std::nullopt
                                    : parse_timestamp(fmt::format("1970-01-01 {}", text));
}

[[noreturn]] void fail_on_time(const Column& column, std::size_t position) {
  const DataTable::Cell& cell = column.at(position);
  fail_at(column.table.span_of(cell),
          fmt::format("`{}` in the column `{}` is not a time", cell.text, column.name()),
          "write it as in 2026-01-05 08:00:00, with any time zone as +08:00, or remove the row");
}

/// Sorting 23:00, 00:00, 01:00 would put the evening after the night.
void refuse_passing_midnight(const Column& column, const std::vector<Timestamp>& times) {
  const auto turn = std::ranges::is_sorted_until(times);
  if (turn == times.end() || std::ranges::is_sorted(times, std::greater())) return;
  const DataTable::Cell& cell = column.at(index_of(turn - times.begin()));
  if (cell.text.find(':') == kNowhere) return;
  fail_at(column.table.span_of(cell),
          fmt::format("the clock goes back to `{}`, which could be the next day or the same",
                      cell.text),
          "add a column of dates, or sort the rows");
}

}  // namespace

bool is_blank(std::string_view text) {
  if (text.size() > 4 || begins_with_digit(text)) return false;
  const std::string word = fold(text);
  return word.empty() || word == "nan" || word == "null" || word == "n/a" || word == "na" ||
         word == "#n/a";
}

bool holds_numbers(const Column& column) {
  return mostly(column, [](std::string_view text) {
    return parse_figure(text, '.') || parse_figure(text, ',');
  });
}

bool holds_a_figure(const Column& column) {
  return std::ranges::any_of(column.rows, [&](std::size_t row) {
    return begins_with_digit(bare(column.table.at(row, column.index).text.substr(0, 4)));
  });
}

bool is_time_heading(std::string_view heading) { return unit_in_heading(heading).has_value(); }

bool holds_times(const Column& column) {
  if (holds_numbers(column)) return is_time_heading(column.name());
  return mostly(column,
                [](std::string_view text) { return is_timestamp(text) || parse_offset(text); });
}

std::vector<double> read_numbers(const Column& column, std::optional<char> decimal) {
  const char mark = decimal ? *decimal : find_decimal_mark(column);
  std::vector<double> numbers(column.rows.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t position = 0; position < numbers.size(); ++position) {
    const DataTable::Cell& cell = column.at(position);
    if (is_blank(cell.text)) continue;
    const std::optional<double> number = parse_figure(cell.text, mark);
    if (!number || *number < 0 || *number > 1e19) {
      fail_at(column.table.span_of(cell),
              fmt::format("`{}` in the column `{}` is not a number from 0 to 1e19", cell.text,
                          column.name()),
              "correct it, or leave it blank to keep the value before it");
    }
    numbers[position] = *number;
  }
  return numbers;
}

std::vector<Timestamp> read_times(const Column& column, DateOrder order,
                                  std::optional<Duration> unit, std::optional<char> decimal) {
  std::vector<Timestamp> times;
  if (holds_numbers(column)) {
    if (auto dates = unit ? std::nullopt : read_packed_dates(column)) return std::move(*dates);
    const std::vector<double> numbers = read_numbers(column, decimal);
    const auto blank =
        std::ranges::find_if(numbers, [](double number) { return std::isnan(number); });
    if (blank != numbers.end()) fail_on_time(column, index_of(blank - numbers.begin()));
    const double length = unit ? to_seconds(*unit) : find_unit(column, numbers);
    for (const double number : numbers) {
      const double seconds = number * length;
      // A fraction of a day is seldom written exactly, and a sample must not slip into the second
      // before.
      times.push_back(from_seconds(length > 1 ? std::round(seconds) : seconds));
    }
    return times;
  }
  const bool dated = mostly(column, is_timestamp);
  if (dated && order == DateOrder::kUnknown) order = find_date_order(column);
  for (std::size_t position = 0; position < column.rows.size(); ++position) {
    const std::string_view text = column.at(position).text;
    const std::optional<Timestamp> time = dated ? parse_timestamp(text, order) : parse_offset(text);
    if (!time) fail_on_time(column, position);
    times.push_back(*time);
  }
  if (!dated) refuse_passing_midnight(column, times);
  return times;
}

bool holds_days(const Column& column) {
  return mostly(column, [](std::string_view text) {
    return is_timestamp(text) && text.find(':') == kNowhere;
  });
}

bool holds_clock_times(const Column& column) {
  return mostly(column, [](std::string_view text) { return parse_clock(text).has_value(); });
}

std::vector<Duration> read_clock_times(const Column& column) {
  std::vector<Duration> times;
  for (std::size_t position = 0; position < column.rows.size(); ++position) {
    const std::optional<Duration> time = parse_clock(column.at(position).text);
    if (!time) fail_on_time(column, position);
    times.push_back(*time);
  }
  return times;
}

}  // namespace fleetsim
