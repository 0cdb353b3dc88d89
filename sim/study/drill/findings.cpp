#include "sim/study/drill/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/model/text.h"
#include "sim/study/drill/changes.h"
#include "sim/study/drill/remedies.h"

namespace fleetsim {
namespace {

std::string describe_outcome(const DrillSide& side) {
  if (!side.refusal.empty()) return fmt::format("is refused: {}", side.refusal);
  if (side.lowest_share == 1) return "costs no capacity";
  const std::string depth =
      side.lowest == 0 ? "is a total loss" : "leaves " + describe_lowest(side);
  return side.recovery ? fmt::format("{} for {}", depth, describe_recovery(side))
                       : fmt::format("{}, and the group stays at {}", depth,
                                     format_percent(side.final_share));
}

std::string describe_growth(const DrillSide& side) {
  if (!side.refusal.empty()) return describe_outcome(side);
  return side.recovery
             ? "takes " + describe_recovery(side)
             : fmt::format("stops at {} of {}", format_number(side.final_share * side.target),
                           format_number(side.target));
}

std::string describe_failures(const DrillSide& side) {
  std::string text;
  for (const std::string& failed : side.failed_expectations)
    text += fmt::format("; `{}` fails", failed);
  return text;
}

bool is_weak(const DrillSide& side, DrillFault fault) {
  if (!side.refusal.empty() || !side.recovery) return true;
  if (fault == DrillFault::kDoubling) return *side.recovery > kSlowRecovery;
  // A refresh dips on purpose, for as long as it runs.
  const bool is_slow = *side.recovery > kSlowRecovery && fault < DrillFault::kRefresh;
  return side.lowest_share < 0.5 || is_slow;
}

std::string describe_fault(const DrillRow& row) {
  switch (row.fault) {
    case DrillFault::kZoneLoss:
      return "losing " + row.detail;
    case DrillFault::kStockOut:
      return fmt::format("one failure while {} is sold out", row.detail);
    case DrillFault::kSpotReclaim:
      return "the reclaim of all spot";
    case DrillFault::kDoubling:
      return "doubling";
    case DrillFault::kRefresh:
      return "a refresh";
    case DrillFault::kBrokenImage:
      return "a refresh to a broken image";
    default:
      return "running with no fault";
  }
}

/// The row that a finding about this fault should quote; null if there is nothing to find.
const DrillRow* row_to_quote(std::span<const DrillRow> rows, DrillFault fault) {
  const DrillRow* quoted = nullptr;
  const auto rank = [](const DrillRow& row) {
    return std::tuple(row.change == DrillChange::kWorse, !row.after->failed_expectations.empty(),
                      -row.after->lowest_share, row.after->recovery_time());
  };
  for (const DrillRow& row : rows) {
    if (row.fault != fault || !row.after) continue;
    const bool matters = row.change == DrillChange::kWorse || is_weak(*row.after, fault) ||
                         !row.after->failed_expectations.empty();
    if (matters && (quoted == nullptr || rank(row) > rank(*quoted))) quoted = &row;
  }
  return quoted;
}

DrillFinding finding_about(std::span<const DrillRow> rows, const DrillRow& row) {
  const DrillSide& side = present(row.after);
  const auto describe = row.fault == DrillFault::kDoubling ? describe_growth : describe_outcome;
  DrillFinding finding{row.group, row.fault, describe_fault(row) + " " + describe(side),
                       remedy_for(side, row.fault), row.change == DrillChange::kWorse};
  const bool needs_no_room = row.fault == DrillFault::kNone || row.fault == DrillFault::kDoubling;
  if (needs_no_room && !finding.is_worse && !is_weak(side, row.fault)) {
    finding.remedy = "capacity is no trouble here, so check the expectation against this size";
  }
  if (finding.is_worse) {
    const DrillRow& earlier = present(worst_of(rows, row.fault, &DrillRow::before).deepest);
    finding.message +=
        fmt::format("; before the plan, {} {}",
                    row.fault == DrillFault::kZoneLoss ? "the worst zone's loss" : "it",
                    describe(present(earlier.before)));
  }
  finding.message += describe_failures(side);
  return finding;
}

bool is_refresh_a_what_if(std::span<const DrillRow> rows) {
  const auto row = std::ranges::find(rows, DrillFault::kRefresh, &DrillRow::fault);
  if (row == rows.end()) return false;
  const DrillSide& side = present(row->after);
  const GroupSpec& group = side.trial.scenario->groups[side.group];
  return side.refusal.empty() && !group.node_pool && group.settings.policy != ZonePolicy::kPriority;
}

DrillFinding finding_about_replacement(const PlannedChange& change,
                                       std::span<const DrillRow> rows) {
  // As Terraform and as Pulumi spell it.
  const bool is_for_policy = change.cause.find("_policy") != std::string::npos ||
                             change.cause.find("Policy") != std::string::npos;
  DrillFinding finding{
      change.group, DrillFault::kApply,
      fmt::format("the apply replaces {}{}, destroying every instance that it has", change.group,
                  change.cause.empty() ? "" : " because " + change.cause + " changes"),
      is_for_policy ? "change the policy in place through the API first, or add the new group "
                      "before removing the old"
                    : "add the new group before removing the old, or use a `moved` block if only "
                      "its address changes"};
  const auto row = std::ranges::find_if(rows, [&](const DrillRow& each) {
    return each.group == change.group && each.fault == DrillFault::kApply;
  });
  if (row == rows.end()) return finding;
  const DrillSide& side = present(row->after);
  if (side.recovery)
    finding.message +=
        fmt::format("; the new one serves in full {} after it is made", describe_recovery(side));
  finding.message += describe_failures(side);
  finding.is_worse = row->change == DrillChange::kWorse;
  return finding;
}

std::optional<int> desired_of(const Trial& trial, const std::string& group) {
  const auto& groups = trial.scenario->groups;
  const auto found = std::ranges::find(groups, group, &GroupSpec::name);
  return found != groups.end() ? found->settings.desired : std::nullopt;
}

DrillFinding finding_about_resize(const DrillRequest& request, const DrillRow& row) {
  const int from = desired_of(present(request.before), row.group).value_or(0);
  const int to = desired_of(request.after, row.group).value_or(0);
  const bool is_reset = row.change == DrillChange::kWorse;
  return {row.group, DrillFault::kApply,
          fmt::format("the apply {} the desired capacity from {} to {}, which removes {}{}",
                      is_reset ? "resets" : "takes", from, to, count_of(from - to, "instance"),
                      present(row.after).recovery && row.after->lowest_share < 1
                          ? fmt::format(" until a rule brings them back {} later",
                                        describe_recovery(*row.after))
                          : ""),
          fmt::format("{}leave the size to the rules, with `ignore_changes = [desired_capacity]`",
                      is_reset ? "" : "unless that is meant, "),
          is_reset};
}

}  // namespace

std::string describe_lowest(const DrillSide& side) {
  return fmt::format(
      "{} ({} of {})", format_percent(std::round(side.lowest_share * 1000) / 1000),
      format_number(side.lowest),
      format_number(side.lowest > 0 ? side.lowest / side.lowest_share : side.target));
}

std::string describe_recovery(const DrillSide& side) {
  if (!side.recovery) return "never";
  return *side.recovery == Duration{} ? "-" : format_duration(round_up(*side.recovery, kSecond));
}

std::vector<DrillFinding> find_weaknesses(std::span<const DrillRow> rows) {
  std::vector<DrillFinding> findings;
  for (const DrillFault fault : IdRange<DrillFault>(kCountOf<DrillFault>)) {
    const DrillRow* row = row_to_quote(rows, fault);
    if (row != nullptr) findings.push_back(finding_about(rows, *row));
    if (fault != DrillFault::kRefresh || !is_refresh_a_what_if(rows)) continue;
    constexpr const char* kWhatIf =
        "the service refreshes only PRIORITY groups, so this one's refresh drills are what-ifs";
    if (row != nullptr) {
      findings.back().message += fmt::format("; {}", kWhatIf);
    } else {
      findings.push_back({rows[0].group, fault, kWhatIf,
                          "roll an image out by scaling out and in, or use PRIORITY"});
    }
  }
  return findings;
}

std::vector<DrillFinding> find_apply_effects(const DrillRequest& request,
                                             std::span<const DrillRow> rows) {
  using Kind = PlannedChange::Kind;
  std::vector<DrillFinding> findings;
  for (const PlannedChange& change : request.changes) {
    if (!request.covers(change.group)) continue;
    if (change.kind == Kind::kReplace) {
      findings.push_back(finding_about_replacement(change, rows));
    } else if (change.kind == Kind::kDestroy) {
      findings.push_back(
          {change.group, DrillFault::kApply,
           fmt::format("the apply destroys {}, with every instance that it has", change.group),
           "unless that is meant, keep the resource, or give it a `moved` block"});
    } else if (change.kind == Kind::kRefresh) {
      findings.push_back({change.group, DrillFault::kApply,
                          "the apply starts an instance refresh, and does not wait for it",
                          "watch it to its end; the two refresh drills show what it can do"});
    }
  }
  for (const DrillRow& row : rows) {
    if (row.fault == DrillFault::kApply && present(row.after).struck_at > Time{})
      findings.push_back(finding_about_resize(request, row));
  }
  return findings;
}

}  // namespace fleetsim
