#include "sim/study/drill_findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/model/text.h"
#include "sim/study/drill_faults.h"

namespace fleetsim {
namespace {

/// A recovery that takes longer than this is a finding.
constexpr Duration kSlowRecovery = 30 * kMinute;
/// Times that differ by less than one check and one boot say nothing.
constexpr Duration kRecoveryNoise = 2 * kMinute;
constexpr double kShareNoise = 1e-9;

Duration recovery_time(const DrillSide& side) { return side.recovery.value_or(kNever); }

bool is_deeper(const DrillSide& side, const DrillSide& other, double tolerance) {
  if (side.lowest_share >= other.lowest_share - tolerance - kShareNoise) return false;
  // Instances are whole: 4 cannot keep the two thirds that 6 keep.
  const double same_share = std::floor(other.lowest_share * side.target + kShareNoise);
  return side.lowest == 0 || side.target == other.target || side.lowest < same_share;
}

bool is_slower(const DrillSide& side, const DrillSide& other, DrillFault fault, double tolerance) {
  if (!side.recovery)
    return other.recovery || side.final_share < other.final_share - tolerance - kShareNoise;
  // A refresh takes as long as its batches and pauses, which follow from the size and the wish.
  if (!other.recovery || fault == DrillFault::kRefresh) return false;
  return to_seconds(*side.recovery - kRecoveryNoise) >
         (1 + tolerance) * to_seconds(*other.recovery);
}

bool is_less_safe(const DrillSide& side, const DrillSide& other, DrillFault fault,
                  double tolerance) {
  return is_deeper(side, other, tolerance) || is_slower(side, other, fault, tolerance) ||
         (!side.refusal.empty() && other.refusal.empty());
}

/// Of one fault's rows, the side that sinks lowest, and the one that is slowest.
struct WorstSides {
  const DrillRow* deepest = nullptr;
  const DrillRow* slowest = nullptr;
};

WorstSides worst_of(std::span<const DrillRow> rows, DrillFault fault,
                    std::optional<DrillSide> DrillRow::*which) {
  WorstSides worst;
  for (const DrillRow& row : rows) {
    if (row.fault != fault || !(row.*which)) continue;
    const DrillSide& side = *(row.*which);
    if (worst.deepest == nullptr || side.lowest_share < (worst.deepest->*which)->lowest_share)
      worst.deepest = &row;
    if (worst.slowest == nullptr || recovery_time(side) > recovery_time(*(worst.slowest->*which)))
      worst.slowest = &row;
  }
  return worst;
}

/// Against the worst of the other side's rows: which zone fills first is beside the point.
bool is_below_all(const DrillSide& side, std::span<const DrillRow> rows, DrillFault fault,
                  std::optional<DrillSide> DrillRow::*other, double tolerance) {
  const WorstSides worst = worst_of(rows, fault, other);
  const DrillSide& deepest = present(present(worst.deepest).*other);
  return is_deeper(side, deepest, tolerance) ||
         is_slower(side, present(present(worst.slowest).*other), fault, tolerance) ||
         (!side.refusal.empty() && deepest.refusal.empty());
}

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

/// What to change, from the group's settings.
class Remedies {
 public:
  explicit Remedies(const DrillSide& side)
      : side_(side),
        scenario_(*side.trial.scenario),
        group_(scenario_.groups[side.group]),
        settings_(group_.settings) {}

  std::string remedy_for(DrillFault fault) const {
    if (!side_.refusal.empty() && fault != DrillFault::kRefresh)
      return "remove what the service objects to";
    switch (fault) {
      case DrillFault::kZoneLoss:
        return for_zone_loss();
      case DrillFault::kStockOut:
        return launch_types_of(scenario_, side_.group).size() < 2
                   ? "list a second type, of another family, in `instance_types`"
                   : for_slow_return("keep 2 or more instances");
      case DrillFault::kSpotReclaim:
        return for_reclaim();
      case DrillFault::kDoubling:
        return settings_.max_size < side_.target
                   ? fmt::format("raise `max_size` from {} to {}", settings_.max_size, side_.target)
                   : for_slow_return(kRoom);
      case DrillFault::kRefresh:
        return for_refresh();
      case DrillFault::kBrokenImage:
        return for_broken_image();
      default:
        return for_slow_return(kRoom);
    }
  }

