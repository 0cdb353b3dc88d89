#include "sim/input/series/cells/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"
#include "sim/model/states.h"

namespace fleetsim::input {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr auto kSpacers = words(" ", "\u00A0", "\u2009", "\u202F", "'", "’");
constexpr auto kSigns =
    words("%", "％", "$", "€", "£", "¥", "￥", "元", "USD", "EUR", "CNY", "RMB");

/// A number as a dashboard shows it, such as "1.20K req/s".
struct Figure {
  double value = 0;
  bool has_suffix = false;
  /// What its unit says that it is a count for; 0 if it has none.
  Duration per{};
};

/// Without the percent signs, currency signs and spaces at its ends.
std::string_view without_signs(std::string_view text) {
  const auto strip = [&text](std::string_view sign) {
    const std::size_t size = text.size();
    if (text.starts_with(sign)) text.remove_prefix(sign.size());
    if (text.ends_with(sign)) text.remove_suffix(sign.size());
    return text.size() < size;
  };
  while (std::ranges::any_of(kSigns, strip) || std::ranges::any_of(kSpacers, strip)) {
  }
  return text;
}

/// Replaces each mark that may space digits out with a plain apostrophe.
std::string with_plain_spacers(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const auto* found = std::ranges::find_if(
        kSpacers, [text](std::string_view spacer) { return text.starts_with(spacer); });
    plain += found == kSpacers.end() ? text.front() : '\'';
    text.remove_prefix(found == kSpacers.end() ? 1 : found->size());
  }
  return plain;
}

/// Whether `mark` stands only where thousands separators would: 12,345,678 but not 0,123 or 1,2.
bool groups_thousands(std::string_view whole, char mark) {
  const std::vector<std::string_view> groups = split(whole, mark);
  const auto is_three = [](std::string_view group) { return group.size() == 3; };
  return groups.size() == 1 ||
         (!groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
          std::all_of(groups.begin() + 1, groups.end(), is_three));
}

std::optional<double> parse_grouped(std::string digits, char decimal) {
  const char other = decimal == '.' ? ',' : '.';
  const std::size_t point = std::min(digits.find(decimal), digits.size());
  // Decimals may be spaced in threes too, as in 0.123 456.
  for (std::size_t at = point + 4; at < digits.size() && digits[at] == '\''; at += 4)
    digits[at] = ' ';
  const char thousands = digits.find('\'') == kNowhere ? other : '\'';
  if (digits.find(thousands, point) != kNowhere ||
      !groups_thousands(std::string_view(digits).substr(0, point), thousands))
    return std::nullopt;
  std::erase_if(digits, [thousands](char c) { return c == thousands || c == ' '; });
  if (digits.find(other) != kNowhere) return std::nullopt;
  std::ranges::replace(digits, decimal, '.');
  return parse_number(digits);
}

/// A second for `req/s`, and 0 for no unit. Only counts of things are known: a dashboard changes
/// `ms` to `s` or `kB/s` to `MB/s` from row to row, and nothing says which of them is wanted.
std::optional<Duration> period_of_unit(std::string_view written) {
  const std::string unit = fold(written);
  if (unit.empty()) return Duration{};
  if (std::ranges::count(words("qps", "rps", "tps", "ops", "iops", "reqps"), unit) > 0)
    return kSecond;
  if (unit == "qpm" || unit == "rpm") return kMinute;
  constexpr auto kThings =
      words("", "req", "reqs", "requests", "op", "ops", "queries", "c", "count", "hits", "msg",
            "evt", "events", "rd", "wr", "io", "p", "次");
  const std::vector<std::string_view> parts = split(unit, '/');
  if (parts.size() != 2 || std::ranges::count(kThings, parts[0]) == 0) return std::nullopt;
  if (parts[1] == "秒") return kSecond;
  return parts[1].empty() || !is_ascii_letter(parts[1][0])
             ? std::nullopt
             : parse_duration(fmt::format("1{}", parts[1]));
}

std::optional<Figure> parse_figure(std::string_view text, char decimal) {
  if (decimal == '.') {
    if (const std::optional<double> plain = parse_number(text)) return Figure{*plain};
  }
  const std::string figure = with_plain_spacers(without_signs(text));
  const std::size_t end = figure.find_last_of("0123456789.,") + 1;
  const std::optional<double> number = parse_grouped(figure.substr(0, end), decimal);
  if (!number) return std::nullopt;
  std::string suffix = figure.substr(end);
  std::erase(suffix, '\'');
  // A lone `B` could be bytes and `m` a thousandth, so neither is among these.
  constexpr std::pair<std::string_view, double> kMultipliers[] = {
      {"", 1}, {"K", 1e3}, {"k", 1e3}, {"M", 1e6}, {"Mil", 1e6}, {"G", 1e9}, {"Bil", 1e9}};
  for (const auto& [prefix, factor] : kMultipliers) {
    if (!suffix.starts_with(prefix)) continue;
    if (const auto per = period_of_unit(std::string_view(suffix).substr(prefix.size())))
      return Figure{*number * factor, !suffix.empty(), *per};
  }
  return std::nullopt;
}

