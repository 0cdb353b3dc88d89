#include "sim/scaling/reversals.h"

#include <fmt/core.h>

#include <utility>

namespace fleetsim::scaling {

void Reversals::note_move(bool up) {
  constexpr Duration kQuick = 30 * kMinute;
  constexpr int kFlapping = 4;
  const Duration rest = group_.now() - std::exchange(moved_at_, group_.now());
  if (rest > kQuick) quick_reversals_ = 0;
  if (std::exchange(moved_up_, up).value_or(up) == up) return;
  group_.world.journal.meter().add(Metric::kReversals, group_.id, 1);
  if (rest > kQuick || ++quick_reversals_ != kFlapping) return;
  group_.world.journal.warn(
      {WarningCode::kFlapping, group_.spec.path(),
       fmt::format("{} flaps: it reversed direction {} times in a row, each within {} of its last "
                   "move. Widen the gap between the thresholds, or make scale-in wait longer.",
                   group_.spec.name, kFlapping, format_duration(kQuick))});
}

}  // namespace fleetsim::scaling