  bool is_refreshable() const {
    return group_.node_pool || settings_.policy == ZonePolicy::kPriority;
  }

 private:
  static constexpr const char* kRoom =
      "make room: larger or more vSwitches, more types, or a higher quota";

  /// The settings that keep any lost instance from being replaced.
  std::string for_slow_return(const std::string& otherwise) const {
    if (recovery_time(side_) <= kSlowRecovery) return otherwise;
    if (group_.suspended.any()) return "resume the `suspended_processes`";
    if (settings_.health_check == HealthCheck::kNone) return "set `health_check_type` to ECS";
    if (!settings_.desired && side_.target > settings_.min_size && !side_.recovery)
      return "set `desired_capacity`: without it, only `min_size` is restored";
    if (!group_.scale_out_hooks.empty() || !group_.scale_in_hooks.empty()) {
      if (side_.recovery && *side_.recovery < kDrillFaultLength)
        return "give the lifecycle hooks a `completes_after`, or a shorter `heartbeat_timeout`";
    }
    return otherwise == kRoom || !side_.recovery ? otherwise : std::string(kRoom);
  }

  std::string for_zone_loss() const {
    if (zones_of_group(scenario_, side_.group).size() < 2)
      return "add vSwitches in other zones to `vswitch_ids`, and set `multi_az_policy` to BALANCE";
    if (side_.target < 2) return "keep 2 or more instances, under BALANCE";
    if (settings_.is_balanced_only() && recovery_time(side_) > kSlowRecovery)
      return "set `balance_mode` to BalancedBestEffort, so that other zones may fill in";
    if (settings_.is_balanced() || recovery_time(side_) > kSlowRecovery)
      return for_slow_return("spread over more zones in `vswitch_ids`");
    if (group_.containers) return "an ECI group fills its first zone, so run one group in each";
    if (group_.node_pool) return "set `multi_az_policy` to BALANCE";
    if (settings_.policy == ZonePolicy::kComposable) return "set `az_balance` to true";
    return fmt::format("set `multi_az_policy` to {} (Terraform replaces the group to do so)",
                       settings_.splits_markets() ? "COMPOSABLE, with `az_balance`" : "BALANCE");
  }

  std::string for_reclaim() const {
    if (!settings_.splits_markets()) {
      return "use COST_OPTIMIZED or COMPOSABLE, with `on_demand_base_capacity` and "
             "`compensate_with_on_demand`";
    }
    if (recovery_time(side_) > kSlowRecovery) return "set `compensate_with_on_demand` to true";
    return settings_.spot_remedy
               ? "raise `on_demand_base_capacity`"
               : "set `spot_instance_remedy` to true, or raise `on_demand_base_capacity`";
  }

  std::string for_refresh() const {
    if (group_.node_pool) return "lower `rolling_policy.max_parallelism`, or keep more nodes";
    if (!side_.refusal.empty()) return "refresh only a PRIORITY group without weights or `recycle`";
    return for_slow_return("set the refresh's `min_healthy_percentage` to 100");
  }

  std::string for_broken_image() const {
    if (group_.node_pool)
      return "set `rolling_policy.pause_policy` to FirstBatch, and keep 2 or more nodes";
    if (settings_.health_check != HealthCheck::kLoadBalancer)
      return "set `health_check_type` to LOAD_BALANCER, and roll back at a first checkpoint";
    return "give the refresh a small first checkpoint, and roll back during its pause";
  }

  const DrillSide& side_;
  const Scenario& scenario_;
  const GroupSpec& group_;
  const GroupSettings& settings_;
};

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
                      -row.after->lowest_share, recovery_time(*row.after));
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
                       Remedies(side).remedy_for(row.fault), row.change == DrillChange::kWorse};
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
  for (const std::string& failed : side.failed_expectations)
    finding.message += fmt::format("; `{}` fails", failed);
  return finding;
}

