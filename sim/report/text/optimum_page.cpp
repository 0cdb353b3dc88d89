// The report of `optimize`.
#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/report/reports.h"
#include "sim/report/wording/phrases.h"
#include "sim/report/wording/trade_offs.h"

namespace fleetsim::report {
namespace {

void write_standing(Page& page, const study::Optimum& optimum, const study::Standing& standing) {
  const study::Subject& subject = standing.cases[0].subject;
  std::vector<Page::Row> rows;
  for (const study::Setting& setting : subject.settings)
    rows.push_back({"Setting", setting.path + "=" + setting.value});
  if (optimum.objective != name_of(Metric::kCost))
    rows.push_back({optimum.objective, format_objective(optimum, standing)});
  rows.push_back({cost_heading(subject), format_estimate(standing.cost)});
  if (!optimum.minimises_budget())
    rows.push_back({optimum.risk_label(), format_estimate(standing.risk)});
  const std::string apart = subject.first_run > 0 ? "; the search used other runs" : "";
  const std::string cases =
      standing.cases.size() > 1 ? fmt::format("; mean of {} cases", standing.cases.size()) : "";
  rows.push_back({"Measured on", shared_conditions_of(standing.cases[0]) + cases + apart});
  for (const study::Result& result : standing.cases) {
    const std::string& name = result.subject.case_name;
    if (!result.subject.worst_times.empty())
      rows.push_back({kWorstTimeHeading,
                      worst_times_of(result.subject) + (name.empty() ? "" : ", in " + name)});
  }
  page.table({"", "Result"}, rows, false);
  for (const study::Result& result : standing.cases) {
    if (!result.subject.case_name.empty()) page.heading(result.subject.case_name);
    write_verdicts(page, result);
  }
}

void write_trade_offs(Page& page, const study::Optimum& optimum) {
  const TradeOffs table = trade_offs_of(optimum);
  if (table.rows.empty()) return;
  page.heading("Trade-offs");
  page.table(table.header, table.rows);
  page.paragraph(table.note);
}

}  // namespace

std::string optimum_page(const study::Optimum& optimum, Style style) {
  Page page(style);
  const std::optional<study::Standing>& shown = optimum.answer();
  if (optimum.is_partial) page.title("PARTIAL: interrupted before a winner was confirmed");
  if (shown) {
    page.title(optimum.best ? aim_of(optimum) : failure_of(optimum) + "; the nearest miss");
    write_standing(page, optimum, *shown);
    if (!optimum.at_range_end.empty()) page.paragraph(range_caution(optimum));
  }
  if (!optimum.is_exhaustive) page.paragraph(effort_of(optimum));
  write_trade_offs(page, optimum);
  for (const study::Standing& loser : optimum.unconfirmed) {
    page.paragraph(fmt::format("Passed the search, but failed when checked on further runs: {}.",
                               study::settings_label(loser.cases[0].subject.settings)));
  }
  if (optimum.is_exhaustive) page.paragraph(effort_of(optimum));
  if (shown) {
    if (shown->cases[0].runs == 1)
      page.paragraph("Each setting had one run. If anything is random, add --runs 100.");
    page.fold("Details");
    write_assumptions(page, shown->cases);
  }
  return page.finish();
}

}  // namespace fleetsim::report
