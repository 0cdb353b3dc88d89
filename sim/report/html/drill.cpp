// The HTML report of `drill`.
#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/report/drill_workloads.h"
#include "sim/report/html/html_page.h"
#include "sim/report/html/html_pages.h"
#include "sim/report/wording/phrases.h"
#include "sim/study/drill/findings.h"
#include "sim/study/drill/workloads/cluster_drill.h"

namespace fleetsim::report {

using study::DrillRow;

namespace {

void add_findings(HtmlPage& page, const study::Drill& drill) {
  Json rows;
  for (const SharedFinding& shared : gather_by_fix(drill.findings, false)) {
    const study::DrillFinding& finding = *shared.first;
    Json id{{"text", finding.id()}, {"note", finding.is_accepted ? "accepted" : ""}};
    if (finding.is_worse && !finding.is_accepted) id["alarm"] = "WORSE";
    std::string outcome;
    if (finding.fix) {
      for (const study::ManifestEdit& edit : finding.fix->edits)
        outcome += describe_edit(edit) + " ";
    }
    outcome += describe_fix_search(finding, drill.subject);
    if (!shared.others.empty()) outcome += " " + describe_sharing(shared);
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

Json figure_cell(const BeforeAndAfter& figure) {
  return {{"text", figure.after},
          {"note", figure.before == figure.after ? "" : "was " + figure.before},
          {"isFigure", true}};
}

/// The drill has kept these steps, so unlike a group's chart this one takes no replay.
Json pods_sketch_cell(const study::WorkloadSide& side) {
  constexpr std::size_t kSlices = 60;
  const Time end = side.struck_at + std::max(study::kDrillFaultLength + 2 * study::kDrillStart,
                                             side.running.steps.back().first - side.struck_at);
  study::Curves curves(end, kSlices * index_of(end / (end - side.running.steps[0].first)));
  for (const auto& [time, running] : side.running.steps) {
    const std::array values{running, side.needed.at(time)};
    if (curves.is_news(time, values)) curves.add(time, values);
  }
  curves.add(end, std::array{side.running.at(end), side.needed.at(end)});
  curves.finish();
  return sketch_cell(curves);
}

Json workload_drill_cell(const study::Drill& drill, const study::DrilledWorkload& workload,
                         const study::WorkloadRow& row, const std::string& text) {
  Json cell{{"text", text}, {"note", workload_note(workload, row, drill.compares)}};
  if (row.change == study::DrillChange::kWorse) cell["alarm"] = "WORSE";
  return cell;
}

/// One line for each workload, which answers the question at a glance.
void add_workload_summary(HtmlPage& page, const study::Drill& drill) {
  const std::vector<study::DrilledWorkload>& all = drill.workloads.drilled;
  Page::Row header{"Workload"};
  std::vector<std::size_t> shown;
  for (std::size_t index = 0; index < study::kJudgedPodFaults.size(); ++index) {
    if (std::ranges::none_of(all,
                             [&](const auto& each) { return is_worth_showing(each.rows[index]); }))
      continue;
    shown.push_back(index);
    header.emplace_back(name_of(all[0].rows[index].fault));
  }
  Json rows;
  for (const study::DrilledWorkload& workload : all) {
    Json& cells = rows.emplace_back(Json::array({Json{{"text", workload.name}}}));
    for (const std::size_t index : shown) {
      const study::WorkloadRow& row = workload.rows[index];
      const std::vector<BeforeAndAfter> figures = figures_of(row, true);
      std::string text = figures[0].text();
      if (row.after[0].lowest_share() < 1)
        text += row.after[0].recovery ? ", short for " + figures[1].after : ", no recovery";
      if (row.after[0].lost_share > 0) text += fmt::format(", {} requests lost", figures[2].after);
      cells.push_back(workload_drill_cell(drill, workload, row, text));
    }
  }
  page.table("Fewest pods running", header, std::move(rows),
             "The worst workloads come first. " + workload_method(drill));
}

void add_workload(HtmlPage& page, const study::Drill& drill,
                  const study::DrilledWorkload& workload) {
  const bool with_load = has_load({&workload, 1});
  Page::Row header = workload_headings(with_load);
  header.insert(header.begin(), "Drill");
  if (workload.has_before()) header.emplace_back("Before");
  header.emplace_back(workload.has_before() ? "After" : "Pods running");
  Json rows;
  for (const study::WorkloadRow& row : workload.rows) {
    if (!is_worth_showing(row)) continue;
    Json& cells = rows.emplace_back(
        Json::array({workload_drill_cell(drill, workload, row, label_of(row.after[0]))}));
    for (const BeforeAndAfter& figure : figures_of(row, with_load))
      cells.push_back(figure_cell(figure));
    if (workload.has_before()) cells.push_back(pods_sketch_cell(row.before[0]));
    cells.push_back(pods_sketch_cell(row.after[0]));
  }
  page.table("Workload " + workload.name, header, std::move(rows));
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
    for (const BeforeAndAfter& figure : columns.figures_of(row))
      cells.push_back(figure_cell(figure));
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
  for (const std::string& note : workload_notes(drill)) page.remark(note);
  if (!drill.workloads.drilled.empty()) add_workload_summary(page, drill);
  add_findings(page, drill);
  const bool lacks_desired = std::ranges::any_of(drill.rows, [](const DrillRow& row) {
    return row.after && !row.after->calm->groups[row.after->group].settings.desired;
  });
  if (!drill.rows.empty() || drill.workloads.drilled.empty())
    page.add(
        "text", "The drills",
        fmt::format(
            "{} {} It begins 10m before the fault.{}", drill_method(drill), kSketchNote,
            lacks_desired ? " Without a desired capacity, the dashed line is `min_size`." : ""));
  for (auto first = drill.rows.begin(); first != drill.rows.end();) {
    const auto last = std::find_if(first, drill.rows.end(),
                                   [&](const DrillRow& row) { return row.group != first->group; });
    add_group(page, {first, last}, sketches);
    first = last;
  }
  // A page with more charts than this takes long to draw. The summary has every workload.
  constexpr std::size_t kChartedMax = 60;
  const std::span<const study::DrilledWorkload> workloads = drill.workloads.drilled;
  for (const study::DrilledWorkload& workload :
       workloads.first(std::min(kChartedMax, workloads.size())))
    add_workload(page, drill, workload);
  page.caveats({&caveats, 1});
  return page.finish();
}

}  // namespace fleetsim::report
