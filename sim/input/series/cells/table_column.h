#pragma once

#include <vector>

#include "sim/input/series/tables/data_table.h"

namespace fleetsim::input {

/// Empty, or a word for a missing value such as NaN.
bool is_blank(std::string_view text);

/// Some rows of one column.
struct TableColumn {
  const DataTable& table;
  std::size_t index;
  const std::vector<std::size_t>& rows;

  std::size_t size() const { return rows.size(); }
  const std::string& name() const { return table.columns[index]; }
  const DataTable::Cell& at(std::size_t position) const { return table.at(rows[position], index); }

  /// Whether at least half of the first cells that are not blank fit.
  template <class Fits>
  bool mostly(Fits fits) const {
    constexpr std::size_t kSampleCells = 20;
    std::size_t seen = 0;
    std::size_t fitting = 0;
    for (std::size_t position = 0; position < size() && seen < kSampleCells; ++position) {
      if (is_blank(at(position).text)) continue;
      ++seen;
      if (fits(at(position).text)) ++fitting;
    }
    return seen > 0 && 2 * fitting >= seen;
  }
};

}  // namespace fleetsim::input
