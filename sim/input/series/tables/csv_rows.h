#pragma once

#include <csv.h>

#include <optional>
#include <vector>

#include "sim/input/series/tables/data_table.h"

namespace fleetsim::input {

/// The rows of delimited text, with the place of each cell. libcsv reads the fields.
class CsvRows {
 public:
  using Row = std::vector<DataTable::Cell>;

  /// Reads the table's source by its separator. The cells last as long as its storage.
  explicit CsvRows(DataTable& table);
  ~CsvRows() { csv_free(&parser_); }
  CsvRows(const CsvRows&) = delete;
  CsvRows& operator=(const CsvRows&) = delete;

  /// The next row that holds anything but comments and rules, without its trailing empty cells.
  bool next(Row& row);
  /// Of the last row, with those cells.
  std::size_t written_width() const { return written_width_; }
  std::size_t empty_rows() const { return empty_rows_; }
  std::optional<std::uint32_t> unclosed_quote() const { return unclosed_quote_; }

 private:
  DataTable::Cell read_cell();

  DataTable& table_;
  std::string_view text_;
  csv_parser parser_{};
  std::size_t at_ = 0;
  std::size_t written_width_ = 0;
  std::size_t empty_rows_ = 0;
  bool has_seen_data_ = false;
  std::optional<std::uint32_t> unclosed_quote_;
};

}  // namespace fleetsim::input
