// The HTML report of `drill`.
#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/report/drill_report.h"
#include "sim/report/html/html_page.h"
#include "sim/report/html/html_pages.h"
#include "sim/report/wording/phrases.h"
#include "sim/study/drill/findings.h"

namespace fleetsim::report {

using study::DrillRow;

namespace {

void add_findings(HtmlPage& page, const study::Drill& drill) {
  Json rows;
  for (const study::DrillFinding& finding : drill.findings) {
    Json id{{"text", finding.id()}, {"note", finding.is_accepted ? "accepted" : ""}};
    if (finding.is_worse && !finding.is_accepted) id["alarm"] = "WORSE";
    const std::string outcome = describe_fix_search(finding, drill.subject);
    rows.push_back({std::move(id),
                    finding.place.file.empty()
                        ? finding.message
                        : fmt::format("{}. {}", finding.message, see_place(finding.place)),
                    finding.fix ? Json{{"flags", each_fix_flag(*finding.fix)}, {"text", outcome}}
                                : Json(outcome)});
  }
  page.table("Findings", {"Id", "Finding", "Fix"}, std::move(rows))["prose"] = true;
}

Json drill_name_cell(const DrillRow& row) {
  const study::DrillSide& side = present(row.after);
  std::string note = side.refusal.empty() ? side.spared : "refused: " + side.refusal;
  if (!side.unfinished_refresh.empty()) note = "does not finish";
  if (row.fault == study::DrillFault::kNone && side.unserved_share > 0)
    note = study::describe_unserved(side);
  if (note.empty()) note = side.release_outcome;
  if (note.empty()) note = name_of(row.excuse);
  if (note.empty() && row.is_what_if) note = "what-if";
  if (!side.failed_expectations.empty()) note = side.failed_expectations[0];
  if (note.empty() && row.change == study::DrillChange::kBetter) note = "better";
  Json cell{{"text", label_of(row)}, {"note", note}};
  if (!side.failed_expectations.empty()) cell["alarm"] = verdict_word(false);
  if (row.change == study::DrillChange::kWorse) cell["alarm"] = "WORSE";
  return cell;
}

/// Takes the sketches that it uses off the front of `sketches`.
void add_group(HtmlPage& page, std::span<const DrillRow> drills,
               std::span<const study::Sketch>& sketches) {
  const bool compares =
      std::ranges::any_of(drills, [](const DrillRow& row) { return row.before.has_value(); });
  const DrillColumns columns(drills);
  Page::Row header = columns.headings();
  header.insert(header.begin(), "Drill");
  if (compares) header.emplace_back("Before");
  header.emplace_back(compares ? "After" : "Capacity");
  const auto next_sketch = [&] {
    return sketch_cell(std::exchange(sketches, sketches.subspan(1)).front());
  };

  Json rows;
  for (const DrillRow& row : drills) {
    if (!row.after) continue;  // A group that was not tested is listed among the findings.
    Json& cells = rows.emplace_back(Json::array({drill_name_cell(row)}));
    for (const auto& [before, after] : columns.figures_of(row))
      cells.push_back(
          {{"text", after}, {"note", before == after ? "" : "was " + before}, {"isFigure", true}});
    if (compares) cells.push_back(row.before ? next_sketch() : Json(""));
    cells.push_back(next_sketch());
  }
  page.table("Group " + drills[0].group, header, std::move(rows));
}

}  // namespace

std::string drill_html_page(const study::Drill& drill, std::span<const study::Sketch> sketches) {
  const study::Subject& subject = drill.subject;
  const study::Result caveats = caveats_of(drill);

  HtmlPage page("drill", "Drill of " + subject.name,
                fmt::format("{}, seed {}, {}", format_duration(subject.duration), subject.seed,
                            count_of(subject.runs, "run")));
  // A finding does not fail the drill by itself, but a drill that has one is not shown as a pass.
  std::optional<bool> passed;
  if (drill.regressions + drill.failed_drills > 0 || !drill.passed) passed = false;
  if (!passed && drill.findings.empty() && drill.groups_not_tested == 0) passed = true;
  page.verdict(passed, drill_headline(drill));
  if (drill.cost) page.remark(describe_cost_change(*drill.cost, subject));
  for (const study::DrillFinding& finding : drill.findings) {
    if (finding.is_regression()) page.remark(fmt::format("{}: {}.", finding.id(), finding.message));
  }
  for (const std::string& excuse : drill_excuses(drill)) page.remark(excuse);
  add_findings(page, drill);
  const bool lacks_desired = std::ranges::any_of(drill.rows, [](const DrillRow& row) {
    return row.after && !row.after->trial.scenario->groups[row.after->group].settings.desired;
  });
  page.add("text", "The drills",
           fmt::format(
               "{} {} It begins 10m before the fault.{}", drill_method(drill), kSketchNote,
               lacks_desired ? " Without a desired capacity, the dashed line is `min_size`." : ""));
  for (auto first = drill.rows.begin(); first != drill.rows.end();) {
    const auto last = std::find_if(first, drill.rows.end(),
                                   [&](const DrillRow& row) { return row.group != first->group; });
    add_group(page, {first, last}, sketches);
    first = last;
  }
  page.caveats({&caveats, 1});
  return page.finish();
}

}  // namespace fleetsim::report
