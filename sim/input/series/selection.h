#pragma once

#include <optional>
#include <set>
#include <vector>

#include "sim/input/document/document.h"
#include "sim/input/document/spelling.h"
#include "sim/input/series/cells/times.h"

namespace fleetsim::input {

/// The rows and columns of a table that make one series: those that its options name, or else the
/// only ones that fit. Throws InputError if there is a choice.
class TableSelection {
 public:
  TableSelection(const DataTable& table, const Node& spec, SeriesUse use);

  const std::vector<std::size_t>& rows() const { return rows_; }
  TableColumn column(std::size_t index) const { return {table_, index, rows_}; }
  /// None if the rows are a `step` apart.
  std::optional<std::size_t> time_column() const { return time_column_; }
  /// Spreadsheets often keep the time of day in the column after the date.
  std::optional<std::size_t> clock_column() const { return clock_column_; }
  /// None if the rows are counted, or are jobs without durations.
  std::optional<std::size_t> value_column() const { return value_column_; }

  /// As the options give it.
  TimeNotation time_notation() const;
  /// Of any of the table's rows. There must be a time column.
  std::vector<Timestamp> times_of(const std::vector<std::size_t>& rows) const;

  /// Several zones' prices in one file would pass for one jumpy series. `by_time` has the positions
  /// of the rows in order of time.
  void require_one_series(const std::vector<std::size_t>& by_time,
                          std::vector<SeriesWarning>& warnings) const;

  /// An error about the file as a whole.
  [[noreturn]] void fail(const std::string& message, std::string help) const;

 private:
  template <class Fits>
  std::vector<std::size_t> columns_that(Fits fits) const;
  std::string list_columns(const std::vector<std::size_t>& indexes) const;
  std::size_t column_named(std::string_view name, const Span& span) const;
  Names values_in(std::size_t index) const;
  const char* units_hint() const;

  void keep_rows(const Node& filter);
  std::optional<std::size_t> clock_column_beside(std::size_t dates) const;
  std::optional<std::size_t> find_time_column() const;
  std::optional<std::size_t> find_duration_column() const;
  std::size_t find_value_column() const;

  const DataTable& table_;
  const Node& spec_;
  SeriesUse use_;
  std::vector<std::size_t> rows_;
  std::set<std::size_t> filtered_;  // The columns under `where`.
  std::optional<std::size_t> time_column_;
  std::optional<std::size_t> clock_column_;
  std::optional<std::size_t> value_column_;
};

}  // namespace fleetsim::input
