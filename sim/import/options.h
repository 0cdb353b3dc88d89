#pragma once

#include <string>

namespace fleetsim::import {

/// What some of the API's responses do not say about themselves. Each may be left empty.
struct ImportOptions {
  /// The group and the metric that samples are of, and which of their statistics to read.
  std::string group;
  std::string metric_name;
  std::string statistic;
  /// The instance type that a price is for, and how many hours it covers.
  std::string instance_type;
  double price_hours = 0;
};

}  // namespace fleetsim::import
