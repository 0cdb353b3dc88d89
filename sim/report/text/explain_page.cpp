// The report of `explain`.
#include <fmt/core.h>

#include "sim/report/explain_report.h"
#include "sim/report/wording/backticks.h"
#include "sim/report/wording/phrases.h"

namespace fleetsim::report {
namespace {

/// In a terminal, settings go under the sentence that they decided, a few to a line.
void add_step(std::vector<Page::Row>& rows, const std::string& when, const run::Step& step,
              bool is_markdown) {
  constexpr std::size_t kSettingsWidth = 80;
  if (is_markdown) {
    rows.push_back({when, step.text, join(step.settings, ", ")});
    return;
  }
  rows.push_back({when, step.text});
  for (const std::string& setting : step.settings) {
    const bool is_first = &setting == step.settings.data();
    if (is_first || rows.back()[1].size() + setting.size() > kSettingsWidth) {
      if (!is_first) rows.back()[1] += ',';
      rows.push_back({"", (is_first ? "    (" : "     ") + setting});
    } else {
      rows.back()[1] += ", " + setting;
    }
  }
  if (!step.settings.empty()) rows.back()[1] += ')';
}

}  // namespace

void write_accounts(Page& page, std::span<const run::Account> accounts) {
  for (const run::Account& account : accounts) {
    std::vector<Page::Row> rows;
    for (const run::Step& reason : account.reasons) add_step(rows, "-", reason, page.is_markdown());
    for (const run::Step& step : account.steps)
      add_step(rows, format_duration(step.at), step, page.is_markdown());
    page.heading(account.question);
    page.table({"Time", "What", "Decided by"}, rows, false);
  }
}

std::string explanation_page(const Explanation& explanation, Style style) {
  Page page(style, !has_backtick_in_name(explanation.subject));
  const study::RunName& run = explanation.run;
  page.title(explanation.subject.name);
  page.paragraph(fmt::format("{}, seed {}, run {}{}", format_duration(explanation.subject.duration),
                             explanation.subject.seed, run.run,
                             run.zone.empty() ? "" : ", with zone " + run.zone));
  if (!explanation.remark.empty()) page.paragraph(explanation.remark);
  write_accounts(page, explanation.accounts);
  return page.finish();
}

}  // namespace fleetsim::report
