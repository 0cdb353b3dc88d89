#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/input/data_table.h"
#include "sim/input/document.h"
#include "sim/model/calendar.h"
#include "sim/model/series.h"

namespace fleetsim {

/// What a series is for, which settles the column of a file that holds both.
enum class SeriesUse : std::uint8_t { kAmount, kPrice, kPercent };

struct FileSeries {
  std::vector<Series::Step> steps;
  /// From time 0 to the first sample, and to one usual step past the last.
  Duration starts{};
  Duration ends{};
  Duration longest_gap{};
  /// The timestamp that was put on time 0 for want of an `origin`.
  std::optional<Timestamp> began;
  /// What looks wrong, and the remedy.
  std::vector<std::pair<std::string, std::string>> doubts;
};

/// Picks the rows and columns that `spec` asks for, and puts them in order of time.
FileSeries extract_series(const DataTable& table, const Node& spec, SeriesUse use);

}  // namespace fleetsim