[[noreturn]] void fail_on_number(const TableColumn& column, const DataTable::Cell& cell,
                                 bool is_time) {
  const char* remedy = "correct it, or leave it blank to keep the value before it";
  if (begins_with_digit(cell.text) && is_ascii_letter(cell.text.back()))
    remedy = "its unit is not known; export the values without formatting";
  if (is_time) remedy = "correct this time, or remove the row";
  fail_at(column.table.span_of(cell),
          fmt::format("`{}` in the column `{}` is not a number from 0 to 1e19", cell.text,
                      column.name()),
          remedy);
}

}  // namespace

bool is_blank(std::string_view text) {
  constexpr auto kMissing = words("", "nan", "null", "n/a", "na", "#n/a", "undefined", "none",
                                  "nil", "nodata", "(null)", "<na>", "\\n", "–", "—");
  return text.size() <= 9 && !begins_with_digit(text) &&
         std::ranges::count(kMissing, fold(text)) > 0;
}

bool is_number(std::string_view text) { return parse_figure(text, '.') || parse_figure(text, ','); }

bool holds_a_figure(const TableColumn& column) {
  return std::ranges::any_of(column.rows, [&](std::size_t row) {
    const std::string_view text = column.table.at(row, column.index).text;
    const bool is_address = std::ranges::count(text, '.') == 3;
    return !text.empty() && !is_ascii_letter(text[0]) && !is_address &&
           begins_with_digit(without_signs(text));
  });
}

char find_decimal_mark(const TableColumn& column, std::vector<SeriesWarning>& warnings) {
  if (column.table.separator == 0) return '.';
  const DataTable::Cell* ambiguous = nullptr;
  const DataTable::Cell* dotted = nullptr;
  bool has_whole_hundreds = false;
  for (std::size_t position = 0; position < column.size(); ++position) {
    const DataTable::Cell& cell = column.at(position);
    if (std::ranges::none_of(cell.text, [](char c) { return c == '.' || c == ','; })) {
      has_whole_hundreds |= cell.text.size() == 3 && is_ascii_digit(cell.text[2]);
      continue;
    }
    const bool with_point = parse_figure(cell.text, '.').has_value();
    if (with_point != parse_figure(cell.text, ',').has_value()) return with_point ? '.' : ',';
    // 1.234 is read as a decimal, except between semicolons, which go with decimal commas.
    const bool plain = cell.text.find(',') == kNowhere && column.table.separator != ';';
    if (const DataTable::Cell*& first = plain ? dotted : ambiguous; with_point && first == nullptr)
      first = &cell;
  }
  const auto warning_about = [](const DataTable::Cell& cell) {
    return SeriesWarning{
        fmt::format("`{}` could have a decimal mark or a thousands separator", cell.text),
        R"(add "decimal": "." or "decimal": "," to the series)"};
  };
  // Kibana, which can be recognised by its dates, writes a count of 1100 as 1,100.
  const bool is_kibana = column.table.at(0, 0).text.find(" @ ") != kNowhere;
  if (ambiguous != nullptr && (!is_kibana || column.table.separator != ',')) {
    const SeriesWarning warning = warning_about(*ambiguous);
    fail_at(column.table.span_of(*ambiguous), warning.message, warning.remedy);
  }
  // Beside 980, a 1.234 may well be a little over a thousand.
  if (dotted != nullptr && has_whole_hundreds && dotted->text.find('.') == 1) {
    warnings.push_back(warning_about(*dotted));
    warnings.back().message += ", and is read as decimal";
  }
  return '.';
}

std::vector<double> read_numbers(const TableColumn& column, char decimal,
                                 std::optional<Duration> per) {
  std::vector<double> numbers(column.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t position = 0; position < numbers.size(); ++position) {
    const DataTable::Cell& cell = column.at(position);
    if (is_blank(cell.text)) continue;
    const std::optional<Figure> figure = parse_figure(cell.text, decimal);
    if (!figure || figure->value < 0 || figure->value > 1e19 || (figure->has_suffix && !per))
      fail_on_number(column, cell, !per);
    if (figure->per != Duration{} && figure->per != per) {
      fail_at(column.table.span_of(cell),
              fmt::format("`{}` is a count for {}, but the series is read as counts for {}",
                          cell.text, format_duration(figure->per), format_duration(*per)),
              fmt::format(R"(set "per": "{}")", format_duration(figure->per)));
    }
    numbers[position] = figure->value;
  }
  return numbers;
}

}  // namespace fleetsim::input
