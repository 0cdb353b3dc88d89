#pragma once

// What a fault costs a group, from the traces of its runs.

#include "sim/study/drill/trace.h"

namespace fleetsim::study {

/// How one fault's damage is measured.
struct DamageWindow {
  Time struck_at{};
  /// Until then the fault may still take capacity, so a group that is whole has not yet recovered.
  Time last_loss{};
  /// Whether the group has a desired capacity, which the fault leaves to its own rules.
  bool trusts_desired = false;
  /// A capacity that it must reach, whatever the run without the fault has.
  std::optional<double> goal;
};

Damage no_damage(double target);
/// Keeps the moment if it is the worst so far. `needed` must be above `capacity`.
void note_shortfall(Damage& damage, Time time, double capacity, double needed);

/// What the fault adds to the same run without it, until the group first recovers. From then on the
/// two runs differ by chance, in boot times and alarm periods, and that is no damage.
Damage damage_of_fault(const GroupTrace& struck, const GroupTrace& calm,
                       const DamageWindow& window);

/// Where the run without a fault stays under its desired capacity. Waiting for a boot, after a
/// scale-out or a spot reclaim, does not count. `target` is taken at `struck_at`.
Damage lasting_shortfall(const GroupTrace& calm, Time struck_at);

/// The deepest dip, with the slowest recovery and the lowest end of any run; and that dip's run.
std::pair<Damage, std::size_t> worst_damage(std::span<const Damage> runs);

}  // namespace fleetsim::study
