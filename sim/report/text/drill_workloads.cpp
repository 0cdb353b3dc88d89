#include "sim/report/drill_workloads.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "sim/base/text/text.h"
#include "sim/input/document/document.h"
#include "sim/report/wording/phrases.h"
#include "sim/study/drill/findings.h"
#include "sim/study/drill/workloads/cluster_drill.h"
#include "sim/study/drill/workloads/workload_findings.h"

namespace fleetsim::report {

using study::DrilledWorkload;
using study::DrillFault;
using study::WorkloadRow;
using study::WorkloadSide;

namespace {

std::string_view short_wait_reason(ClusterReason cause) {
  switch (cause) {
    case ClusterReason::kTopologySpread:
      return "topology spread";
    case ClusterReason::kAntiAffinity:
      return "anti-affinity";
    case ClusterReason::kVolumeZone:
      return "volume's zone";
    case ClusterReason::kEarlierPod:
      return "earlier pod";
    case ClusterReason::kGracePeriod:
      return "grace period";
    case ClusterReason::kAtMaxSize:
      return "pool at max_size";
    case ClusterReason::kBackingOff:
      return "launches fail";
    case ClusterReason::kNodesComing:
    case ClusterReason::kAwaitingScan:
      return "awaiting nodes";
    case ClusterReason::kNoMatch:
      return "no node matches";
    case ClusterReason::kTooLarge:
      return "too large";
    case ClusterReason::kHalted:
      return "autoscaler halted";
    default:
      return "no room";
  }
}

std::string fewest_running(const WorkloadSide& side) {
  return fmt::format("{} of {}", format_number(side.lowest), format_number(side.needed_at_lowest));
}

bool is_judged(const WorkloadRow& row) {
  return std::ranges::count(study::kJudgedPodFaults, row.fault) > 0;
}

/// What holds for all the workloads that a table leaves out.
std::string describe_other_workloads(std::span<const DrilledWorkload> others) {
  double share = 1;
  Duration slowest{};
  int singles = 0;
  int buffers = 0;
  for (const DrilledWorkload& workload : others) {
    if (workload.is_buffer || workload.rows[0].after[0].target == 1) {
      ++(workload.is_buffer ? buffers : singles);
      continue;
    }
    for (const WorkloadRow& row : workload.rows) {
      if (!is_judged(row)) continue;
      for (const WorkloadSide& side : row.after) {
        share = std::min(share, side.lowest_share());
        slowest = std::max(slowest, side.recovery_time());
      }
    }
  }
  std::vector<std::string> parts;
  if (const std::ptrdiff_t rest = std::ssize(others) - singles - buffers; rest > 0) {
    parts.push_back(fmt::format(
        "{}, at worst with {} of the pods running and {}", count_of(rest, "workload"),
        format_percent(std::floor(share * 100) / 100),
        slowest == kNever ? "no recovery"
                          : "a recovery of " + format_duration(round_up(slowest, kSecond))));
  }
  if (singles > 0) parts.push_back(count_of(singles, "workload") + " with a single replica");
  if (buffers > 0) parts.push_back(count_of(buffers, "buffer"));
  return join(parts, "; ");
}

/// Whether two fixes are one or, with `alike`, make the same edits each to its own workload.
bool is_same_fix(const study::DrillFinding& one, const study::DrillFinding& other, bool alike) {
  if (!one.fix || !other.fix || one.fix->resolves != other.fix->resolves) return false;
  if (one.fix->settings == other.fix->settings) return true;
  const auto shape_of = [](const study::DrillFinding& finding) {
    const std::string own = input::path_to("workloads", finding.workload) + ".";
    std::vector<std::string> settings = present(finding.fix).settings;
    for (std::string& setting : settings) {
      if (setting.starts_with(own)) setting.erase(0, own.size());
    }
    return settings;
  };
  return alike && !one.is_worse && shape_of(one) == shape_of(other);
}

std::string describe_instant_starts(const study::Drill& drill) {
  const auto count =
      std::ranges::count_if(drill.workloads.drilled, &DrilledWorkload::starts_at_once);
  if (count == 0) return {};
  return fmt::format(
      " For want of a `startup_time`, the pods of {} are taken to start in {}, so a real recovery "
      "is slower; give it with --with.",
      count_of(count, "workload"), format_duration(study::kLeastStartupTime));
}

std::string describe_pod_strikes(const study::Drill& drill) {
  std::set<Time> strikes;
  for (const DrilledWorkload& workload : drill.workloads.drilled)
    strikes.insert(workload.rows[0].after[0].struck_at);
  std::vector<std::string> times;
  for (const Time strike : strikes) times.push_back(format_duration(strike));
  const std::string when = join(times, " or ");
  if (drill.workloads.waits_for_cluster)
    return when + ", at peak demand and once the HPAs and the autoscaler have settled";
  return when + (*strikes.rbegin() > study::kDrillStart ? ", at peak demand" : "");
}

}  // namespace

std::string label_of(const WorkloadSide& side) {
  const bool names_zone = !side.zone.empty() && side.lowest_share() < 1;
  return fmt::format("{}{}", name_of(side.fault), names_zone ? " " + side.zone : "");
}

bool is_worth_showing(const WorkloadRow& row) {
  const auto has_news = [&](const study::WorkloadSides& sides) {
    if (sides.empty() || !sides[0].spared.empty()) return false;
    return row.fault != DrillFault::kNone || sides[0].lowest_share() < 1 || sides[0].lost_share > 0;
  };
  return has_news(row.after) || has_news(row.before);
}

bool has_load(std::span<const DrilledWorkload> workloads) {
  return std::ranges::any_of(workloads, [](const DrilledWorkload& workload) {
    return workload.rows[0].after[0].requests_lost.has_value();
  });
}

Page::Row workload_headings(bool with_load) {
  Page::Row headings{"Fewest running", "Recovery"};
  if (with_load) headings.emplace_back("Requests lost");
  return headings;
}

std::vector<BeforeAndAfter> figures_of(const WorkloadRow& row, bool with_load) {
  const WorkloadSide& after = row.after[0];
  const WorkloadSide& before = row.before.empty() ? after : row.before[0];
  std::vector<BeforeAndAfter> figures{
      {fewest_running(before), fewest_running(after)},
      {study::describe_recovery(before), study::describe_recovery(after)}};
  const auto lost = [](const WorkloadSide& side) {
    return side.requests_lost ? format_number(std::round(*side.requests_lost)) : "-";
  };
  if (with_load) figures.push_back({lost(before), lost(after)});
  return figures;
}

std::string workload_note(const DrilledWorkload& workload, const WorkloadRow& row, bool compares) {
  const WorkloadSide& side = row.after[0];
  std::vector<std::string> notes;
  if (row.change == study::DrillChange::kBetter) notes.emplace_back("better");
  if (compares && row.before.empty()) notes.emplace_back("new");
  if (row.may_be_chance) notes.emplace_back("may be chance");
  if (workload.is_buffer) notes.emplace_back("buffer");
  if (!workload.is_buffer && side.lowest_share() == 0) notes.emplace_back("down");
  if (!side.broken_expectations.empty()) notes.emplace_back(verdict_word(false));
  if (!side.spared.empty()) notes.push_back(side.spared);
  if (!side.upgrade_stop.empty())
    notes.emplace_back(side.blocks_upgrade() ? "blocks the drain" : "upgrade stops early");
  if (side.wait.cause() != ClusterReason::kNone)
    notes.push_back(fmt::format("pending: {}", short_wait_reason(side.wait.cause())));
  if (side.ended_by_scale_in) notes.emplace_back("until it scales in");
  return join(notes, ", ");
}

std::string workload_method(const study::Drill& drill) {
  std::string stop;
  bool has_spot = false;
  bool is_upgraded = true;
  for (const WorkloadRow& row : drill.workloads.drilled[0].rows) {
    if (row.fault == DrillFault::kUpgrade) is_upgraded = row.after[0].spared.empty();
    stop += row.after[0].upgrade_stop;
    has_spot |= row.fault == DrillFault::kSpotReclaim && is_worth_showing(row);
  }
  std::string upgrade =
      is_upgraded ? "The upgrade is taken to drain every node and replace its disk, pool by pool, "
                    "in the batches of its rolling policy."
                  : "Pools of fixed machines are not upgraded.";
  if (!stop.empty())
    upgrade += fmt::format(" It stops at {}, so its figures are incomplete.", stop);
  return fmt::format(
      "For workloads, each fault strikes all node pools at {}, and the worst zone is shown. {}{} "
      "Pods are held against the same run without the fault, and recovery is the longest stretch "
      "with too few.{}",
      describe_pod_strikes(drill), upgrade,
      has_spot ? " A spot notice drains no node." : " No node is spot, so a reclaim takes no pod.",
      describe_instant_starts(drill));
}

std::vector<std::string> workload_notes(const study::Drill& drill) {
  std::vector<std::string> notes = drill.workloads.notes;
  if (const std::vector<std::string>& removed = drill.workloads.removed; !removed.empty()) {
    notes.push_back(fmt::format("The change removes {}, which is taken as meant: {}.",
                                count_of(std::ssize(removed), "workload"), join(removed, ", ")));
  }
  return notes;
}

std::string describe_edit(const study::ManifestEdit& edit) {
  const std::string place = edit.place.file.empty() ? "" : " (" + describe_place(edit.place) + ")";
  const bool is_own = is_any_of(edit.kind, "Deployment", "StatefulSet");
  if (edit.is_new && !is_own) {
    return fmt::format("Give {}{} a {} with `{}: {}`.", edit.workload, place, edit.kind, edit.field,
                       edit.value);
  }
  const std::string object =
      fmt::format("In the {} {}{}{}", edit.kind, is_own ? "" : "of ", edit.workload, place);
  if (edit.value.empty()) return fmt::format("{}, put `{}` back as it was.", object, edit.field);
  if (edit.is_new) return fmt::format("{}, add to `{}`: `{}`.", object, edit.field, edit.value);
  return fmt::format("{}, set `{}` to `{}`.", object, edit.field, edit.value);
}

void write_workload_table(Page& page, const study::Drill& drill, std::size_t most) {
  const std::span<const DrilledWorkload> all = drill.workloads.drilled;
  const auto shown = all.first(std::min(most, all.size()));
  const bool with_load = has_load(shown);
  std::vector<Page::Row> lines;
  for (const DrilledWorkload& workload : shown) {
    for (const WorkloadRow& row : workload.rows) {
      if (!is_judged(row) || !is_worth_showing(row)) continue;
      Page::Row& line = lines.emplace_back(Page::Row{workload.name, label_of(row.after[0])});
      for (const BeforeAndAfter& figure : figures_of(row, with_load)) line.push_back(figure.text());
      std::string note = workload_note(workload, row, drill.compares);
      if (row.change == study::DrillChange::kWorse)
        note.insert(0, note.empty() ? "WORSE" : "WORSE, ");
      line.push_back(std::move(note));
    }
  }
  Page::Row header = workload_headings(with_load);
  header.insert(header.begin(), {"Workload", "Drill"});
  header.emplace_back();
  page.table(header, lines);
  if (shown.size() == all.size()) return;
  page.paragraph(
      fmt::format("Not shown: {}. {}", describe_other_workloads(all.subspan(shown.size())),
                  page.is_markdown()
                      ? "They are listed with every drill, below."
                      : "--html and --format json list all, and --group workload/NAME picks one."));
}

std::vector<SharedFinding> gather_by_fix(std::span<const study::DrillFinding> findings,
                                         bool alike) {
  std::vector<SharedFinding> gathered;
  for (const study::DrillFinding& finding : findings) {
    const auto same = std::ranges::find_if(gathered, [&](const SharedFinding& shared) {
      const study::DrillFinding& first = *shared.first;
      return !first.workload.empty() && !finding.workload.empty() &&
             is_same_fix(first, finding, alike) && first.is_worse == finding.is_worse &&
             first.fault == finding.fault && !finding.breaks_expectation;
    });
    if (same == gathered.end()) {
      gathered.push_back({&finding});
    } else {
      same->others.push_back(finding.workload);
      same->is_one_fix &= present(same->first->fix).settings == present(finding.fix).settings;
    }
  }
  return gathered;
}

std::string describe_sharing(const SharedFinding& shared) {
  if (shared.others.empty()) return {};
  return fmt::format("{} {} {} too, and the same {} {} there: {}.",
                     count_of(std::ssize(shared.others), "other workload"),
                     shared.others.size() == 1 ? "has" : "have",
                     shared.first->is_worse ? "this regression" : "this finding",
                     shared.is_one_fix ? "fix" : "change to each one's own settings",
                     present(shared.first->fix).resolves ? "works" : "helps",
                     join(shared.others, ", "));
}

}  // namespace fleetsim::report
