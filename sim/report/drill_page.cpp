// The report of `drill`.
#include <fmt/core.h>

#include "sim/model/text.h"
#include "sim/report/drill_report.h"
#include "sim/report/phrases.h"
#include "sim/study/drill/findings.h"

namespace fleetsim {
namespace {

std::string drill_note(const DrillRow& row) {
  std::vector<std::string> notes;
  if (row.change == DrillChange::kWorse) notes.emplace_back("WORSE");
  if (row.change == DrillChange::kBetter) notes.emplace_back("better");
  if (!row.after) return join(notes, "");
  if (!row.after->failed_expectations.empty()) notes.emplace_back(verdict_word(false));
  if (!row.after->refusal.empty()) notes.emplace_back("refused");
  if (!row.after->spared.empty()) notes.push_back(row.after->spared);
  return join(notes, ", ");
}

Page::Row drill_line(const DrillRow& row) {
  if (!row.after) return {row.group, "not tested", row.why_not_tested, "", "", drill_note(row)};
  Page::Row line{row.group, label_of(row)};
  for (const auto& [before, after] : figures_of(row))
    line.push_back(before == after ? after : fmt::format("{} → {}", before, after));
  line.push_back(drill_note(row));
  return line;
}

void write_drill_table(Page& page, const Drill& drill) {
  std::vector<Page::Row> lines;
  for (const DrillRow& row : drill.rows) lines.push_back(drill_line(row));
  page.table({"Group", "Drill", "Lowest capacity", "Recovery", "Cost", ""}, lines);
  const Subject& subject = drill.subject;
  page.paragraph(
      fmt::format("{}{} Cost is the group's over {}{}. "
                  "Seed {}, {}.",
                  drill.compares ? "An arrow leads from before the plan to after it. " : "",
                  drill_timing(), format_duration(subject.duration),
                  subject.currency.empty() ? "" : ", in " + subject.currency, subject.seed,
                  subject.runs == 1 ? "1 run" : fmt::format("the worst of {} runs", subject.runs)));
}

void write_drill_findings(Page& page, const Drill& drill) {
  if (drill.findings.empty()) return;
  page.heading("Findings");
  std::vector<Page::Row> lines;
  for (const DrillFinding& finding : drill.findings) {
    const std::string mark = finding.is_accepted ? "accepted" : finding.is_worse ? "WORSE" : "";
    if (page.is_markdown()) {
      lines.push_back({mark, finding.id(), finding.message, finding.remedy});
    } else {
      page.paragraph(fmt::format("{}{}{}: {}. Mend: {}.", mark, mark.empty() ? "" : " ",
                                 finding.id(), finding.message, finding.remedy));
    }
  }
  page.table({"", "Id", "Finding", "Mend"}, lines);
}

}  // namespace

std::string label_of(const DrillRow& row) {
  return fmt::format("{}{}{}", name_of(row.fault), row.detail.empty() ? "" : " ", row.detail);
}

std::array<BeforeAndAfter, 3> figures_of(const DrillRow& row) {
  const DrillSide& after = present(row.after);
  const DrillSide& before = row.before ? *row.before : after;
  return {{{describe_lowest(before), describe_lowest(after)},
           {describe_recovery(before), describe_recovery(after)},
           {format_number(before.cost), format_number(after.cost)}}};
}

std::string drill_timing() {
  return fmt::format("Each fault strikes at {}; outages and shortages last {}.",
                     format_duration(kDrillStart), format_duration(kDrillFaultLength));
}

Result caveats_of(const Drill& drill) {
  Result caveats{
      .subject = drill.subject, .warnings = drill.subject.warnings, .guesses = drill.guesses};
  // `test --vary-assumptions` would judge them without the drills.
  caveats.subject.claims.clear();
  return caveats;
}

std::string drill_headline(const Drill& drill) {
  if (drill.groups_tested == 0 && drill.regressions == 0)
    return "NOT TESTED: no group has instances";
  std::vector<std::string> parts;
  if (drill.compares) {
    parts.push_back(drill.regressions > 0 ? "WORSE: " + count_of(drill.regressions, "regression")
                                          : "No regression");
  }
  if (drill.failed_drills > 0) {
    parts.push_back("FAIL: expectations fail in " + count_of(drill.failed_drills, "drill"));
  } else if (!drill.subject.claims.empty()) {
    parts.emplace_back("expectations hold");
  }
  parts.push_back(count_of(std::ssize(drill.findings), "finding"));
  parts.push_back(count_of(drill.groups_tested, "group") + " drilled");
  if (drill.groups_not_tested > 0)
    parts.push_back(fmt::format("{} not tested", drill.groups_not_tested));
  return join(parts, ", ");
}

std::string drill_page(const Drill& drill, Style style) {
  Page page(style);
  page.title("Drill of " + drill.subject.name);
  const Result caveats = caveats_of(drill);
  if (!page.is_markdown()) {
    write_drill_table(page, drill);
    write_guesses(page, {&caveats, 1});
    write_drill_findings(page, drill);
    page.paragraph(drill_headline(drill));
    return page.finish();
  }
  // A comment begins with the verdict, and has no standard error beside it.
  page.paragraph(drill_headline(drill));
  write_drill_findings(page, drill);
  page.fold("Every drill, and what the results rest on");
  write_drill_table(page, drill);
  std::vector<Page::Row> warnings;
  for (const Warning& warning : drill.subject.warnings) {
    if (!drill.subject.allows(warning.code))
      warnings.push_back({std::string(name_of(warning.code)), warning.message});
  }
  page.table({"Warning", ""}, warnings);
  write_guesses(page, {&caveats, 1});
  return page.finish();
}

}  // namespace fleetsim