std::optional<int> desired_of(const Trial* trial, const std::string& group) {
  if (trial == nullptr) return std::nullopt;
  const auto& groups = trial->scenario->groups;
  const auto found = std::ranges::find(groups, group, &GroupSpec::name);
  return found != groups.end() ? found->settings.desired : std::nullopt;
}

DrillFinding finding_about_resize(const DrillRequest& request, const DrillRow& row) {
  const int from = desired_of(&present(request.before), row.group).value_or(0);
  const int to = desired_of(&request.after, row.group).value_or(0);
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

void compare_sides(std::span<DrillRow> rows, double tolerance) {
  for (DrillRow& row : rows) {
    if (!row.before || !row.after) continue;
    row.change = DrillChange::kSame;
    if (is_below_all(*row.after, rows, row.fault, &DrillRow::before, tolerance)) {
      row.change = DrillChange::kWorse;
    } else if (is_below_all(*row.before, rows, row.fault, &DrillRow::after, tolerance) &&
               !is_less_safe(*row.after, *row.before, row.fault, tolerance)) {
      row.change = DrillChange::kBetter;
    }
  }
}

std::vector<DrillFinding> find_weaknesses(std::span<const DrillRow> rows) {
  std::vector<DrillFinding> findings;
  for (const DrillFault fault : IdRange<DrillFault>(kCountOf<DrillFault>)) {
    const DrillRow* row = row_to_quote(rows, fault);
    if (fault == DrillFault::kApply) continue;
    if (row != nullptr) findings.push_back(finding_about(rows, *row));
    const DrillRow* refresh = worst_of(rows, fault, &DrillRow::after).deepest;
    if (fault != DrillFault::kRefresh || refresh == nullptr || !refresh->after->refusal.empty() ||
        Remedies(*refresh->after).is_refreshable()) {
      continue;
    }
    constexpr const char* kWhatIf =
        "the service refreshes only PRIORITY groups, so this one's refresh drills are what-ifs";
    if (row != nullptr) {
      findings.back().message += fmt::format("; {}", kWhatIf);
    } else {
      findings.push_back({refresh->group, fault, kWhatIf,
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
    if (!request.groups.empty() && std::ranges::count(request.groups, change.group) == 0) continue;
    const auto row = std::ranges::find_if(rows, [&](const DrillRow& each) {
      return each.group == change.group && each.fault == DrillFault::kApply;
    });
    DrillFinding finding{change.group, DrillFault::kApply};
    if (change.kind == Kind::kReplace) {
      finding.message = fmt::format(
          "the apply replaces {}{}, destroying every instance that it has", change.group,
          change.cause.empty() ? "" : " because " + change.cause + " changes");
      if (row != rows.end() && row->after->recovery)
        finding.message += fmt::format("; the new one serves in full {} after it is made",
                                       describe_recovery(*row->after));
      finding.remedy = change.cause.find("olicy") != std::string::npos
                           ? "change the policy in place through the API first, or add the new "
                             "group before removing the old"
                           : "add the new group before removing the old, or use a `moved` block if "
                             "only its address changes";
      finding.is_worse = row != rows.end() && row->change == DrillChange::kWorse;
      for (const std::string& failed :
           row != rows.end() ? row->after->failed_expectations : std::vector<std::string>())
        finding.message += fmt::format("; `{}` fails", failed);
    } else if (change.kind == Kind::kDestroy) {
      finding.message =
          fmt::format("the apply destroys {}, with every instance that it has", change.group);
      finding.remedy = "unless that is meant, keep the resource, or give it a `moved` block";
    } else if (change.kind == Kind::kRefresh) {
      finding.message = "the apply starts an instance refresh, and does not wait for it";
      finding.remedy = "watch it to its end; the two refresh drills show what it can do";
    } else {
      continue;
    }
    findings.push_back(std::move(finding));
  }
  for (const DrillRow& row : rows) {
    if (row.fault == DrillFault::kApply && present(row.after).struck_at > Time{})
      findings.push_back(finding_about_resize(request, row));
  }
  return findings;
}

}  // namespace fleetsim
