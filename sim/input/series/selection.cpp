#include "sim/input/series/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "sim/base/text/text.h"
#include "sim/input/document/diagnostics.h"
#include "sim/input/series/cells/headings.h"
#include "sim/input/series/cells/numbers.h"
#include "sim/model/states.h"

namespace fleetsim::input {
namespace {

constexpr const char* kOrCount = R"(if each row is one request, add "count_per": "60s")";

/// `where` ignores letter case, so it could not tell `west` from `WEST`.
bool is_same_label(std::string_view a, std::string_view b) {
  const auto lower = [](char letter) { return is_ascii_letter(letter) ? letter | ' ' : +letter; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

bool names_series(std::string_view heading) {
  return heading_has(
      heading, words("zone", "region", "instance", "name", "product", "host", "service", "group",
                     "series", "可用区", "地域", "实例", "规格", "主机"));
}

bool is_calendar_word(std::string_view text) {
  const std::string word = fold(text);
  const auto abbreviates = [&](std::string_view name) { return name.starts_with(word); };
  return word.starts_with("周") || word.starts_with("星期") ||
         (word.size() >= 3 &&
          std::ranges::any_of(
              words("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
                    "weekday", "weekend", "january", "february", "march", "april", "may", "june",
                    "july", "august", "september", "october", "november", "december"),
              abbreviates));
}

bool is_status_word(std::string_view text) {
  return std::ranges::count(words("ok", "warn", "warning", "error", "alarm", "alert", "critical",
                                  "normal", "healthy", "unhealthy", "degraded", "high", "low", "up",
                                  "down", "true", "false", "yes", "no"),
                            fold(text)) > 0;
}

/// How a column of text varies over time.
struct Variation {
  std::size_t changes = 0;
  /// Changes to a text that was there before, as happens where series are interleaved.
  std::size_t returns = 0;
};

/// A column with blank cells holds notes rather than labels, and counts as not varying.
Variation variation_of(const TableColumn& column, const std::vector<std::size_t>& by_time) {
  Variation variation;
  std::unordered_set<std::string_view> seen;
  std::string_view before;
  for (const std::size_t position : by_time) {
    const std::string_view text = column.at(position).text;
    if (text.empty()) return {};
    if (text == before) continue;
    if (!before.empty()) ++variation.changes;
    if (!seen.insert(text).second) ++variation.returns;
    before = text;
  }
  return variation;
}

}  // namespace

template <class Fits>
std::vector<std::size_t> TableSelection::columns_that(Fits fits) const {
  std::vector<std::size_t> found;
  for (std::size_t index = 0; index < table_.columns.size(); ++index) {
    if (fits(index)) found.push_back(index);
  }
  return found;
}

TableSelection::TableSelection(const DataTable& table, const Node& spec, SeriesUse use)
    : table_(table), spec_(spec), use_(use), rows_(table.row_count()) {
  std::iota(rows_.begin(), rows_.end(), 0);
  for (const Node& filter : spec.items("where")) keep_rows(filter);
  // Durations can look like times, so their column is set aside first.
  if (use == SeriesUse::kJobs) value_column_ = find_duration_column();
  time_column_ = find_time_column();
  if (time_column_) clock_column_ = clock_column_beside(*time_column_);
  if (use == SeriesUse::kJobs) return;
  if (const Node* name = spec.get("column")) {
    value_column_ = column_named(name->text, name->span);
  } else if (spec.find("count_per") == nullptr) {
    value_column_ = find_value_column();
  }
}

TimeNotation TableSelection::time_notation() const {
  const auto order = spec_.maybe<int>("date_order");
  const auto mark = spec_.maybe<std::string>("decimal");
  return {order ? static_cast<DateOrder>(*order + 1) : DateOrder::kUnknown,
          parse_time_unit(spec_.value<std::string>("time_unit")),
          mark ? std::optional(mark->front()) : std::nullopt};
}

std::vector<Timestamp> TableSelection::times_of(const std::vector<std::size_t>& rows) const {
  std::vector<Timestamp> times = read_times({table_, present(time_column_), rows}, time_notation());
  if (clock_column_)
    std::ranges::transform(times, read_clock_times({table_, *clock_column_, rows}), times.begin(),
                           std::plus());
  return times;
}

void TableSelection::fail(const std::string& message, std::string help) const {
  fail_at(spec_.find("file")->span, fmt::format("{}: {}", table_.source->name, message),
          std::move(help));
}

std::string TableSelection::list_columns(const std::vector<std::size_t>& indexes) const {
  Names names;
  for (const std::size_t index : indexes) names.push_back(table_.columns[index]);
  return list_names(names);
}

std::size_t TableSelection::column_named(std::string_view name, const Span& span) const {
  auto found = columns_that([&](std::size_t index) { return table_.columns[index] == name; });
  if (found.empty())
    found =
        columns_that([&](std::size_t index) { return fold(table_.columns[index]) == fold(name); });
  if (found.size() == 1) return found[0];
  fail_at(span,
          fmt::format("{} has {} named `{}`", table_.source->name,
                      count_of(std::ssize(found), "column"), name),
          found.empty() ? suggest(name, names_in(table_.columns)) + units_hint()
                        : "rename one of them in the file");
}

/// Up to a few dozen of a column's different values.
Names TableSelection::values_in(std::size_t index) const {
  constexpr std::size_t kValuesMax = 50;
  Names values;
  for (const std::size_t row : rows_) {
    const std::string_view text = table_.at(row, index).text;
    if (std::ranges::none_of(values, [text](auto seen) { return is_same_label(seen, text); }))
      values.push_back(text);
    if (values.size() == kValuesMax) break;
  }
  return values;
}

/// An addition to an error about headings, which may have been read from the wrong row.
const char* TableSelection::units_hint() const {
  return table_.has_names_above ? "; if the last row above the data holds units, delete it" : "";
}

void TableSelection::keep_rows(const Node& filter) {
  const std::size_t index = column_named(filter.key, filter.key_span);
  filtered_.insert(index);
  const Names values = values_in(index);

  const std::string_view wanted = trim(filter.text);
  std::erase_if(
      rows_, [&](std::size_t row) { return !is_same_label(table_.at(row, index).text, wanted); });
  if (!rows_.empty()) return;
  fail_at(
      filter.span,
      fmt::format("no row of {} has `{}` in `{}`", table_.source->name, filter.text, filter.key),
      suggest(filter.text, values));
}

std::optional<std::size_t> TableSelection::clock_column_beside(std::size_t dates) const {
  const bool is_split = dates + 1 < table_.columns.size() && dates + 1 != value_column_ &&
                        holds_days(column(dates)) && holds_clock_times(column(dates + 1));
  return is_split ? std::optional(dates + 1) : std::nullopt;
}

std::optional<std::size_t> TableSelection::find_time_column() const {
  if (const Node* name = spec_.get("time_column")) return column_named(name->text, name->span);
  auto found = columns_that([&](std::size_t index) {
    return !table_.labels.contains(index) && index != value_column_ && holds_times(column(index));
  });
  if (!found.empty()) std::erase(found, clock_column_beside(found[0]));
  if (found.empty() && spec_.find("step") == nullptr &&
      (!table_.step || use_ == SeriesUse::kJobs)) {
    // If the column does not hold times after all, reading it will point at the cell.
    found = columns_that([&](std::size_t index) { return is_time_heading(table_.columns[index]); });
    if (found.empty() && table_.columns.size() > 1 && begins_like_time_heading(table_.columns[0]))
      return 0;
    if (found.empty()) {
      fail("no column is known to hold times",
           fmt::format("{}name a `time_column` among {}{}",
                       use_ == SeriesUse::kJobs
                           ? ""
                           : R"(add the time between rows, as in "step": "5m", or )",
                       list_names(names_in(table_.columns)), units_hint()));
    }
  }
  if (found.size() > 1)
    fail("several columns hold times", "add `time_column` with one of " + list_columns(found));
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::optional<std::size_t> TableSelection::find_duration_column() const {
  if (const Node* name = spec_.get("duration_column")) return column_named(name->text, name->span);
  const auto found = columns_that([&](std::size_t index) {
    // The time spent in the queue is what the simulation works out.
    return heading_has(table_.columns[index], words("duration", "runtime", "时长", "耗时")) &&
           !heading_has(table_.columns[index], words("queue", "wait"));
  });
  if (found.size() > 1)
    fail("several columns hold durations",
         "add `duration_column` with one of " + list_columns(found));
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::size_t TableSelection::find_value_column() const {
  if (table_.kind == DataTable::Kind::kAccessLog)
    fail("an access log has one row for each request", R"(add "count_per": "60s")");
  // A column of "12 ms" is a candidate too, or the one beside it would be read in its place.
  const auto numeric = columns_that([&](std::size_t index) {
    const TableColumn cells = column(index);
    if (index == time_column_ || filtered_.contains(index) || table_.labels.contains(index))
      return false;
    return holds_numbers(cells) || (holds_a_figure(cells) && !holds_times(cells) &&
                                    !holds_clock_times(cells) && !is_time_heading(cells.name()));
  });
  if (numeric.size() == 1) return numeric[0];
  const Names usual = use_ == SeriesUse::kPrice ? Names{"spotprice", "price", "prices", "value"}
                                                : Names{"value", "data"};
  for (const std::string_view name : usual) {
    const auto found =
        columns_that([&](std::size_t index) { return fold(table_.columns[index]) == name; });
    if (found.size() == 1 && std::ranges::find(numeric, found[0]) != numeric.end()) return found[0];
  }
  if (table_.kind == DataTable::Kind::kMonitoringReply) {
    if (numeric.empty()) fail("the series has no values", "check the query, and `where`");
    fail("the reply has several statistics", "add `column` with one of " + list_columns(numeric));
  }
  if (numeric.empty())
    fail("no column holds numbers", fmt::format("each row needs one value; or, {}", kOrCount));
  fail("several columns hold numbers", fmt::format("add `column` with one of {}; {}{}",
                                                   list_columns(numeric), kOrCount, units_hint()));
}

void TableSelection::require_one_series(const std::vector<std::size_t>& by_time,
                                        std::vector<SeriesWarning>& warnings) const {
  std::optional<SeriesWarning> first_warning;
  for (std::size_t index = 0; index < table_.columns.size(); ++index) {
    const TableColumn cells = column(index);
    const bool is_label = table_.labels.contains(index);
    if (index == time_column_ || index == value_column_ || index == clock_column_ ||
        filtered_.contains(index) || (!is_label && holds_numbers(cells)))
      continue;
    const Names values = values_in(index);
    if (values.size() < 2) continue;
    const std::string which = fmt::format("`{}` is {}", cells.name(), list_names(values));
    const std::string remedy =
        fmt::format(R"(pick one with "where": {{"{}": "{}"}})", cells.name(), values[0]);
    if (is_label || names_series(cells.name()))
      fail("the rows belong to several series: " + which, remedy);

    // The heading does not say whether these are labels, so the way that they vary must.
    if (holds_times(cells) || cells.mostly(is_calendar_word) || cells.mostly(is_status_word))
      continue;
    const auto [changes, returns] = variation_of(cells, by_time);
    const bool is_price = use_ == SeriesUse::kPrice;
    const bool is_unnamed = !table_.has_header && changes > 0;
    const std::string either = remedy + "; if they are one series, delete that column";
    // A phase such as `sale` comes back too, but it holds for many rows at a time.
    const bool alternates = returns > 0 && 2 * changes > cells.size();
    if ((is_unnamed && is_price) || (alternates && (is_unnamed || is_price)))
      fail("the rows belong to several series: " + which, either);
    if (!first_warning && (is_unnamed || (is_price && returns > 0) || 4 * returns >= cells.size()))
      first_warning = {"the rows may belong to several series: " + which, either};
  }
  if (first_warning) warnings.push_back(*first_warning);
}

}  // namespace fleetsim::input
