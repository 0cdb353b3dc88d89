#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/engine/time.h"
#include "sim/input/source.h"

namespace fleetsim {

/// The rows and columns of a data file, whatever form it came in.
struct DataTable {
  struct Cell {
    std::string_view text;
    std::uint32_t offset = 0;
  };

  const SourceText* source = nullptr;
  std::vector<std::string> columns;
  std::vector<Cell> cells;  // Row after row.
  /// What separated the cells of a text table; 0 for JSON, whose numbers are never in doubt.
  char separator = 0;
  /// Every column but time and value tells one series from another.
  bool labels_name_series = false;
  /// Titles above the header, and empty rows among the data.
  std::size_t skipped_rows = 0;
  /// A row of names above the header, which may mean that the header is a row of units.
  bool has_names_above = false;
  /// A last row such as "Total", which is left out.
  std::optional<Cell> summary;
  /// The time between rows, if the file states one.
  std::optional<Duration> step;
  /// Holds the text of cells that is not in the source as it stands.
  std::deque<std::string> storage;

  std::size_t row_count() const { return columns.empty() ? 0 : cells.size() / columns.size(); }
  const Cell& at(std::size_t row, std::size_t column) const {
    return cells[row * columns.size() + column];
  }
  /// Throws InputError, pointing at `offset`, if that many rows in all would be past a limit.
  void require_room(std::size_t rows, std::uint32_t offset) const;
  /// Adds a row of blank cells that point at `offset`. Throws InputError past the limit.
  std::span<Cell> add_row(std::uint32_t offset);
  Span span_of(const Cell& cell) const {
    return {source, cell.offset, static_cast<std::uint32_t>(cell.text.size())};
  }
};

/// Delimited text as people save it: any usual separator, quotes, title, comment and empty rows.
DataTable read_csv(const SourceText& source);

/// A list of records, a spot availability trace, or a Prometheus range query's answer.
DataTable read_json_table(const SourceText& source);

/// Chooses between the two by content.
DataTable read_table(const SourceText& source);

}  // namespace fleetsim
