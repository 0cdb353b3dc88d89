#include "sim/report/series_csv.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "sim/base/text/text.h"

namespace fleetsim::report {

std::string series_header(const study::Subject& subject) {
  std::string line = "t";
  for (const std::size_t index : subject.listed_figures()) {
    std::string cell =
        boost::replace_all_copy(printable(subject.figures[index].name), "\"", "\"\"");
    // A spreadsheet would run this as a formula.
    if (cell.find_first_of("=+-@") == cell.find_first_not_of(' ')) cell.insert(0, "'");
    line += cell.find_first_of(",\";") == std::string::npos ? "," + cell : ",\"" + cell + "\"";
  }
  return line + "\n";
}

std::string series_row(Time time, std::span<const double> values,
                       std::span<const std::size_t> listed) {
  std::string line = fmt::format("{}", to_seconds(time));
  for (const std::size_t index : listed)
    line += std::isfinite(values[index]) ? fmt::format(",{}", values[index]) : ",";
  return line + "\n";
}

}  // namespace fleetsim::report
