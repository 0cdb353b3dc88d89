#pragma once

#include <string>

namespace fleetsim {

/// What some of the API's responses do not say about themselves. Each may be left empty.
struct ImportOptions {
  /// Whose CloudMonitor series it is, which metric, and which of its statistics to read.
  std::string group;
  std::string metric_name;
  std::string statistic;
  /// What a price is for.
  std::string instance_type;
  double price_hours = 0;
};

}  // namespace fleetsim
