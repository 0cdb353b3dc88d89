#include "sim/report/variants.h"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "sim/model/text.h"
#include "sim/report/phrases.h"

namespace fleetsim {
namespace {

/// A file's name without folder and extension, unless the results have another of that name.
std::string short_name(const std::string& file, std::span<const Result> results) {
  const auto stem = [](const std::string& path) {
    return std::filesystem::path(path).stem().string();
  };
  const auto clashes = [&](const std::string& other) {
    return other != file && stem(other) == stem(file);
  };
  const bool is_ambiguous = std::ranges::any_of(results, [&](const Result& result) {
    return clashes(result.subject.file) || clashes(result.subject.case_name);
  });
  return is_ambiguous ? file : stem(file);
}

}  // namespace

std::vector<Results> by_case(std::span<const Result> results) {
  std::map<std::string, std::size_t> positions;
  std::vector<Results> cases;
  for (const Result& result : results) {
    const auto [position, is_new] = positions.emplace(result.subject.case_name, cases.size());
    if (is_new) cases.emplace_back();
    cases[position->second].push_back(&result);
  }
  return cases;
}

std::vector<Results> by_variant(std::span<const Result> results) {
  std::vector<Results> variants;
  for (const Results& in_case : by_case(results)) {
    variants.resize(in_case.size());
    for (std::size_t index = 0; index < in_case.size(); ++index)
      variants[index].push_back(in_case[index]);
  }
  return variants;
}

double total_cost(const Results& results) {
  double cost = 0;
  for (const Result* result : results) cost += result->of(Metric::kCost, Stat::kFinal).mean;
  return cost;
}

std::vector<Column> columns_of(std::span<const Result> results) {
  std::vector<Column> columns;
  const auto add = [&](std::string label, Metric metric, Stat stat) {
    columns.push_back(
        {std::move(label), std::string(name_of(metric)), stat, metric == Metric::kRefreshSeconds});
  };
  add("Cost", Metric::kCost, Stat::kFinal);
  if (std::ranges::any_of(results, [](const Result& result) { return result.subject.has_load; })) {
    add("Dropped", Metric::kUnserved, Stat::kFinal);
  } else if (std::ranges::any_of(results, &Result::has_pods)) {
    add("Mean pods pending", Metric::kPodsPending, Stat::kMean);
  } else {
    add("Mean shortfall", Metric::kShortfall, Stat::kMean);
  }
  add("Lowest capacity", Metric::kCapacity, Stat::kMin);
  if (std::ranges::any_of(results, [](const Result& result) { return !result.refreshes.empty(); }))
    add("Time refreshing", Metric::kRefreshSeconds, Stat::kFinal);
  for (const Subject::Figure& figure : results[0].subject.figures) {
    if (figure.is_extra)
      columns.push_back({figure.name, figure.name, figure.headline, figure.is_time});
  }
  return columns;
}

VariantNames::VariantNames(std::span<const Result> results) {
  for (const Result& result : results) {
    const Subject& subject = result.subject;
    for (const std::string& file : {subject.file, subject.case_name}) {
      if (!short_names_.contains(file)) short_names_[file] = short_name(file, results);
    }
    if (subject.file != results[0].subject.file || subject.settings.empty()) names_files_ = true;
  }
}

std::string VariantNames::label_of(const Result& result) const {
  std::string settings = settings_label(result.subject.settings);
  if (!names_files_) return settings;
  return of_file(result.subject.file) + (settings.empty() ? "" : " " + settings);
}

std::string describe_change(const Estimate& change, double baseline, bool is_time) {
  if (std::isnan(change.mean)) return "unknown";
  if (change.mean == 0 && change.p5 == 0 && change.p95 == 0 &&
      (!change.ci95 || change.ci95->high == 0))
    return "0";
  Estimate size = change;
  size.mean = std::abs(change.mean);
  if (size.ci95) size.ci95->high = size.mean + (change.ci95->high - change.mean);
  std::string amount = (change.mean < 0 ? "-" : "+") + format_estimate(size, is_time);
  if (change.ci95 && !change.is_clearly_nonzero())
    return fmt::format("no clear difference ({})", amount);
  // Against next to nothing, a percentage is noise.
  if (size.mean >= 10 * std::abs(baseline)) return amount;
  const double reach = size.ci95 ? (size.ci95->high - size.mean) / std::abs(baseline) : 0;
  return fmt::format("{} ({}{}{})", amount, change.mean < 0 ? "-" : "+",
                     format_percent(size.mean / std::abs(baseline)),
                     reach > 1e-9 ? " ± " + format_number(100 * reach, 2) : "");
}

std::string weakest_expectation(const Result& result) {
  if (result.was_refused()) return "an action was refused";
  const auto weakest = std::ranges::min_element(result.findings, {}, [](const Finding& finding) {
    return std::pair{finding.passed, finding.pass_rate};
  });
  if (weakest == result.findings.end() || weakest->pass_rate == 1) return "";
  const Subject::Claim& claim = result.subject.claims[index_of(weakest - result.findings.begin())];
  const auto others = std::ranges::count(result.findings, false, &Finding::passed) - 1;
  return fmt::format("{}{}{}", claim.name_or_text(),
                     result.runs > 1
                         ? fmt::format(": held in {} of runs", format_percent(weakest->pass_rate))
                         : "",
                     others > 0 ? fmt::format(", and {} more", others) : "");
}

Page::Row front_row(const Standing& standing) {
  const Result& result = standing.telling_case();
  const bool was_dropped = std::ranges::any_of(standing.cases, &Result::is_partial);
  return {settings_label(result.subject.settings), format_estimate(standing.cost),
          format_estimate(standing.risk), std::to_string(result.runs),
          was_dropped && standing.passed() ? "met so far" : verdict_word(standing.passed())};
}

std::string format_objective(const Optimum& optimum, const Standing& standing) {
  const Subject& subject = standing.cases[0].subject;
  return format_estimate(standing.objective,
                         subject.figures[subject.figure(optimum.objective)].is_time);
}

}  // namespace fleetsim
