#include "sim/input/data_table.h"

#include "sim/input/diagnostics.h"
#include "sim/input/spelling.h"
#include "sim/model/limits.h"

namespace fleetsim {

void DataTable::require_room(std::size_t rows, std::uint32_t offset) const {
  const auto require = [&](std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit)
      fail_at({source, offset}, "the table is " + over_limit(limit, what),
              "export only the columns and the days that are needed");
  };
  require(columns.size(), kColumnsMax, "columns");
  require(rows * columns.size(), kCellsMax, "cells");
}

std::span<DataTable::Cell> DataTable::add_row(std::uint32_t offset) {
  require_room(row_count() + 1, offset);
  cells.resize(cells.size() + columns.size(), {{}, offset});
  return std::span(cells).last(columns.size());
}

DataTable read_table(const SourceText& source) {
  const std::string_view text = trim(source.text);
  const bool is_json = text.starts_with('{') || text.starts_with('[') || text.starts_with('/');
  DataTable table = is_json ? read_json_table(source) : read_csv(source);
  if (table.row_count() == 0) fail_at({&source}, "the file has no rows of data", "export it again");
  return table;
}

}  // namespace fleetsim
