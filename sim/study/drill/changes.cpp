#include "sim/study/drill/changes.h"

#include <cmath>

namespace fleetsim {
namespace {

/// Times that differ by less than one check and one boot say nothing.
constexpr Duration kRecoveryNoise = 2 * kMinute;
constexpr double kShareNoise = 1e-9;

bool is_deeper(const DrillSide& side, const DrillSide& other, double tolerance) {
  if (side.lowest_share() >= other.lowest_share() - tolerance - kShareNoise) return false;
  const double size = side.needed_at_lowest;
  const double other_size = other.needed_at_lowest;
  if (side.lowest == 0 || size == other_size) return true;
  // Instances are whole. A group of 4 cannot keep the two thirds that one of 6 keeps, and a refresh
  // that must keep 80% keeps all of 4 but only 7 of 8.
  if (side.lowest >= std::floor(other.lowest_share() * size + kShareNoise)) return false;
  return size < other_size ||
         other.lowest > std::ceil(side.lowest_share() * other_size - kShareNoise);
}

bool is_slower(const DrillSide& side, const DrillSide& other, DrillFault fault, double tolerance) {
  if (!side.recovery)
    return other.recovery || side.final_share < other.final_share - tolerance - kShareNoise;
  // A refresh takes as long as its batches and pauses, which follow from the size and the wish.
  if (!other.recovery || fault == DrillFault::kRefresh) return false;
  // When the load falls, and the shortfall ends with it, is chance and says nothing of the group.
  if (other.ended_by_scale_in && *other.recovery > kRecoveryNoise) return false;
  return to_seconds(*side.recovery - kRecoveryNoise) >
         (1 + tolerance) * to_seconds(*other.recovery);
}

bool is_less_safe(const DrillSide& side, const DrillSide& other, DrillFault fault,
                  double tolerance) {
  if (side.is_blocked() != other.is_blocked()) return side.is_blocked();
  return is_deeper(side, other, tolerance) || is_slower(side, other, fault, tolerance);
}

/// Against the worst of the other side's rows: which zone fills first is beside the point.
bool is_below_all(const DrillSide& side, std::span<const DrillRow> rows, DrillFault fault,
                  std::optional<DrillSide> DrillRow::*other, double tolerance) {
  const WorstSides worst = worst_of(rows, fault, other);
  const DrillSide& deepest = present(present(worst.deepest).*other);
  // A refresh that stops early dips less, so its figures cannot be held against one that finishes.
  if (side.is_blocked() != deepest.is_blocked()) return side.is_blocked();
  return is_deeper(side, deepest, tolerance) ||
         is_slower(side, present(present(worst.slowest).*other), fault, tolerance);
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
               !is_less_safe(*row.after, *row.before, row.fault, tolerance)) {
      row.change = DrillChange::kBetter;
    }
  }
}

}  // namespace fleetsim
