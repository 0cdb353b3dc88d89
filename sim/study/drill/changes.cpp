#include "sim/study/drill/changes.h"

#include <cmath>

namespace fleetsim::study {
namespace {

/// Recoveries that differ by less than about one health check and one boot differ by chance.
constexpr Duration kRecoveryNoise = 2 * kMinute;
constexpr double kShareNoise = 1e-9;

/// A group with a load needs what that load takes, so a larger one that keeps as many instances
/// is no less safe, although its share is lower.
bool keeps_as_many(const DrillSide& side, const DrillSide& other, double kept, double other_kept) {
  return side.unserved_share && side.target > other.target && kept >= other_kept - kShareNoise;
}

bool is_deeper(const DrillSide& side, const DrillSide& other, DrillFault fault, double tolerance) {
  if (side.lowest_share() >= other.lowest_share() - tolerance - kShareNoise) return false;
  if (side.lowest == 0) return true;
  const double size = side.needed_at_lowest;
  const double other_size = other.needed_at_lowest;
  // Under a load, the time at which a rule last acted is chance, and can move a large group's dip
  // by one instance.
  constexpr double kLargeGroup = 20;
  if (side.unserved_share && size >= kLargeGroup &&
      side.lowest + 1 >= other.lowest_share() * size - kShareNoise) {
    return false;
  }
  if (size == other_size) return true;
  if (keeps_as_many(side, other, side.lowest, other.lowest)) return false;
  // Instances are whole: a group of 4 cannot keep the two thirds that one of 6 keeps.
  if (side.lowest >= std::floor(other.lowest_share() * size + kShareNoise)) return false;
  // A refresh rounds up what it must keep, so 80% is all of 4 but only 7 of 8.
  return !is_refresh(fault) || size < other_size ||
         other.lowest > std::ceil(side.lowest_share() * other_size - kShareNoise);
}

bool is_slower(const DrillSide& side, const DrillSide& other, DrillFault fault, double tolerance) {
  if (!side.recovery) {
    if (fault == DrillFault::kDoubling && keeps_as_many(side, other, side.final_share * side.target,
                                                        other.final_share * other.target)) {
      return false;
    }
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
  // Any change to a scaling rule moves what is lost in ordinary scale-outs a little.
  constexpr double kLeastRise = 0.001;
  constexpr double kLeastFactor = 1.25;
  return side.unserved_share && other.unserved_share &&
         *side.unserved_share > kLeastFactor * *other.unserved_share + kLeastRise + tolerance;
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

void compare_sides(std::span<DrillRow> rows, double tolerance) {
  for (DrillRow& row : rows) {
    if (!row.before || !row.after) continue;
    row.change = DrillChange::kSame;
    if (is_below_all(*row.after, rows, row.fault, &DrillRow::before, tolerance)) {
      row.change = DrillChange::kWorse;
    } else if (is_below_all(*row.before, rows, row.fault, &DrillRow::after, tolerance) &&
               !is_less_safe(*row.after, *row.before, *row.before, row.fault, tolerance)) {
      row.change = DrillChange::kBetter;
    }
  }
}

}  // namespace fleetsim::study
