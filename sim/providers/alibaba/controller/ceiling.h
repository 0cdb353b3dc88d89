#pragma once

#include "sim/fleet/group_state.h"
#include "sim/fleet/replacement/batch_plan.h"

namespace fleetsim {

/// REF-31: the room under an open refresh's ceiling. Everything that launches instances asks here
/// first, because the ceiling caps the whole group and not only the refresh's own batches.
class Ceiling {
 public:
  explicit Ceiling(const GroupState& group) : group_(group) {}

  /// How much of a scale-out of `capacity` may be launched at present.
  int limit_scale_out(int capacity) const {
    return group_.refresh_limits ? limit_scale_out_in_refresh(capacity) : capacity;
  }
  /// Whether a rebalance, a remedy or the like may start to replace one more instance.
  bool admits_replacement() const {
    return !group_.refresh_limits || admits_replacement_in_refresh();
  }

  // The rest is for a group whose refresh is open.

  int limit() const;
  /// The capacity that counts against the ceiling.
  int count() const;
  /// The same once the size check has filled the group.
  int count_when_filled() const;
  /// Whether a scale-in hook can send a leaving instance back into service.
  bool removals_may_return() const;
  LaunchWeights launch_weights() const;

 private:
  int limit_scale_out_in_refresh(int capacity) const;
  bool admits_replacement_in_refresh() const;

  const GroupState& group_;
};

}  // namespace fleetsim
