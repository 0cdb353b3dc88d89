#include "sim/report/wording/variants.h"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <ranges>

#include "sim/base/text/text.h"
#include "sim/report/wording/phrases.h"
#include "sim/report/wording/service_levels.h"

namespace fleetsim::report {

using study::Result;
using study::Stat;
using study::Subject;

namespace {

/// A file's name without folder and extension, unless the results have another of that name.
std::string short_name(const std::string& file, const Results& results) {
  const auto stem = [](const std::string& path) {
    return std::filesystem::path(path).stem().string();
  };
  const auto clashes = [&](const std::string& other) {
    return other != file && stem(other) == stem(file);
  };
  const bool is_ambiguous = std::ranges::any_of(results, [&](const Result* result) {
    return clashes(result->subject.file) || clashes(result->subject.case_name);
  });
  return is_ambiguous ? file : stem(file);
}

/// The end of each setting's path or, where two end alike, the whole path.
std::vector<std::string> setting_names(std::span<const study::Setting> settings) {
  const auto end_of = [](const study::Setting& setting) {
    const std::string label = study::settings_label({&setting, 1});
    return label.substr(0, label.size() - setting.value.size() - 1);
  };
  std::vector<std::string> names;
  for (const study::Setting& setting : settings) {
    const bool has_twin = std::ranges::count(settings, end_of(setting), end_of) > 1;
    names.push_back(has_twin ? setting.path : end_of(setting));
  }
  return names;
}

Results pointers_to(std::span<const Result> results) {
  Results pointers;
  for (const Result& result : results) pointers.push_back(&result);
  return pointers;
}

/// Whether something scales the fleet, so that its lowest capacity is only the quietest hour's.
bool follows_its_load(const Result& result) {
  return (result.subject.has_load || result.subject.has_jobs || result.has_pods()) &&
         result.is_resized();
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

std::vector<ComparedFigure> compared_figures(std::span<const Result> results) {
  std::vector<ComparedFigure> compared;
  const auto add = [&](std::string label, Metric metric, Stat stat) {
    compared.push_back({std::move(label), std::string(name_of(metric)), stat, is_in_seconds(metric),
                        metric == Metric::kAvailability});
  };
  const auto any = [&](bool Subject::*trait) {
    return std::ranges::any_of(results,
                               [&](const Result& result) { return result.subject.*trait; });
  };
  add("Cost", Metric::kCost, Stat::kFinal);
  if (any(&Subject::has_errors)) {
    add(study::kErrorBudgetLabel, Metric::kErrorBudgetUsed, Stat::kFinal);
    add("Availability", Metric::kAvailability, Stat::kFinal);
  } else if (any(&Subject::has_load)) {
    add("Requests dropped", Metric::kUnserved, Stat::kFinal);
  } else if (any(&Subject::has_jobs)) {
    add("Mean jobs waiting", Metric::kJobsWaiting, Stat::kMean);
  } else if (std::ranges::any_of(results, &Result::has_pods)) {
    add("Mean pods pending", Metric::kPodsPending, Stat::kMean);
  } else {
    add("Mean shortfall", Metric::kShortfall, Stat::kMean);
  }
  if (any(&Subject::has_latency)) compared.push_back(highest_latency());
  if (any(&Subject::has_jobs)) {
    add("Jobs done", Metric::kJobsDone, Stat::kFinal);
    add("Work lost", Metric::kLostWorkSeconds, Stat::kFinal);
  }
  if (std::ranges::none_of(results, follows_its_load))
    add("Lowest capacity", Metric::kCapacity, Stat::kMin);
  if (std::ranges::any_of(results, [](const Result& result) { return !result.refreshes.empty(); }))
    add("Time refreshing", Metric::kRefreshSeconds, Stat::kFinal);
  for (const Subject::Figure& figure : results[0].subject.figures) {
    if (figure.is_extra) compared.push_back(compared_figure(figure));
  }
  return compared;
}

std::string format_figure(const Result& result, const ComparedFigure& compared) {
  if (compared.figure == name_of(Metric::kLatency) && !result.subject.has_latency &&
      result.subject.figure(compared.figure) == index_of(Metric::kLatency)) {
    return "unknown";
  }
  const study::Estimate& estimate = estimate_of(result, compared);
  return compared.is_share ? format_availability(estimate.mean)
                           : format_estimate(estimate, compared.is_time);
}

std::string cost_heading(const Subject& subject) {
  return fmt::format("Cost over {}{}", format_duration(subject.duration),
                     subject.currency.empty() ? "" : " (" + subject.currency + ")");
}

VariantNames::VariantNames(std::span<const Result> results) : VariantNames(pointers_to(results)) {}

VariantNames::VariantNames(const Results& results) {
  const Subject& first = results[0]->subject;
  for (const Result* result : results) {
    const Subject& subject = result->subject;
    for (const std::string& file : {subject.file, subject.case_name}) {
      if (!short_names_.contains(file)) short_names_[file] = short_name(file, results);
    }
    if (subject.file != first.file || subject.settings.empty()) names_files_ = true;
  }
  const std::vector<std::string> names = setting_names(first.settings);
  const auto varies = [&](std::size_t index) {
    return std::ranges::any_of(results, [&](const Result* result) {
      return result->subject.settings[index].value != first.settings[index].value;
    });
  };
  // A variant that stands alone still needs a name.
  const bool is_alone =
      !names_files_ && std::ranges::none_of(std::views::iota(std::size_t{0}, names.size()), varies);
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (is_alone || varies(index)) {
      varying_.push_back({index, names[index]});
    } else {
      shared_.push_back(names[index] + "=" + first.settings[index].value);
    }
  }
}

std::string VariantNames::label_of(const Result& result) const {
  std::vector<std::string> parts;
  if (names_files_) parts.push_back(of_file(result.subject.file));
  for (const auto& [index, name] : varying_)
    parts.push_back(name + "=" + result.subject.settings[index].value);
  return join(parts, " ");
}

Page::Row VariantNames::header() const {
  if (varying_.size() < 2) return {"Variant"};
  Page::Row header;
  if (names_files_) header.emplace_back("File");
  for (const NamedSetting& setting : varying_) header.push_back(setting.name);
  return header;
}

Page::Row VariantNames::cells_of(const Result& result) const {
  if (varying_.size() < 2) return {label_of(result)};
  Page::Row cells;
  if (names_files_) cells.push_back(of_file(result.subject.file));
  for (const NamedSetting& setting : varying_)
    cells.push_back(result.subject.settings[setting.index].value);
  return cells;
}

std::string VariantNames::shared_settings() const {
  return shared_.empty() ? "" : fmt::format("All of these have {}.", join(shared_, " "));
}

std::string describe_change(const study::Estimate& change, double baseline,
                            const ComparedFigure& compared) {
  if (std::isnan(change.mean)) return "unknown";
  // Equal sums that were added up in another order differ in their last digits.
  const auto is_nil = [&](double value) { return std::abs(value) <= 1e-12 * std::abs(baseline); };
  if (is_nil(change.mean) && is_nil(change.p5) && is_nil(change.p95) &&
      (!change.ci95 || is_nil(change.ci95->high)))
    return "0";
  study::Estimate size = change;
  size.mean = std::abs(change.mean);
  if (size.ci95) size.ci95->high = size.mean + (change.ci95->high - change.mean);
  if (compared.is_share) {
    size.mean *= 100;
    if (size.ci95) size.ci95->high *= 100;
  }
  std::string amount = (change.mean < 0 ? "-" : "+") + format_estimate(size, compared.is_time) +
                       (compared.is_share ? " points" : "");
  if (change.ci95 && !change.is_clearly_nonzero())
    return fmt::format("no clear difference ({})", amount);
  // A percentage of a baseline that is next to nothing would be huge and mean little.
  if (compared.is_share || size.mean >= 10 * std::abs(baseline)) return amount;
  const double reach = size.ci95 ? (size.ci95->high - size.mean) / std::abs(baseline) : 0;
  return fmt::format("{} ({}{}{})", amount, change.mean < 0 ? "-" : "+",
                     format_percent(size.mean / std::abs(baseline)),
                     reach > 1e-9 ? " ± " + format_number(100 * reach, 2) : "");
}

std::string weakest_expectation(const Result& result) {
  if (result.was_refused()) return "an action was refused";
  const auto weakest =
      std::ranges::min_element(result.expectations, {}, [](const study::ExpectationResult& judged) {
        return std::pair{judged.passed, judged.pass_rate};
      });
  if (weakest == result.expectations.end() || weakest->pass_rate == 1) return "";
  const std::size_t index = index_of(weakest - result.expectations.begin());
  const auto others =
      std::ranges::count(result.expectations, false, &study::ExpectationResult::passed) - 1;
  const std::string evidence =
      result.runs == 1 ? evidence_of(result, index) : share_held(result, index);
  return fmt::format("{}: {}{}", result.subject.expectations[index].name_or_text(), evidence,
                     others > 0 ? fmt::format("; {} more failed", others) : "");
}

}  // namespace fleetsim::report
