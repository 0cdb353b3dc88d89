// The HTML report of `test`.
#include <fmt/core.h>

#include "sim/model/text.h"
#include "sim/report/html_page.h"
#include "sim/report/html_reports.h"
#include "sim/report/phrases.h"
#include "sim/report/variants.h"

namespace fleetsim {
namespace {

/// What `--vary-assumptions` found.
void add_doubts(HtmlPage& page, std::span<const Result> results) {
  std::vector<Page::Row> rows;
  for (const Result& result : results) {
    if (!result.sensitivity) continue;
    for (const Doubt& doubt : result.sensitivity->doubts)
      rows.push_back(
          {name_of_test(result.subject), subject_of(result, doubt), describe(result, doubt)});
  }
  page.table("Verdicts that a guess decides", {"Scenario", "Expectation", "How"}, rows)["prose"] =
      true;
}

}  // namespace

std::string suite_html(const Suite& suite, std::span<const Trial> trials, const Runner& runner) {
  std::vector<const Result*> results;
  for (const Result& result : suite.results) results.push_back(&result);
  std::ranges::stable_sort(results, {}, &Result::passed);
  std::vector<SketchOrder> orders;
  for (const Result* result : results) {
    const auto trial = std::ranges::find_if(trials, [&](const Trial& each) {
      return each.subject.arguments == result->subject.arguments;
    });
    orders.push_back({&*trial, result->worst_job});
  }
  const std::vector<Json> sketches = sketch_cells(orders, runner);

  HtmlPage page("test", count_of(std::ssize(results), "scenario"), "");
  const auto failed = std::ranges::count(suite.results, false, &Result::passed);
  page.verdict(
      suite.passed(), fmt::format("{} passed, {} failed", std::ssize(results) - failed, failed),
      suite.rejected.empty() ? ""
                             : count_of(std::ssize(suite.rejected), "file") + " could not be run.");
  std::vector<Page::Row> errors;
  for (const Rejection& file : suite.rejected) errors.push_back({file.file, file.first_line()});
  page.table("Errors", {"File", "First error"}, errors)["prose"] = true;
  Json rows;
  for (const Result* result : results) {
    const Subject& subject = result->subject;
    rows.push_back({name_of_test(subject),
                    {{"passed", result->passed}, {"note", weakest_expectation(*result)}},
                    format_estimate(result->of(Metric::kCapacity, Stat::kMin)),
                    format_cost(result->of(Metric::kCost, Stat::kFinal).mean, subject),
                    sketches[rows.size()]});
  }
  page.table("Scenarios", {"Scenario", "Verdict", "Lowest capacity", "Cost", "Capacity"},
             std::move(rows), kSketchNote);
  add_doubts(page, suite.results);
  page.caveats(suite.results);
  return page.finish();
}

}  // namespace fleetsim
