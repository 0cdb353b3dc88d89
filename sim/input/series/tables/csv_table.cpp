// Finds the separator, the header and the data of delimited text.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/base/limits.h"
#include "sim/input/document/diagnostics.h"
#include "sim/input/document/spelling.h"
#include "sim/input/series/cells/headings.h"
#include "sim/input/series/cells/numbers.h"
#include "sim/input/series/cells/timestamps.h"
#include "sim/input/series/tables/csv_rows.h"
#include "sim/input/series/tables/table_readers.h"
#include "sim/model/states.h"

namespace fleetsim::input {
namespace {

using Cell = DataTable::Cell;
using Row = CsvRows::Row;

constexpr std::size_t kSampleRows = 200;
constexpr std::string_view kSeparators = "\t;|, ";

/// No text holds this separator, so with it each line is one cell.
constexpr char kNoSeparator = '\0';

/// Whether a cell could be a number or a time rather than a heading.
bool is_figure(const Cell& cell) {
  const auto digits = std::ranges::count_if(cell.text, is_ascii_digit);
  const auto letters = std::ranges::count_if(cell.text, is_ascii_letter);
  if (digits == 0) return false;
  return is_ascii_letter(cell.text[0]) ? digits > letters + 2
                                       : digits >= letters || is_number(cell.text);
}

bool has_figure(const Row& row) { return std::ranges::any_of(row, is_figure); }

/// Skips the empty cell that a bar at the start of each line makes.
const Cell& first_filled(std::span<const Cell> row) {
  return *std::find_if(row.begin(), row.end() - 1, [](const Cell& c) { return !c.text.empty(); });
}

bool is_split_number(const Row& row) {
  return row.size() <= 2 && std::ranges::all_of(row, [](const Cell& cell) {
           return cell.text.find_first_not_of("0123456789") == std::string_view::npos;
         });
}

/// `2026-01-05T08:00Z 400` can only be two cells, but `1 200`, `1h 30m` and `8:30 PM` are one.
bool needs_its_spaces(std::string_view line) {
  constexpr std::size_t kLongestSearched = 1000;
  const auto is_half_of_day = [](std::string_view word) {
    return std::ranges::count(words("am", "pm", "上午", "下午"), fold(word)) > 0;
  };
  return is_number(line) || is_timestamp(line) || parse_duration(line) ||
         std::ranges::any_of(split(line.substr(0, kLongestSearched), ' '), is_half_of_day);
}

/// Whether `row` heads a column of times in the row below, before any number or date of its own.
/// Its other headings may then look like figures, as the host in `Time,10.0.0.1:9100` does.
bool heads_times(const Row& row, const Row& below) {
  for (std::size_t index = 0; index < std::min(row.size(), below.size()); ++index) {
    if (parse_number(row[index].text) || parse_timestamp(row[index].text)) return false;
    if (is_time_heading(row[index].text) && is_figure(below[index])) return true;
  }
  return false;
}

struct Layout {
  char separator = ',';
  std::size_t width = 1;
  std::size_t agreeing = 0;           // Sampled rows of that width.
  std::optional<std::size_t> header;  // Counted in rows that are not empty.
  std::size_t first_data = 0;
  /// Each row below the first could be one number, of which the separator is the decimal mark.
  bool splits_numbers = false;
  /// The first cell would lose its meaning if it were split at spaces.
  bool needs_its_spaces = false;
};

/// The first rows. One that ends in a time and empty cells keeps them: it lacks only its value.
std::vector<Row> sample_rows(DataTable& table) {
  CsvRows reader(table);
  std::vector<Row> rows;
  std::vector<std::size_t> written;
  std::size_t widest = 0;
  for (Row row; rows.size() < kSampleRows && reader.next(row);) {
    if (has_figure(row)) widest = std::max(widest, row.size());
    rows.push_back(row);
    written.push_back(reader.written_width());
  }
  for (std::size_t index = 0; index < rows.size(); ++index) {
    Row& row = rows[index];
    if (row.size() + 1 != widest || written[index] != widest) continue;
    if (is_timestamp(row.back().text) || (row.size() == 1 && parse_number(row[0].text)))
      row.emplace_back();
  }
  return rows;
}

/// Lines such as `Period,60` above a table look like data. Where the data begins with a figure, a
/// row of names just before it is the header all the same.
std::optional<std::size_t> header_below_preamble(const std::vector<Row>& rows,
                                                 const Layout& layout) {
  const auto data = std::ranges::find_if(rows, [&](const Row& row) {
    const Cell& first = first_filled(row);
    return row.size() >= layout.width && (is_figure(first) || is_timestamp(first.text));
  });
  if (layout.width == 1 || data == rows.begin() || data == rows.end()) return layout.header;
  const Row& above = *(data - 1);
  const std::size_t index = index_of(data - rows.begin()) - 1;
  const bool is_settled =
      layout.header &&
      (*layout.header >= index || heads_times(rows[*layout.header], rows[*layout.header + 1]));
  const bool is_names =
      above.size() >= layout.width && (!has_figure(above) || heads_times(above, *data));
  return is_names && !is_settled ? index : layout.header;
}

Layout find_layout(const SourceText& source, char separator) {
  DataTable sample{.source = &source, .separator = separator};
  const std::vector<Row> rows = sample_rows(sample);
  std::map<std::size_t, std::size_t> widths;
  for (const Row& row : rows) {
    if (has_figure(row)) ++widths[row.size()];
  }
  Layout layout{.separator = separator, .first_data = rows.size()};
  for (const auto& [width, count] : widths) {
    if (count < layout.agreeing) continue;
    layout.width = width;
    layout.agreeing = count;
  }
  // The header is the last row of names, wide enough for the data, before the data is under way.
  std::size_t data_rows = 0;
  for (std::size_t index = 0; index < rows.size() && data_rows < 3; ++index) {
    const bool is_under_times = layout.header && heads_times(rows[*layout.header], rows[index]);
    const bool is_above_times =
        index + 1 < rows.size() && heads_times(rows[index], rows[index + 1]);
    const bool is_data = has_figure(rows[index]) && (is_under_times || !is_above_times);
    if (rows[index].size() < layout.width) continue;
    if (is_data || (layout.header && layout.width == 1 && is_blank(rows[index][0].text))) {
      layout.first_data = std::min(layout.first_data, index);
      ++data_rows;
    } else if (!layout.header || data_rows == 0) {
      layout.header = index;
    }
  }
  layout.splits_numbers = separator == ',' && std::all_of(rows.begin() + (rows.empty() ? 0 : 1),
                                                          rows.end(), is_split_number);
  layout.header = header_below_preamble(rows, layout);
  layout.needs_its_spaces = !rows.empty() && needs_its_spaces(rows[0][0].text);
  if (layout.header) layout.first_data = *layout.header + 1;
  return layout;
}

/// Whether the last row is one such as `Total,300`, rather than part of a series of that name.
bool ends_in_summary(const DataTable& table) {
  const std::size_t last = table.row_count() - 1;
  const Cell& cell = first_filled(std::span(table.cells).last(table.columns.size()));
  const std::size_t column = index_of(&cell - &table.at(last, 0));
  std::string word = fold(cell.text);
  if (word.ends_with(':')) word.pop_back();
  constexpr auto kTotals = words("total", "totals", "grandtotal", "sum", "average", "合计", "总计");
  constexpr auto kStatistics =
      words("subtotal", "avg", "mean", "median", "min", "minimum", "max", "maximum", "count",
            "小计", "总和", "平均", "平均值", "最小值", "最大值");
  if (std::ranges::count(kTotals, word) == 0 &&
      (std::ranges::count(kStatistics, word) == 0 || !is_figure(table.at(0, column))))
    return false;
  for (std::size_t row = 0; row < last; ++row) {
    if (table.at(row, column).text == cell.text) return false;
  }
  return true;
}

void drop_summaries(DataTable& table) {
  constexpr std::size_t kSummariesMax = 10;
  Names dropped;
  while (table.row_count() > 1 && dropped.size() < kSummariesMax && ends_in_summary(table)) {
    dropped.insert(dropped.begin(),
                   first_filled(std::span(table.cells).last(table.columns.size())).text);
    table.cells.resize(table.cells.size() - table.columns.size());
  }
  if (dropped.empty()) return;
  table.warnings.push_back({fmt::format("skipped the summary at the end: {}", list_names(dropped)),
                            "delete those rows"});
}

Layout choose_layout(const SourceText& source) {
  const Layout single = find_layout(source, kNoSeparator);
  Layout best = single;
  const bool spaces_separate = !single.header && !single.needs_its_spaces;
  const auto merit = [spaces_separate](const Layout& layout) {
    // A comma may be a decimal mark and a space may be part of a date, so a header must bear them
    // out.
    const bool ambiguous = !layout.header && (layout.separator == ',' || layout.separator == ' ');
    const bool splits =
        layout.width > 1 && (!ambiguous || layout.separator != ' ' || spaces_separate);
    return std::tuple(splits, !ambiguous, splits && layout.separator != ' ' ? layout.agreeing : 0);
  };
  for (const char separator : kSeparators) {
    const Layout layout = find_layout(source, separator);
    if (single.header && !layout.header && layout.splits_numbers) continue;
    if (layout.width > 1 && merit(layout) > merit(best)) best = layout;
  }
  if (best.width > 1) return best;
  // The table has one column, though each row may end in a separator.
  const std::string_view text = trim(source.text);
  const bool trails = !text.empty() && kSeparators.find(text.back()) != std::string_view::npos;
  return find_layout(source, trails ? text.back() : '\t');
}

/// A header comes again where several files were joined into one.
bool repeats_header(const Row& row, const Row& header) {
  return std::ranges::equal(row, header, {}, &Cell::text, &Cell::text);
}

/// Counts rows without keeping them, so that too large a table is refused before it fills memory.
void refuse_too_many_cells(const DataTable& table, const Layout& layout, const Row& header) {
  const auto line_ends =
      std::ranges::count_if(table.source->text, [](char c) { return c == '\n' || c == '\r'; });
  if ((static_cast<std::size_t>(line_ends) + 1) * header.size() <= kCellsMax) return;
  DataTable scratch{.source = table.source, .separator = layout.separator};
  CsvRows reader(scratch);
  Row row;
  for (std::size_t index = 0, kept = 0; reader.next(row); ++index) {
    if (index >= layout.first_data && !repeats_header(row, header))
      table.require_room(++kept, row.back().offset);
    scratch.storage.clear();
  }
}

}  // namespace

DataTable read_csv(const SourceText& source) {
  const Layout layout = choose_layout(source);
  DataTable table{
      .source = &source, .separator = layout.separator, .has_header = layout.header.has_value()};
  CsvRows reader(table);
  Row row;
  Row header(layout.width);
  for (std::size_t index = 0; index < layout.first_data && reader.next(row); ++index) {
    if (index == layout.header) header = row;
    if (index + 1 == layout.header) table.has_names_above = row.size() >= layout.width;
  }
  for (const Cell& name : header) {
    table.columns.push_back(name.text.empty() ? std::to_string(table.columns.size() + 1)
                                              : std::string(name.text));
  }
  refuse_too_many_cells(table, layout, header);
  const std::size_t empty_above = reader.empty_rows();
  while (reader.next(row)) {
    table.skipped_rows = layout.header.value_or(0) + reader.empty_rows() - empty_above;
    if (repeats_header(row, header)) continue;
    if (row.size() > header.size()) {
      fail_at(table.span_of(row[header.size()]),
              fmt::format("this row has {} cells, but the table has {} columns", row.size(),
                          header.size()),
              "put quotes around a value that holds the separator");
    }
    std::ranges::copy(row, table.add_row(row.back().offset).begin());
  }
  drop_summaries(table);
  if (const auto quote = reader.unclosed_quote()) {
    fail_at({&source, *quote, 1}, "this quote is never closed", "close it, or remove it");
  }
  return table;
}

}  // namespace fleetsim::input
