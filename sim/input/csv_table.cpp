#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/input/columns.h"
#include "sim/input/data_table.h"
#include "sim/input/diagnostics.h"
#include "sim/input/spelling.h"
#include "sim/model/limits.h"
#include "sim/model/vocabulary.h"

namespace fleetsim {
namespace {

using Cell = DataTable::Cell;
using Row = std::vector<Cell>;

constexpr std::size_t kSampleRows = 200;
constexpr std::string_view kSeparators = "\t;|, ";

/// No text holds this, so each line is one cell.
constexpr char kNoSeparator = '\0';

/// A spreadsheet's error, such as #N/A, is a cell: skipping its row would hide a lost sample.
bool starts_comment(std::string_view line) {
  const auto starts_with = [line](std::string_view error) { return line.starts_with(error); };
  return line.starts_with('#') && std::ranges::none_of(words("#N/A", "#DIV/0!", "#VALUE!", "#REF!",
                                                             "#NAME?", "#NUM!", "#NULL!"),
                                                       starts_with);
}

class RowReader {
 public:
  RowReader(const SourceText& source, char separator, std::deque<std::string>& storage)
      : text_(source.text), separator_(separator), storage_(storage) {}

  /// The next row that is neither empty nor a comment, without its trailing empty cells.
  bool next(Row& row) {
    while (at_ < text_.size()) {
      row.clear();
      const bool comment = starts_comment(text_.substr(at_));
      const bool ends_crlf = at_ > 0 && text_.substr(at_ - 1, 2) == "\r\n";
      if (comment) at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      do {
        // One cell over the limit is enough to have the row refused.
        const Cell cell = read_cell();
        if (row.size() < kColumnsMax + (cell.text.empty() ? 0 : 1)) row.push_back(cell);
      } while (at_ < text_.size() && text_[at_++] == separator_);
      while (!row.empty() && row.back().text.empty()) row.pop_back();
      if (!row.empty()) return true;
      if (!comment && !ends_crlf) ++empty_rows_;
    }
    return false;
  }
  std::size_t empty_rows() const { return empty_rows_; }
  std::optional<std::uint32_t> unclosed_quote() const { return unclosed_quote_; }

 private:
  Cell read_cell() {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    const std::size_t start = at_;
    const bool quoted = at_ < text_.size() && text_[at_] == '"';
    std::string_view text = quoted ? read_quoted() : std::string_view();
    const std::size_t rest = at_;
    while (at_ < text_.size() && text_[at_] != separator_ && text_[at_] != '\n' &&
           text_[at_] != '\r')
      ++at_;
    if (!quoted || !trim(text_.substr(rest, at_ - rest)).empty())
      text = text_.substr(start, at_ - start);
    return {trim(text), static_cast<std::uint32_t>(start)};
  }

  std::string_view read_quoted() {
    std::string& text = storage_.emplace_back();
    const std::size_t start = at_;
    for (++at_; at_ < text_.size(); ++at_) {
      if (text_[at_] == '"' && (++at_ == text_.size() || text_[at_] != '"')) return text;
      text += text_[at_];
    }
    unclosed_quote_ = start;
    return text;
  }

  std::string_view text_;
  char separator_;
  std::deque<std::string>& storage_;
  std::size_t at_ = 0;
  std::size_t empty_rows_ = 0;
  std::optional<std::uint32_t> unclosed_quote_;
};

/// Whether a cell could be a number or a time rather than a heading.
bool is_figure(const Cell& cell) {
  const auto digits = std::ranges::count_if(cell.text, [](char c) { return c >= '0' && c <= '9'; });
  const auto letters =
      std::ranges::count_if(cell.text, [](char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; });
  const bool starts_with_letter =
      letters > 0 && (cell.text[0] | ' ') >= 'a' && (cell.text[0] | ' ') <= 'z';
  return digits > 0 && (starts_with_letter ? digits > letters + 2 : digits >= letters);
}

bool is_split_number(const Row& row) {
  return row.size() <= 2 && std::ranges::all_of(row, [](const Cell& cell) {
           return cell.text.find_first_not_of("0123456789") == std::string_view::npos;
         });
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
};

Layout find_layout(const SourceText& source, char separator) {
  std::deque<std::string> storage;
  RowReader reader(source, separator, storage);
  std::vector<Row> rows;
  std::map<std::size_t, std::size_t> widths;
  for (Row row; rows.size() < kSampleRows && reader.next(row);) {
    if (std::ranges::any_of(row, is_figure)) ++widths[row.size()];
    rows.push_back(row);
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
    const bool is_data =
        std::ranges::any_of(rows[index], is_figure) && (is_under_times || !is_above_times);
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
  if (layout.header) layout.first_data = *layout.header + 1;
  return layout;
}

void drop_summary(DataTable& table) {
  if (table.row_count() < 2) return;
  const Cell first = table.at(table.row_count() - 1, 0);
  std::string word = fold(first.text);
  if (word.ends_with(':')) word.pop_back();
  if (std::ranges::count(words("total", "totals", "grandtotal", "sum", "average", "合计", "总计"),
                         word) == 0)
    return;
  table.summary = first;
  table.cells.resize(table.cells.size() - table.columns.size());
}

Layout choose_layout(const SourceText& source) {
  const Layout single = find_layout(source, kNoSeparator);
  Layout best = single;
  const auto merit = [](const Layout& layout) {
    // A comma may be a decimal mark and a space may be part of a date, so a header must bear them
    // out.
    const bool doubtful = !layout.header && (layout.separator == ',' || layout.separator == ' ');
    const bool splits = layout.width > 1 && (!doubtful || layout.separator != ' ');
    return std::tuple(splits, !doubtful, splits && layout.separator != ' ' ? layout.agreeing : 0);
  };
  for (const char separator : kSeparators) {
    const Layout layout = find_layout(source, separator);
    if (single.header && !layout.header && layout.splits_numbers) continue;
    if (layout.width > 1 && merit(layout) > merit(best)) best = layout;
  }
  if (best.width > 1) return best;
  // One column, though each row may end in a separator.
  const std::string_view text = trim(source.text);
  const bool trails = !text.empty() && kSeparators.find(text.back()) != std::string_view::npos;
  return find_layout(source, trails ? text.back() : '\t');
}

/// As happens where files were joined.
bool repeats_header(const Row& row, const Row& header) {
  return std::ranges::equal(row, header, {}, &Cell::text, &Cell::text);
}

/// Counts rows without keeping them, so that too large a table is refused before it fills memory.
void refuse_too_many_cells(const DataTable& table, const Layout& layout, const Row& header) {
  const auto line_ends =
      std::ranges::count_if(table.source->text, [](char c) { return c == '\n' || c == '\r'; });
  if ((static_cast<std::size_t>(line_ends) + 1) * header.size() <= kCellsMax) return;
  std::deque<std::string> storage;
  RowReader reader(*table.source, layout.separator, storage);
  Row row;
  for (std::size_t index = 0, kept = 0; reader.next(row); ++index) {
    if (index >= layout.first_data && !repeats_header(row, header))
      table.require_room(++kept, row.back().offset);
    storage.clear();
  }
}

}  // namespace

DataTable read_csv(const SourceText& source) {
  const Layout layout = choose_layout(source);
  DataTable table{.source = &source, .separator = layout.separator};
  RowReader reader(source, layout.separator, table.storage);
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
  drop_summary(table);
  if (const auto quote = reader.unclosed_quote()) {
    fail_at({&source, *quote, 1}, "this quote is never closed", "close it, or remove it");
  }
  return table;
}

}  // namespace fleetsim
