// The report of `drill`.
#include <fmt/core.h>

#include <cmath>
#include <map>

#include "sim/base/text/shell_word.h"
#include "sim/base/text/text.h"
#include "sim/report/drill_report.h"
#include "sim/report/drill_workloads.h"
#include "sim/report/wording/backticks.h"
#include "sim/report/wording/phrases.h"
#include "sim/study/drill/drill_advisor.h"
#include "sim/study/drill/findings.h"

namespace fleetsim::report {

using study::Drill;
using study::DrillFinding;
using study::DrillRow;
using study::Subject;

namespace {

/// An application has dozens of workloads, so a page shows only the worst of them, and of those of
/// their findings that fail nothing. Single replicas are all alike, so they get fewer still.
constexpr std::size_t kWorkloadsShown = 10;
constexpr int kWorkloadFindingsShown = 8;
constexpr int kSingleReplicasShown = 2;

std::string drill_note(const DrillRow& row) {
  std::vector<std::string> notes;
  if (row.change == study::DrillChange::kWorse) notes.emplace_back("WORSE");
  if (row.change == study::DrillChange::kBetter) notes.emplace_back("better");
  if (row.excuse != study::DrillExcuse::kNone) notes.emplace_back(name_of(row.excuse));
  if (!row.after) return join(notes, "");
  if (!row.after->failed_expectations.empty()) notes.emplace_back(verdict_word(false));
  if (!row.after->refusal.empty()) notes.emplace_back("refused");
  if (!row.after->unfinished_refresh.empty()) notes.emplace_back("does not finish");
  if (!row.after->spared.empty()) notes.push_back(row.after->spared);
  if (row.fault == study::DrillFault::kNone && row.after->unserved_share > 0)
    notes.push_back(study::describe_unserved(*row.after));
  if (!row.after->release_outcome.empty()) notes.push_back(row.after->release_outcome);
  if (row.is_what_if) notes.emplace_back("what-if");
  return join(notes, ", ");
}

Page::Row drill_line(const DrillRow& row, const DrillColumns& columns) {
  if (!row.after) {
    Page::Row line{row.group, "not tested", row.why_not_tested};
    line.resize(2 + columns.headings().size());
    line.push_back(drill_note(row));
    return line;
  }
  Page::Row line{row.group, label_of(row)};
  for (const BeforeAndAfter& figure : columns.figures_of(row)) line.push_back(figure.text());
  line.push_back(drill_note(row));
  return line;
}

void write_drill_table(Page& page, const Drill& drill) {
  if (drill.rows.empty() && !drill.workloads.drilled.empty()) return;
  std::vector<Page::Row> lines;
  const DrillColumns columns(drill.rows);
  for (const DrillRow& row : drill.rows) lines.push_back(drill_line(row, columns));
  Page::Row header = columns.headings();
  header.insert(header.begin(), {"Group", "Drill"});
  header.emplace_back();
  page.table(header, lines);
  const Subject& subject = drill.subject;
  page.paragraph(
      fmt::format("{}{} Seed {}, {}.",
                  drill.compares ? "An arrow leads from before the plan to after it. " : "",
                  drill_method(drill), subject.seed,
                  subject.runs == 1 ? "1 run" : fmt::format("the worst of {} runs", subject.runs)));
}

void write_workloads(Page& page, const Drill& drill, std::size_t most) {
  if (drill.workloads.drilled.empty()) return;
  write_workload_table(page, drill, most);
  page.paragraph(workload_method(drill));
}

void write_finding(Page& page, const SharedFinding& shared, const Subject& subject) {
  const DrillFinding& finding = *shared.first;
  const char* mark = finding.is_accepted ? "accepted " : (finding.is_worse ? "WORSE " : "");
  page.paragraph(fmt::format("{}{}: {}.", mark, finding.id(), finding.message));
  const bool edits_there = finding.fix && std::ranges::count(finding.fix->edits, finding.place,
                                                             &study::ManifestEdit::place) > 0;
  if (!finding.place.file.empty() && !edits_there) page.item(see_place(finding.place));
  if (finding.fix) {
    page.command_item("Fix: ", fix_flags(*finding.fix));
    for (const study::ManifestEdit& edit : finding.fix->edits) page.item(describe_edit(edit));
  }
  const std::string outcome = describe_fix_search(finding, subject);
  if (!outcome.empty()) page.item(outcome);
  if (!shared.others.empty()) page.item(describe_sharing(shared));
}

void write_findings(Page& page, const Drill& drill, std::string_view heading,
                    std::span<const DrillFinding> findings) {
  if (findings.empty()) return;
  page.heading(heading);
  int room = kWorkloadFindingsShown;
  int room_for_singles = kSingleReplicasShown;
  std::map<study::DrillFault, std::vector<std::string>> left_out;
  for (const SharedFinding& shared : gather_by_fix(findings, true)) {
    const DrillFinding& finding = *shared.first;
    int& left = finding.fault == study::DrillFault::kSingleReplica ? room_for_singles : room;
    if (finding.workload.empty() || finding.is_regression() || finding.breaks_expectation ||
        left-- > 0) {
      write_finding(page, shared, drill.subject);
      continue;
    }
    std::vector<std::string>& names = left_out[finding.fault];
    names.push_back(finding.workload);
    names.insert(names.end(), shared.others.begin(), shared.others.end());
  }
  if (left_out.empty()) return;
  page.paragraph(
      "These workloads have findings too. For the details, use --html, --format json or --group "
      "workload/NAME.");
  for (const auto& [fault, names] : left_out)
    page.item(fmt::format("{}: {}", name_of(fault), join(names, ", ")));
}

bool has_backtick_in_rows_or_places(const Drill& drill) {
  std::string names;
  for (const DrillRow& row : drill.rows) names += row.group + row.detail;
  for (const study::DrilledWorkload& workload : drill.workloads.drilled) names += workload.name;
  for (const std::string& workload : drill.workloads.removed) names += workload;
  for (const DrillFinding& finding : drill.findings) {
    names += finding.place.file;
    if (!finding.fix) continue;
    for (const study::ManifestEdit& edit : finding.fix->edits)
      names += edit.workload + edit.place.file;
  }
  for (const Warning& warning : drill.subject.warnings) names += warning.place.file;
  return names.find('`') != std::string::npos;
}

/// Whether it tells what the apply does, or of a group that the plan empties.
bool is_about_plan(const Drill& drill, const DrillFinding& finding) {
  return finding.fault == study::DrillFault::kApply ||
         std::ranges::any_of(drill.rows, [&](const DrillRow& row) {
           return row.group == finding.group && row.before && !row.after;
         });
}

/// A comment on a pull request is read from the top, and has no standard error beside it.
void write_comment(Page& page, const Drill& drill) {
  page.paragraph(drill_headline(drill));
  if (drill.cost) page.paragraph(describe_cost_change(*drill.cost, drill.subject));
  for (const std::string& excuse : drill_excuses(drill)) page.paragraph(excuse);
  for (const std::string& note : workload_notes(drill)) page.paragraph(note);
  for (const std::string& note : drill.notes) page.paragraph(fmt::format("Note: {}.", note));
  if (drill.compares && drill.notes.empty() &&
      std::ranges::count(drill.subject.warnings, WarningCode::kNoMetricData, &Warning::code) > 0)
    page.paragraph(
        "Some scaling policies have no load to act on, so a change to them is not judged. Give the "
        "group a `load` with --with.");
  std::vector<DrillFinding> findings = drill.findings;
  const auto lesser = std::ranges::stable_partition(findings, [](const DrillFinding& each) {
    return !each.is_accepted && (each.is_worse || each.breaks_expectation);
  });
  write_findings(page, drill, drill.regressions > 0 ? "Regressions and failures" : "Failures",
                 {findings.begin(), lesser.begin()});
  const auto others = std::ranges::stable_partition(lesser, [&](const DrillFinding& each) {
    return !each.is_accepted && is_about_plan(drill, each);
  });
  write_findings(page, drill, "What the apply does", {lesser.begin(), others.begin()});
  const std::size_t workloads = drill.workloads.drilled.size();
  if (workloads > 0) page.heading("Workloads");
  write_workloads(page, drill, kWorkloadsShown);
  // Findings that the plan does not make worse matter less to its reviewer, so they are folded
  // away.
  if (drill.compares && !others.empty())
    page.fold(count_of(std::ssize(others), "other finding") + ", every drill and the warnings");
  write_findings(page, drill, others.size() < findings.size() ? "Other findings" : "Findings",
                 others);
  page.fold("Every drill, and what the results rest on");
  page.heading("Drills");
  write_drill_table(page, drill);
  if (workloads > kWorkloadsShown) write_workload_table(page, drill, workloads);
  std::vector<Page::Row> warnings;
  for (const Warning& warning : drill.subject.warnings) {
    if (drill.subject.allows(warning.code)) continue;
    warnings.push_back({std::string(name_of(warning.code)),
                        warning.place.file.empty()
                            ? warning.message
                            : warning.message + " " + see_place(warning.place)});
  }
  page.table({"Warning", ""}, warnings);
}

std::string describe_fix_cost(const study::DrillFix& fix, const Subject& subject) {
  const double change = fix.cost_with / fix.cost_without - 1;
  if (std::isnan(fix.cost_with + fix.cost_without))
    return "Its cost is unknown, for want of a price.";
  if (fix.cost_with == fix.cost_without || std::abs(change) < 0.001)
    return "It costs nothing more in normal running.";
  const std::string share = std::isfinite(change) ? format_percent(std::abs(change)) + " " : "";
  return fmt::format("It costs {}{} in normal running: {} against {} over {}.", share,
                     change > 0 ? "more" : "less", format_cost(fix.cost_with, subject),
                     format_number(fix.cost_without, 4), format_duration(subject.duration));
}

/// "10m", or "14h for web and 10m for batch".
std::string describe_strikes(const Drill& drill) {
  constexpr std::size_t kNamedMax = 4;
  std::vector<std::string> peaks;
  bool has_others = false;
  const study::DrillAdvisor& advisor = present(drill.subject.provider).drill_advisor;
  Time without_load = study::kDrillStart;
  for (const DrillRow& row : drill.rows) {
    if (row.fault != study::DrillFault::kNone || !row.after) continue;
    const Time strike = row.after->struck_at;
    without_load = advisor.worst_moment_near(*row.after->calm, study::kDrillStart);
    has_others |= strike == without_load;
    if (strike != without_load) peaks.push_back(format_duration(strike) + " for " + row.group);
  }
  const std::string usual = format_duration(without_load);
  if (peaks.empty()) return fmt::format("{}{}", usual, advisor.words().worst_moment);
  return fmt::format("the load's peak{}{}{}",
                     peaks.size() > kNamedMax ? "" : " (" + join(peaks, ", ") + ")",
                     has_others ? ", or else at " + usual : "", advisor.words().worst_moment);
}

}  // namespace

std::string label_of(const DrillRow& row) {
  return fmt::format("{}{}{}", name_of(row.fault), row.detail.empty() ? "" : " ", row.detail);
}

DrillColumns::DrillColumns(std::span<const DrillRow> rows) {
  using study::DrillSide;
  for (const Column& column : {Column{"Requests lost", &DrillSide::requests_lost},
                               {"Highest p99", &DrillSide::highest_latency},
                               {"Jobs restarted", &DrillSide::jobs_restarted}}) {
    const auto has_it = [&](const DrillRow& row) {
      return row.after && (*row.after).*column.figure;
    };
    if (std::ranges::any_of(rows, has_it)) optional_.push_back(column);
  }
}

Page::Row DrillColumns::headings() const {
  Page::Row headings{"Lowest capacity", "Recovery", "Cost"};
  for (const Column& column : optional_) headings.emplace_back(column.heading);
  return headings;
}

std::vector<BeforeAndAfter> DrillColumns::figures_of(const DrillRow& row) const {
  const study::DrillSide& after = present(row.after);
  const study::DrillSide& before = row.before ? *row.before : after;
  std::vector<BeforeAndAfter> figures{
      {study::describe_lowest(before), study::describe_lowest(after)},
      {study::describe_recovery(before), study::describe_recovery(after)},
      {format_number(before.cost), format_number(after.cost)}};
  for (const Column& column : optional_) {
    const auto show = [&](const study::DrillSide& side) -> std::string {
      const std::optional<double>& value = side.*column.figure;
      if (!value) return "-";
      if (column.figure == &study::DrillSide::highest_latency) return format_latency(*value);
      return format_number(std::round(*value));
    };
    figures.push_back({show(before), show(after)});
  }
  return figures;
}

std::string drill_method(const Drill& drill) {
  const Subject& subject = drill.subject;
  return fmt::format(
      "Each fault strikes at {}; outages and shortages last {}.{} Capacity is held against the "
      "same "
      "run without the fault. Cost is the group's over {}{}.{}{}{}",
      describe_strikes(drill), format_duration(study::kDrillFaultLength),
      drill.late_groups.empty()
          ? ""
          : fmt::format(" The faults wait for {} to grow from the starting size to the load; the "
                        "no-fault row includes the requests lost meanwhile. To start at the live "
                        "size, list it as `instances`.",
                        join(drill.late_groups, ", ")),
      format_duration(subject.duration), subject.currency.empty() ? "" : ", in " + subject.currency,
      std::ranges::any_of(drill.rows, study::is_bad_release, &DrillRow::fault)
          ? fmt::format(" Requests lost are those that the fault adds in that time, by errors or "
                        "by overload. The failing "
                        "release fails {} of its requests, and the slow one takes {} longer; these "
                        "two never fail the drill.",
                        format_percent(study::kDrillErrorRate),
                        format_percent(study::kDrillSlowdown - 1))
          : "",
      std::ranges::any_of(
          drill.rows, [](const DrillRow& row) { return row.after && row.after->jobs_restarted; })
          ? " Jobs restarted are those of the whole run, less those of the run without the fault."
          : "",
      std::ranges::any_of(drill.rows, &DrillRow::is_what_if)
          ? fmt::format(" A what-if is a refresh that the service would refuse: {}.",
                        present(subject.provider).drill_advisor.words().refresh_condition)
          : "");
}

std::vector<std::string> drill_excuses(const Drill& drill) {
  using enum study::DrillExcuse;
  std::vector<std::string> sentences;
  for (const auto& [excuse, reason] :
       {std::pair{kKeepsAsMany,
                  "The share is lower, but of a larger group, which keeps at least as many "
                  "instances for its load as before"},
        {kWholeInstances, "The share is lower, but by no more than one instance can explain"}}) {
    std::vector<std::string> ids;
    for (const DrillRow& row : drill.rows) {
      if (row.excuse == excuse) ids.push_back(fmt::format("{}:{}", row.group, name_of(row.fault)));
    }
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    if (!ids.empty())
      sentences.push_back(fmt::format("Not counted as worse: {}. {}.", join(ids, ", "), reason));
  }
  return sentences;
}

std::vector<std::string> each_fix_flag(const study::DrillFix& fix) {
  std::vector<std::string> flags;
  flags.reserve(fix.settings.size());
  for (const std::string& setting : fix.settings) flags.push_back("--set " + shell_word(setting));
  return flags;
}

std::string fix_flags(const study::DrillFix& fix) { return join(each_fix_flag(fix), " "); }

std::string describe_fix_search(const DrillFinding& finding, const Subject& subject) {
  if (!finding.advice.empty()) return fmt::format("Note: {}.", finding.advice);
  if (finding.is_accepted) return "";
  if (!finding.fixes_tried && !finding.workload.empty()) {
    return fmt::format("No fix was sought, as the reruns were used up; ask with --group {}.",
                       shell_word(finding.group));
  }
  if (!finding.fixes_tried)
    return fmt::format("No fix was tried, as only {} findings get one; pick a group with --group.",
                       study::kFixSearchesMax);
  if (*finding.fixes_tried == 0)
    return "No fix found: no setting that fleetsim tries applies here.";
  if (!finding.fix) {
    return fmt::format("No fix found: {} tried did not help, or made another drill worse.",
                       *finding.fixes_tried == 1
                           ? "the one change"
                           : "the " + count_of(*finding.fixes_tried, "change"));
  }
  const study::DrillFix& fix = *finding.fix;
  const char* in_part = finding.is_worse && !fix.is_still_worse
                            ? "ends the regression, but not the weakness"
                            : "helps in part";
  return fmt::format("Tried, and it {}: {}. {}{}", fix.resolves ? "works" : in_part, fix.effect,
                     describe_fix_cost(fix, subject),
                     fix.caveat.empty() ? "" : " " + fix.caveat + ".");
}

study::Result caveats_of(const Drill& drill) {
  study::Result caveats{.subject = drill.subject,
                        .warnings = drill.subject.warnings,
                        .assumptions_used = drill.assumptions_used};
  // `test --vary-assumptions` would judge them without the drills.
  caveats.subject.expectations.clear();
  return caveats;
}

std::string drill_headline(const Drill& drill) {
  if (!drill.has_tested() && drill.regressions == 0) return "NOT TESTED: no group has instances";
  std::vector<std::string> parts;
  if (drill.compares) {
    parts.push_back(drill.regressions > 0 ? "WORSE: " + count_of(drill.regressions, "regression")
                                          : "No regression");
  }
  const bool fails_anywhere =
      std::ranges::any_of(drill.rows,
                          [](const DrillRow& row) {
                            return row.after && !row.after->failed_expectations.empty();
                          }) ||
      std::ranges::any_of(drill.findings, &DrillFinding::fails_drill);
  if (drill.failed_drills > 0) {
    parts.push_back("FAIL: expectations fail in " + count_of(drill.failed_drills, "drill"));
    if (!drill.failed_without_fault.empty()) {
      parts.back() +=
          fmt::format(" (`{}` even with no fault)", join(drill.failed_without_fault, "` and `"));
    }
  } else if (!drill.subject.expectations.empty()) {
    parts.emplace_back(fails_anywhere ? "expectations fail only where accepted"
                                      : "expectations hold");
  }
  parts.push_back(count_of(std::ssize(drill.findings), "finding"));
  std::vector<std::string> drilled;
  const std::ptrdiff_t workloads = std::ssize(drill.workloads.drilled);
  if (drill.groups_tested > 0 || workloads == 0)
    drilled.push_back(count_of(drill.groups_tested, "group"));
  if (workloads > 0) drilled.push_back(count_of(workloads, "workload"));
  parts.push_back(join(drilled, " and ") + " drilled");
  if (drill.groups_not_tested > 0)
    parts.push_back(fmt::format("{} not tested", drill.groups_not_tested));
  return join(parts, ", ");
}

std::string describe_cost_change(const study::CostChange& cost, const Subject& subject) {
  const double change = cost.after - cost.before;
  if (std::isnan(change)) {
    return fmt::format(
        "With no fault, the change in cost is unknown, for want of a price: {} before the plan, "
        "and {} after it.",
        describe_cost(cost.before, subject), describe_cost(cost.after, subject));
  }
  // Sums of many small charges differ in their last bits.
  if (std::abs(change) <= 1e-9 * cost.before)
    return fmt::format("With no fault, the cost stays at {}.", describe_cost(cost.after, subject));
  const double size = std::abs(change);
  const char sign = change > 0 ? '+' : '-';
  const std::string share =
      cost.before > 0 ? fmt::format(" ({}{})", sign, format_percent(size / cost.before)) : "";
  return fmt::format(
      "With no fault, the cost goes from {} to {}, a change of {}{}{}, or {}{} if extrapolated to "
      "a 730-hour month.",
      format_number(cost.before, 4), describe_cost(cost.after, subject), sign,
      format_number(size, 4), share, sign,
      format_cost(size * to_seconds(kBillingMonth) / to_seconds(subject.duration), subject));
}

std::string drill_page(const Drill& drill, Style style) {
  Page page(style, !has_backtick_in_name(drill.subject) && !has_backtick_in_rows_or_places(drill));
  page.title("Drill of " + drill.subject.name);
  const study::Result caveats = caveats_of(drill);
  if (page.is_markdown()) {
    write_comment(page, drill);
    write_assumptions(page, {&caveats, 1});
    return page.finish();
  }
  // A terminal is read from the bottom, so the verdict comes last.
  write_drill_table(page, drill);
  write_workloads(page, drill, kWorkloadsShown);
  write_assumptions(page, {&caveats, 1});
  write_findings(page, drill, "Findings", drill.findings);
  for (const std::string& excuse : drill_excuses(drill)) page.paragraph(excuse);
  for (const std::string& note : workload_notes(drill)) page.paragraph(note);
  if (drill.cost) page.paragraph(describe_cost_change(*drill.cost, drill.subject));
  page.paragraph(drill_headline(drill));
  return page.finish();
}

}  // namespace fleetsim::report
