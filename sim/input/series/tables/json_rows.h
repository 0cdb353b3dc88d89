#pragma once

#include <map>
#include <vector>

#include "sim/input/document/document.h"
#include "sim/input/series/tables/data_table.h"

namespace fleetsim::input {

/// The member of that name in any letter case. It is a null value if there is none, so that calls
/// can be nested.
const Node& member_of(const Node& object, std::string_view name);

/// Collects the values of JSON documents into a table, which gains a column for each new name.
class JsonRows {
 public:
  explicit JsonRows(const SourceText& source);

  /// Makes the table a monitoring reply. The labels that follow go into all the rows that follow.
  void begin_series();
  void label(std::string_view name, std::string_view text, const Node& where);
  void label(const Node& member);

  void add_row();
  void put(std::string_view name, const Node& value);
  /// Values that were parsed from another text are shown at `offset` in the table's source.
  void show_embedded_at(std::uint32_t offset) { embedded_at_ = offset; }
  void mark_as_label(std::string_view name) { table_.labels.insert(column_named(name)); }

  void warn(SeriesWarning warning);
  const std::vector<SeriesWarning>& warnings() const { return table_.warnings; }
  bool empty() const { return rows_.empty(); }
  bool holds_series() const { return table_.kind == DataTable::Kind::kMonitoringReply; }
  DataTable finish();

 private:
  struct Entry {
    std::size_t column;
    DataTable::Cell cell;
  };
  struct Row {
    std::size_t first_entry;
    std::size_t series;
  };

  std::size_t column_named(std::string_view name);
  DataTable::Cell cell_of(const Node& value);

  DataTable table_;
  std::map<std::string, std::size_t, std::less<>> columns_;
  std::vector<Entry> entries_;
  std::vector<Row> rows_;
  std::vector<std::vector<Entry>> series_labels_{1};
  std::uint32_t embedded_at_ = 0;
};

}  // namespace fleetsim::input
