#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sim/input/document/source.h"
#include "sim/input/series/series_file.h"

namespace fleetsim::input {

/// The rows and columns of a data file, whatever form it came in.
struct DataTable {
  struct Cell {
    std::string_view text;
    std::uint32_t offset = 0;
  };
  enum class Kind : std::uint8_t { kText, kAccessLog, kJson, kMonitoringReply };

  const SourceText* source = nullptr;
  Kind kind = Kind::kText;
  std::vector<std::string> columns;
  std::vector<Cell> cells;  // Row after row.
  /// What separated the cells of a text table; 0 for other kinds, whose numbers are never
  /// ambiguous.
  char separator = 0;
  /// Without a header, the columns are named by their numbers.
  bool has_header = true;
  /// The columns that a monitoring service tells one series from another by.
  std::set<std::size_t> labels;
  /// Titles above the header, and empty rows among the data.
  std::size_t skipped_rows = 0;
  /// A row of names above the header, which may mean that the header is a row of units.
  bool has_names_above = false;
  /// The time between rows, if the file states one.
  std::optional<Duration> step;
  /// These hold for every series that is taken from the table.
  std::vector<SeriesWarning> warnings;
  /// Holds the text of cells that is not in the source as it stands.
  std::deque<std::string> storage;
  /// The times of all rows, by column and options, so that the table's many series parse them once.
  mutable std::map<std::string, std::vector<Timestamp>> parsed_times;

  std::size_t row_count() const { return columns.empty() ? 0 : cells.size() / columns.size(); }
  const Cell& at(std::size_t row, std::size_t column) const {
    return cells[row * columns.size() + column];
  }
  /// A cell whose text lasts as long as the table, for a value that was written at `offset`.
  Cell make_cell(std::string_view text, std::size_t offset);
  /// Throws InputError, pointing at `offset`, if that many rows in all would be past a limit.
  void require_room(std::size_t rows, std::uint32_t offset) const;
  /// Adds a row of blank cells that point at `offset`. Throws InputError past the limit.
  std::span<Cell> add_row(std::uint32_t offset);
  Span span_of(const Cell& cell) const {
    return {source, cell.offset, static_cast<std::uint32_t>(cell.text.size())};
  }
};

/// Recognises the kind of file by its content. Throws InputError unless it has rows.
DataTable read_table(const SourceText& source);

}  // namespace fleetsim::input
