// The report of `test` and `check`.
#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/report/reports.h"
#include "sim/report/wording/phrases.h"

namespace fleetsim::report {

using study::Result;

namespace {

/// With more scenarios than this, each one that passes gets a single line.
constexpr std::size_t kShownInFullMax = 3;

void write_sensitivity(Page& page, const Result& result, const study::Sensitivity& sensitivity) {
  std::vector<Page::Row> rows;
  for (const study::VerdictFlip& flip : sensitivity.flips)
    rows.push_back({"FLIPS", flipped_verdict(result, flip), describe(result, flip)});
  page.table({"", "Depends on an assumption", "How"}, rows, false);
  if (rows.empty()) {
    page.paragraph(fmt::format("No verdict flips under {} of the assumptions.",
                               count_of(std::ssize(sensitivity.tried), "other value")));
  }
}

std::string totals_of(const study::Suite& suite) {
  std::ptrdiff_t passed = 0;
  std::ptrdiff_t failed = 0;
  std::ptrdiff_t with_flips = 0;
  for (const Result& result : suite.results) {
    passed += std::ranges::count(result.expectations, true, &study::ExpectationResult::passed);
    failed += std::ranges::count(result.expectations, false, &study::ExpectationResult::passed);
    failed += std::ranges::count_if(result.refusals,
                                    [](const auto& refusal) { return refusal.first.fails_run; });
    if (result.sensitivity && !result.sensitivity->flips.empty()) ++with_flips;
  }
  std::vector<std::string> parts;
  if (suite.is_partial) parts.emplace_back("PARTIAL");
  if (!suite.results.empty())
    parts.push_back(fmt::format("{} passed, {} failed, in {}", passed, failed,
                                count_of(std::ssize(suite.results), "scenario")));
  if (with_flips > 0)
    parts.push_back(fmt::format("an assumption decides a verdict in {}", with_flips));
  if (!suite.checked.empty())
    parts.push_back(count_of(std::ssize(suite.checked), "file") +
                    (suite.results.empty() ? " valid" : " only checked"));
  if (!suite.rejected.empty())
    parts.push_back(count_of(std::ssize(suite.rejected), "file") + " with errors");
  return join(parts, "; ");
}

}  // namespace

std::string suite_page(const study::Suite& suite, Style style) {
  Page page(style);
  const auto write = [&](const Result& result) {
    page.heading(fmt::format("{} ({})", name_of_test(result.subject), conditions_of(result)));
    write_verdicts(page, result);
    write_metrics(page, result);
    if (result.runs_with_unsuccessful_refresh > 0) page.paragraph(refresh_remark(result));
    if (result.sensitivity) write_sensitivity(page, result, *result.sensitivity);
  };
  const auto is_quiet = [&](const Result& result) {
    return result.passed && suite.results.size() > kShownInFullMax &&
           metric_lines(result).empty() &&
           (!result.sensitivity || result.sensitivity->flips.empty());
  };

  if (page.is_markdown())
    page.title(fmt::format("{}: {}", verdict_word(suite.passed()), totals_of(suite)));
  std::vector<Page::Row> passes;
  for (const Result& result : suite.results) {
    if (!is_quiet(result)) continue;
    std::string tested =
        count_of(std::ssize(result.expectations), "expectation") + ", " + conditions_of(result);
    if (result.runs_with_unsuccessful_refresh > 0) tested += ". " + refresh_remark(result);
    passes.push_back({verdict_word(true), name_of_test(result.subject), tested});
  }
  const auto write_passes = [&] { page.table({"Verdict", "Scenario", "Tested"}, passes, false); };
  if (!page.is_markdown()) write_passes();
  for (const Result& result : suite.results) {
    if (!is_quiet(result)) write(result);
  }
  std::vector<Page::Row> rejected;
  for (const study::Rejection& rejection : suite.rejected) {
    rejected.push_back({"ERROR", rejection.file, rejection.first_line()});
  }
  page.table({"", "File", "First error"}, rejected, false);
  if (page.is_markdown() && !passes.empty()) {
    page.fold("Scenarios that passed");
    write_passes();
  }
  if (!page.is_markdown()) page.paragraph(totals_of(suite));
  return page.finish();
}

}  // namespace fleetsim::report
