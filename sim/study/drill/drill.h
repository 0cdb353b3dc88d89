#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/model/planned_change.h"
#include "sim/study/runner.h"

namespace fleetsim {

enum class DrillFault : std::uint8_t {
  kNone,
  kApply,
  kZoneLoss,
  kStockOut,
  kSpotReclaim,
  kDoubling,
  kRefresh,
  kBrokenImage,
};
constexpr auto names(DrillFault) {
  return words("no-fault", "apply", "zone-loss", "stock-out", "spot-reclaim", "doubling", "refresh",
               "broken-image");
}

/// When each fault strikes, and how long outages and shortages last.
inline constexpr Time kDrillStart = 10 * kMinute;
inline constexpr Duration kDrillFaultLength = kHour;
/// A recovery that takes longer than this is a finding.
inline constexpr Duration kSlowRecovery = 30 * kMinute;

/// One group under one fault, on one side of a plan. The figures are those of the worst run.
struct DrillSide {
  /// Replay `worst_job` of it for a chart of `capacity{group=...}`.
  Trial trial;
  GroupId group{};
  std::size_t worst_job = 0;
  Time struck_at = kDrillStart;
  /// Why the fault cannot touch the group, such as "no spot"; empty if it can.
  std::string spared;

  /// The capacity that the group should have. The shares are of this.
  double target = 0;
  double lowest = 0;
  double lowest_share = 1;
  double final_share = 1;
  /// From the first shortfall to the end of the last; none if the run ends short.
  std::optional<Duration> recovery;
  /// The group's, over the whole run, as a mean over runs. NaN if a price is unknown.
  double cost = 0;
  std::vector<std::string> failed_expectations;
  /// Why the service turned the drill's action down, if it did.
  std::string refusal;

  Duration recovery_time() const { return recovery.value_or(kNever); }
};

/// Against the same drill before the plan.
enum class DrillChange : std::uint8_t { kSame, kBetter, kWorse };
constexpr auto names(DrillChange) { return words("same", "better", "worse"); }

struct DrillRow {
  std::string group;
  DrillFault fault{};
  /// The zone that is lost, or the type that sells out.
  std::string detail;
  /// The scenario as it is, or as the plan leaves it. None if the group was not tested.
  std::optional<DrillSide> after;
  /// Only for a plan, and only if the group had instances before it.
  std::optional<DrillSide> before;
  std::string why_not_tested;
  std::optional<DrillChange> change;
};

struct DrillFinding {
  std::string group;
  DrillFault fault{};
  std::string message;
  std::string remedy;
  bool is_worse = false;
  bool is_accepted = false;

  /// What `--accept` takes.
  std::string id() const { return group + ":" + std::string(name_of(fault)); }
};

enum class FailOn : std::uint8_t { kWorse, kExpect, kNothing };
constexpr auto names(FailOn) { return words("worse", "expect", "never"); }

struct DrillRequest {
  Trial after;
  /// For a plan that changes existing groups.
  std::optional<Trial> before;
  std::vector<PlannedChange> changes;
  /// Only these; all if empty.
  std::vector<std::string> groups;
  FailOn fail_on = FailOn::kExpect;
  /// A share: of the target for capacity, and of the earlier time for recovery.
  double tolerance = 0;
  /// Ids of findings; either half may be `*`.
  std::vector<std::string> accepted;

  bool covers(const std::string& group) const {
    return groups.empty() || std::ranges::count(groups, group) > 0;
  }
};

struct Drill {
  /// Of the scenario as given, but with the drills' duration and the warnings that they raised.
  Subject subject;
  bool compares = false;
  std::vector<DrillRow> rows;
  std::vector<DrillFinding> findings;
  /// Those that any drill consulted.
  GuessSet guesses;
  /// Entries of `accepted` that match no finding.
  std::vector<std::string> needlessly_accepted;
  int groups_tested = 0;
  int groups_not_tested = 0;
  int regressions = 0;    // Findings that are worse and not accepted.
  int failed_drills = 0;  // Rows in which an expectation failed, unless accepted.
  bool passed = true;
};

/// Throws Interrupted.
Drill run_drill(const DrillRequest& request, const Runner& runner);

}  // namespace fleetsim
