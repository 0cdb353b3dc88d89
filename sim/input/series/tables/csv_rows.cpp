#include "sim/input/series/tables/csv_rows.h"

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"
#include "sim/model/states.h"

namespace fleetsim::input {
namespace {

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

/// A comment, or the rule or the count of rows that a database's client prints around a table.
bool is_decoration(std::string_view line) {
  // A spreadsheet's error, such as #N/A, is a cell: skipping its row would hide a lost sample.
  const auto starts_with = [line](std::string_view error) { return line.starts_with(error); };
  if (line.starts_with('#')) {
    return std::ranges::none_of(
        words("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"), starts_with);
  }
  // A few dashes alone stand for a missing value.
  if (line.size() > 4 && line.find_first_not_of("-=+|: \t") == std::string_view::npos)
    return std::ranges::count(line, '-') + std::ranges::count(line, '=') > 1;
  const std::size_t space = line.find_first_not_of("(0123456789");
  if (space == 0 || space == std::string_view::npos || line[space] != ' ') return false;
  const std::string_view rest = line.substr(space);
  return line.ends_with(')') && (rest.starts_with(" row") || rest == " 行记录)");
}

}  // namespace

CsvRows::CsvRows(DataTable& table) : table_(table), text_(table.source->text) {
  csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser_, static_cast<unsigned char>(table.separator));
  csv_set_blk_size(&parser_, std::size_t{1} << 20U);
}

bool CsvRows::next(Row& row) {
  while (at_ < text_.size()) {
    const std::string_view rest = text_.substr(at_);
    const std::string_view line(rest.begin(), std::ranges::find_if(rest, is_line_end));
    const bool ends_crlf = at_ > 0 && text_.substr(at_ - 1, 2) == "\r\n";
    if (ends_crlf || is_decoration(line)) {
      // Once the data has begun, a line of plain dashes may be a missing value, not a rule.
      if (!ends_crlf && has_seen_data_ && line.find_first_not_of('-') == std::string_view::npos)
        ++empty_rows_;
      at_ += line.size() + 1;
      continue;
    }
    row.clear();
    do {
      // One cell over the limit is enough to have the row refused.
      const DataTable::Cell cell = read_cell();
      if (row.size() < kColumnsMax + (cell.text.empty() ? 0 : 1)) row.push_back(cell);
    } while (at_ < text_.size() && text_[at_++] == table_.separator);
    written_width_ = row.size();
    while (!row.empty() && row.back().text.empty()) row.pop_back();
    has_seen_data_ |= !row.empty() && begins_with_digit(row[0].text);
    if (!row.empty()) return true;
    ++empty_rows_;
  }
  return false;
}

/// libcsv does not say where a field is, so it is fed up to one separator at a time. This stops at
/// the separator or the line end that closes the field.
DataTable::Cell CsvRows::read_cell() {
  while (at_ < text_.size() && text_[at_] == ' ') ++at_;
  struct Parsed {
    DataTable& table;
    std::size_t start;
    std::optional<DataTable::Cell> cell;
  } field{table_, at_};
  const auto keep = [](void* text, std::size_t size, void* into) {
    Parsed& kept = *static_cast<Parsed*>(into);
    kept.cell = kept.table.make_cell({static_cast<const char*>(text), size}, kept.start);
  };
  for (;; ++at_) {
    const std::size_t from = at_;
    while (at_ < text_.size() && text_[at_] != table_.separator && !is_line_end(text_[at_])) ++at_;
    const std::size_t size = std::min(at_ + 1, text_.size()) - from;
    if (csv_parse(&parser_, text_.data() + from, size, keep, nullptr, &field) < size) {
      // A quote within the text, as in the title `"Shop" traffic`, is part of it.
      csv_fini(&parser_, nullptr, nullptr, nullptr);
      break;
    }
    if (at_ == text_.size() && csv_fini(&parser_, keep, nullptr, &field) != 0)
      unclosed_quote_ = field.start;
    if (field.cell) return *field.cell;
    const bool is_empty_line = from == field.start && trim(text_.substr(from, size)).empty();
    if (at_ == text_.size() || is_empty_line) break;
  }
  return {trim(text_.substr(field.start, at_ - field.start)),
          static_cast<std::uint32_t>(field.start)};
}

}  // namespace fleetsim::input
