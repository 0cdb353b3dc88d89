#pragma once

#include <string>

#include "sim/model/provider.h"

namespace fleetsim::import {

/// What the files do not say about themselves. Each may be left empty.
struct ImportOptions {
  /// The group and the metric that samples are of, and which of their statistics to read.
  std::string group;
  std::string metric_name;
  std::string statistic;
  /// The instance type that a price is for, and how many hours it covers.
  std::string instance_type;
  double price_hours = 0;
  /// Whose groups to import from files that hold those of several providers.
  const Provider* provider = nullptr;
  /// Whether a fleet that the files do not list has the size and the zones that a plan leads to,
  /// rather than those before it. A drill compares groups that have settled.
  bool starts_settled = false;
};

}  // namespace fleetsim::import
