#include "sim/study/drill/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/base/text/text.h"
#include "sim/study/drill/changes.h"

namespace fleetsim::study {
namespace {

std::string describe_loss(const DrillSide& side) {
  if (side.lowest_share() == 1) return "costs no capacity";
  std::string depth = side.lowest == 0 ? "is a total loss" : "leaves " + describe_lowest(side);
  if (side.lowest > 0 && side.lowest_at > side.struck_at + kDrillFaultLength)
    depth += " at " + format_duration(side.lowest_at);
  if (!side.recovery)
    return fmt::format("{}, and the group stays at {}", depth, format_percent(side.final_share));
  std::string length = describe_recovery(side);
  const bool has_breaks = side.time_whole >= kSecond;
  if (has_breaks) {
    length =
        fmt::format("{} in all, spread over {}",
                    format_duration(round_up(*side.recovery - side.time_whole, kSecond)), length);
  }
  return fmt::format("{}{} for {}{}", depth, side.lowest == 0 && !has_breaks ? "" : " and is short",
                     length, side.ended_by_scale_in ? ", until less capacity is needed" : "");
}

std::string describe_effect(const DrillSide& side, DrillFault fault) {
  if (!side.refusal.empty()) return fmt::format("is refused: {}", side.refusal);
  if (!side.unfinished_refresh.empty()) return "does not finish: " + side.unfinished_refresh;
  if (fault == DrillFault::kNone && side.lowest_share() == 1)
    return side.unserved_share ? describe_unserved(side) : "keeps its desired capacity";
  if (fault == DrillFault::kNone) {
    return fmt::format("stays under its desired capacity {}, at worst with {}",
                       side.recovery ? "for " + describe_recovery(side) : "to the end",
                       describe_lowest(side));
  }
  if (fault != DrillFault::kDoubling) return describe_loss(side);
  return side.recovery
             ? "takes " + describe_recovery(side)
             : fmt::format("ends at {} of {}", format_number(side.final_share * side.target),
                           format_number(side.target));
}

std::string describe_fault(const DrillRow& row) {
  switch (row.fault) {
    case DrillFault::kZoneLoss:
      return "losing zone " + row.detail;
    case DrillFault::kStockOut:
      return fmt::format("one failure while {} is sold out", row.detail);
    case DrillFault::kSpotReclaim:
      return "the reclaim of all spot";
    case DrillFault::kDoubling:
      return "doubling";
    case DrillFault::kRefresh:
    case DrillFault::kUpgrade:
      return "a refresh";
    case DrillFault::kBrokenImage:
      return "a refresh to a broken image";
    case DrillFault::kFailingRelease:
    case DrillFault::kSlowRelease:
      return "a bad release";
    case DrillFault::kApply:
      return "the apply";
    case DrillFault::kNone:
    case DrillFault::kSingleReplica:
      break;
  }
  return "with no fault, the group";
}

}  // namespace

std::string describe_lowest(const Damage& damage) {
  return fmt::format("{} ({} of {})",
                     format_percent(std::round(damage.lowest_share() * 1000) / 1000),
                     format_number(damage.lowest), format_number(damage.needed_at_lowest));
}

std::string describe_recovery(const Damage& damage) {
  if (!damage.recovery) return "never";
  return *damage.recovery == Duration{} ? "-"
                                        : format_duration(round_up(*damage.recovery, kSecond));
}

std::string describe_unserved(const DrillSide& side) {
  if (!side.unserved_share) return {};
  return fmt::format(fmt::runtime(side.serves_pods ? "leaves pods pending {} of the time"
                                                   : "drops {} of its requests"),
                     format_percent(*side.unserved_share));
}

std::string describe_row(const DrillRow& row) {
  const DrillSide& side = present(row.after);
  std::string text = describe_fault(row) + " " + describe_effect(side, row.fault);
  if (side.keeps_failed_image && row.fault == DrillFault::kBrokenImage)
    text += fmt::format(", {} still launches that image after the refresh has failed",
                        side.recovery ? "although the group" : "as it");
  return text;
}

bool is_weak(const DrillSide& side, DrillFault fault) {
  if (side.is_blocked() || !side.recovery) return true;
  // A refresh dips on purpose, for as long as it runs, and doubling always begins at half.
  const bool is_slow = *side.recovery > kSlowRecovery && fault != DrillFault::kRefresh;
  return is_slow || (side.lowest_share() < 0.5 && fault != DrillFault::kDoubling);
}

const DrillRow& worst_row(std::span<const DrillRow> rows) {
  return *std::ranges::max_element(rows, {}, [](const DrillRow& row) {
    const DrillSide& side = present(row.after);
    return std::tuple(row.change == DrillChange::kWorse, side.broken_expectations.size(),
                      is_weak(side, row.fault), -side.lowest_share(), side.recovery_time());
  });
}

std::optional<DrillFinding> find_weakness(std::span<const DrillRow> rows) {
  const DrillRow& row = worst_row(rows);
  const DrillSide& side = present(row.after);
  DrillFinding finding{.group = row.group,
                       .fault = row.fault,
                       .message = describe_row(row),
                       .is_worse = row.change == DrillChange::kWorse,
                       .breaks_expectation = !side.broken_expectations.empty()};
  if (!finding.is_worse && !finding.breaks_expectation && !is_weak(side, row.fault))
    return std::nullopt;
  if (finding.is_worse) {
    const DrillRow& earlier = present(worst_of(rows, row.fault, &DrillRow::before).deepest);
    finding.message +=
        fmt::format("; before the plan, {} {}",
                    row.fault == DrillFault::kZoneLoss ? "the worst zone's loss" : "it",
                    describe_effect(present(earlier.before), row.fault));
  }
  for (const std::string& broken : side.broken_expectations)
    finding.message += fmt::format("; `{}` fails", broken);
  return finding;
}

}  // namespace fleetsim::study
