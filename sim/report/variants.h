#pragma once

// What every report that sets variants side by side says of them.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/report/page.h"
#include "sim/study/optimizer.h"

namespace fleetsim {

using Results = std::vector<const Result*>;

/// For each case its variants, and for each variant its cases, in the order given.
std::vector<Results> by_case(std::span<const Result> results);
std::vector<Results> by_variant(std::span<const Result> results);

double total_cost(const Results& results);

/// A figure by which variants are compared.
struct Column {
  std::string label;
  std::string figure;
  Stat stat;
  bool is_time = false;
};

/// Cost comes first, then the measure of risk.
std::vector<Column> columns_of(std::span<const Result> results);

inline const Estimate& estimate_of(const Result& result, const Column& column) {
  return result.figures()[result.subject.figure(column.figure)][index_of(column.stat)];
}

/// Names each variant by what tells it from the others.
class VariantNames {
 public:
  explicit VariantNames(std::span<const Result> results);

  std::string label_of(const Result& result) const;
  const std::string& of_file(const std::string& file) const { return short_names_.at(file); }
  bool names_files() const { return names_files_; }

 private:
  std::map<std::string, std::string> short_names_;
  bool names_files_ = false;
};

std::string describe_change(const Estimate& change, double baseline, bool is_time);

/// The expectation that failed, or else came closest to failing.
std::string weakest_expectation(const Result& result);

/// Its setting, cost, risk, runs and verdict.
Page::Row front_row(const Standing& standing);
std::string format_objective(const Optimum& optimum, const Standing& standing);

}  // namespace fleetsim
