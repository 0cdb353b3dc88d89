#include "sim/study/drill/changes.h"

#include <cmath>

namespace fleetsim::study {
namespace {

/// What users suffer must grow by this factor to be clearly more.
constexpr double kLeastFactor = 1.25;

/// A group with a load needs what that load takes, so a larger one that keeps as many instances
/// is no less safe, although its share is lower.
bool keeps_as_many(const DrillSide& side, const DrillSide& other, double kept, double other_kept) {
  return side.unserved_share && side.target > other.target && kept >= other_kept - kShareNoise;
}

bool has_lower_share(const DrillSide& side, const DrillSide& other, double tolerance) {
  return side.lowest_share() < other.lowest_share() - tolerance - kShareNoise;
}

/// The share of `side` is the lower one.
DrillExcuse excuse_for_dip(const DrillSide& side, const DrillSide& other, DrillFault fault) {
  using enum DrillExcuse;
  if (side.lowest == 0) return kNone;
  const double size = side.needed_at_lowest;
  const double other_size = other.needed_at_lowest;
  // Under a load, the time at which a rule last acted is chance, and can move a large group's dip
  // by one instance.
  constexpr double kLargeGroup = 20;
  if (side.unserved_share && size >= kLargeGroup &&
      side.lowest + 1 >= other.lowest_share() * size - kShareNoise) {
    return kWholeInstances;
  }
  if (size == other_size) return kNone;
  if (keeps_as_many(side, other, side.lowest, other.lowest)) return kKeepsAsMany;
  // Instances are whole: a group of 4 cannot keep the two thirds that one of 6 keeps.
  if (side.lowest >= std::floor(other.lowest_share() * size + kShareNoise)) return kWholeInstances;
  // A refresh rounds up what it must keep, so 80% is all of 4 but only 7 of 8.
  const bool was_rounded_up =
      is_refresh(fault) && size > other_size &&
      other.lowest <= std::ceil(side.lowest_share() * other_size - kShareNoise);
  return was_rounded_up ? kWholeInstances : kNone;
}

bool is_deeper(const DrillSide& side, const DrillSide& other, DrillFault fault, double tolerance) {
  return has_lower_share(side, other, tolerance) &&
         excuse_for_dip(side, other, fault) == DrillExcuse::kNone;
}

bool doubles_to_as_many(const DrillSide& side, const DrillSide& other, DrillFault fault) {
  return fault == DrillFault::kDoubling &&
         keeps_as_many(side, other, side.final_share * side.target,
                       other.final_share * other.target);
}

/// For a side that is not worse than `other`.
DrillExcuse excuse_for(const DrillSide& side, const DrillSide& other, DrillFault fault,
                       double tolerance) {
  if (!side.recovery && other.recovery && doubles_to_as_many(side, other, fault))
    return DrillExcuse::kKeepsAsMany;
  return has_lower_share(side, other, tolerance) ? excuse_for_dip(side, other, fault)
                                                 : DrillExcuse::kNone;
}

bool stays_at_lowest(const DrillSide& side) {
  return !side.recovery && std::abs(side.final_share - side.lowest_share()) < kShareNoise;
}

bool is_slower(const DrillSide& side, const DrillSide& other, DrillFault fault, double tolerance) {
  if (!side.recovery) {
    if (doubles_to_as_many(side, other, fault)) return false;
    // The dip is then all there is to compare, and it has its allowance for another size.
    if (stays_at_lowest(side) && stays_at_lowest(other))
      return is_deeper(side, other, fault, tolerance);
    return other.recovery || side.final_share < other.final_share - tolerance - kShareNoise;
  }
  // A refresh's length follows from the group's size and the pauses that the user asked for, so a
  // longer one is no regression.
  if (!other.recovery || fault == DrillFault::kRefresh) return false;
  // A shortfall that ended only because the load fell says nothing of how fast the group recovers.
  if (other.ended_by_scale_in && *other.recovery > kRecoveryNoise) return false;
  return to_seconds(*side.recovery - kRecoveryNoise) >
         (1 + tolerance) * to_seconds(*other.recovery);
}

/// Whether it drops clearly more requests, or leaves clearly more pods pending. Capacity cannot
/// show that a plan takes a group's scaling away, as each side is held against its own desired
/// size.
bool serves_less(const DrillSide& side, const DrillSide& other, double tolerance) {
  return side.unserved_share && other.unserved_share &&
         is_clearly_more(*side.unserved_share, *other.unserved_share, tolerance);
}

/// Its dip is held against `deepest`, and its recovery against `slowest`.
bool is_less_safe(const DrillSide& side, const DrillSide& deepest, const DrillSide& slowest,
                  DrillFault fault, double tolerance) {
  // A refresh that stops early dips less, so its figures cannot be held against one that finishes.
  if (side.is_blocked() != deepest.is_blocked()) return side.is_blocked();
  if (fault == DrillFault::kNone && serves_less(side, deepest, tolerance)) return true;
  return is_deeper(side, deepest, fault, tolerance) || is_slower(side, slowest, fault, tolerance);
}

/// Compares with the worst of the other side's rows, since it does not matter which zone happens to
/// hold the most instances.
bool is_below_all(const DrillSide& side, std::span<const DrillRow> rows, DrillFault fault,
                  std::optional<DrillSide> DrillRow::*other, double tolerance) {
  const WorstSides worst = worst_of(rows, fault, other);
  return is_less_safe(side, present(present(worst.deepest).*other),
                      present(present(worst.slowest).*other), fault, tolerance);
}

}  // namespace

bool is_clearly_more(double share, double other, double tolerance) {
  // Any change to a scaling rule moves what is lost in ordinary scale-outs a little.
  constexpr double kLeastRise = 0.001;
  return share > kLeastFactor * other + kLeastRise + tolerance;
}

WorstSides worst_of(std::span<const DrillRow> rows, DrillFault fault,
                    std::optional<DrillSide> DrillRow::*which) {
  WorstSides worst;
  for (const DrillRow& row : rows) {
    if (row.fault != fault || !(row.*which)) continue;
    const DrillSide& side = *(row.*which);
    if (worst.deepest == nullptr || side.lowest_share() < (worst.deepest->*which)->lowest_share())
      worst.deepest = &row;
    if (worst.slowest == nullptr || side.recovery_time() > (worst.slowest->*which)->recovery_time())
      worst.slowest = &row;
  }
  return worst;
}

bool runs_worse(const DrillSide& side, const DrillSide& other) {
  const auto is_clearly_longer = [](const std::optional<double>& time,
                                    const std::optional<double>& usual, double least_rise) {
    return time && usual && *time > kLeastFactor * *usual + least_rise;
  };
  // A queue that is nearly always empty can double its waits without anybody noticing.
  constexpr double kLeastJobWait = 10;
  return serves_less(side, other, 0) ||
         is_clearly_longer(side.usual_latency, other.usual_latency, 0) ||
         is_clearly_longer(side.job_wait, other.job_wait, kLeastJobWait);
}

void compare_sides(std::span<DrillRow> rows, double tolerance) {
  for (DrillRow& row : rows) {
    if (!row.before || !row.after) continue;
    row.change = DrillChange::kSame;
    if (is_below_all(*row.after, rows, row.fault, &DrillRow::before, tolerance)) {
      row.change = DrillChange::kWorse;
    } else if (is_below_all(*row.before, rows, row.fault, &DrillRow::after, tolerance) &&
               !is_less_safe(*row.after, *row.before, *row.before, row.fault, tolerance)) {
      row.change = DrillChange::kBetter;
    } else if (!is_bad_release(row.fault)) {
      const DrillRow& deepest = present(worst_of(rows, row.fault, &DrillRow::before).deepest);
      row.excuse = excuse_for(*row.after, present(deepest.before), row.fault, tolerance);
    }
  }
}

}  // namespace fleetsim::study
