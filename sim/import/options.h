#pragma once

#include <string>
#include <vector>

#include "sim/model/provider.h"

namespace fleetsim::import {

/// A `--var` or a `--var-file`.
struct VariableFlag {
  bool is_file = false;
  std::string text;
};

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
  /// For a folder of Terraform files: its variables, in order, and the git ref of its earlier side.
  std::vector<VariableFlag> variables;
  std::string base_ref;
};

}  // namespace fleetsim::import
