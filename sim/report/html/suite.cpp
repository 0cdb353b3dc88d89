// The HTML report of `test`.
#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/report/html/html_page.h"
#include "sim/report/html/html_pages.h"
#include "sim/report/wording/losses.h"
#include "sim/report/wording/phrases.h"
#include "sim/report/wording/variants.h"

namespace fleetsim::report {

using study::Result;
using study::SuiteEntry;

namespace {

/// What `--vary-assumptions` found.
void add_flips(HtmlPage& page, std::span<const Result> results) {
  std::vector<Page::Row> rows;
  for (const Result& result : results) {
    if (!result.sensitivity) continue;
    for (const study::VerdictFlip& flip : result.sensitivity->flips)
      rows.push_back(
          {name_of_test(result.subject), flipped_verdict(result, flip), describe(result, flip)});
  }
  page.table("Verdicts that an assumption flips", {"Scenario", "Expectation", "How"},
             rows)["prose"] = true;
}

/// What failed or else, over many runs, the expectation that held least often.
std::string verdict_note(const Result& result) {
  std::vector<std::string> notes;
  if (std::string weakest = weakest_expectation(result); !weakest.empty())
    notes.push_back(std::move(weakest));
  if (result.runs_with_unsuccessful_refresh > 0) notes.push_back(refresh_remark(result));
  return join(notes, "; ");
}

Json figure_cell(const std::string& text, const std::string& note) {
  return {{"text", text}, {"note", note}, {"isFigure", true}};
}

/// A sketch keeps the lowest point of each slice of time, so its lowest is that of the whole run.
std::string when_lowest(const study::Sketch& sketch, const Result& result) {
  if (!sketch) return "";
  const study::Curves::Row& lowest = *std::ranges::min_element(
      sketch->rows(), {}, [](const study::Curves::Row& row) { return row.values[0]; });
  std::string at = "at " + format_duration(lowest.at);
  if (result.runs == 1) return at;
  return fmt::format("worst run: {} {}", format_number(lowest.values[0]), at);
}

std::string anchor_of(std::size_t failure) { return fmt::format("failure-{}", failure + 1); }

void add_scenarios(HtmlPage& page, std::span<const SuiteEntry> entries) {
  Json rows;
  for (const auto& [result, sketch, failures] : entries) {
    const std::size_t index = rows.size();
    const Loss loss = loss_of(*result);
    const double cost = result->of(Metric::kCost, study::Stat::kFinal).mean;
    Json name{{"text", name_of_test(result->subject)}};
    if (!result->passed) name["link"] = anchor_of(index);
    rows.push_back(Json::array(
        {std::move(name),
         {{"passed", result->passed}, {"note", verdict_note(*result)}},
         figure_cell(format_estimate(result->of(loss.metric, loss.stat)), loss.label),
         figure_cell(format_estimate(result->of(Metric::kCapacity, study::Stat::kMin)),
                     when_lowest(sketch, *result)),
         figure_cell(format_number(cost, 4), std::isnan(cost) ? "" : cost_unit(result->subject)),
         sketch_cell(sketch)}));
  }
  page.table("Scenarios", {"Scenario", "Verdict", "Lost", "Lowest capacity", "Cost", "Capacity"},
             std::move(rows), kSketchNote);
}

void add_metrics(HtmlPage& page, std::span<const SuiteEntry> entries) {
  std::vector<Page::Row> rows;
  for (const auto& [result, sketch, failures] : entries) {
    for (const std::string& line : metric_lines(*result))
      rows.push_back({name_of_test(result->subject), line});
  }
  page.table("Metrics", {"Scenario", "Metric"}, rows)["prose"] = true;
}

/// Every failure of every scenario, with its cause and the command that replays it.
void add_failures(HtmlPage& page, std::span<const SuiteEntry> failed) {
  for (std::size_t index = 0; index < failed.size(); ++index) {
    const Result& result = *failed[index].result;
    Json& block = page.add("checks", name_of_test(result.subject),
                           result.subject.name + ": " + conditions_of(result));
    block["id"] = anchor_of(index);
    block["checks"] = checks_json(result, failed[index].failures);
    block["isOpen"] = true;
  }
}

}  // namespace

std::string suite_html_page(const study::Suite& suite, std::span<const SuiteEntry> entries) {
  const std::span<const SuiteEntry> failed =
      entries.first(index_of(std::ranges::count(suite.results, false, &Result::passed)));

  HtmlPage page("test", count_of(std::ssize(entries), "scenario"), "");
  page.verdict(suite.passed(),
               fmt::format("{} passed, {} failed", entries.size() - failed.size(), failed.size()),
               suite.rejected.empty()
                   ? ""
                   : count_of(std::ssize(suite.rejected), "file") + " could not be run.");
  constexpr std::size_t kNamedMax = 3;
  for (const auto& [result, sketch, failures] : failed.first(std::min(kNamedMax, failed.size()))) {
    page.remark(name_of_test(result->subject) + ": " + verdict_note(*result));
    for (const std::string& line : rejection_lines(*result)) page.remark(line);
  }
  for (const study::Rejection& file : suite.rejected)
    page.add("command", "Errors in " + file.file)["text"] = file.message;
  add_scenarios(page, entries);
  add_metrics(page, entries);
  add_failures(page, failed);
  add_flips(page, suite.results);
  page.caveats(suite.results);
  return page.finish();
}

}  // namespace fleetsim::report
