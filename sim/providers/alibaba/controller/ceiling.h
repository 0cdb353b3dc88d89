#pragma once

#include "sim/fleet/group.h"
#include "sim/fleet/replacement/batch_plan.h"

namespace fleetsim::alibaba {

/// REF-31: the room under an open refresh's ceiling. Everything that launches instances asks here
/// first, because the ceiling caps the whole group and not only the refresh's own batches.
class Ceiling {
 public:
  explicit Ceiling(const fleet::Group& group) : group_(group) {}

  /// Call as a refresh starts, with its healthy percentages, and as it ends.
  void impose(int min_percent, int max_percent) { limits_ = {min_percent, max_percent}; }
  void lift() { limits_.reset(); }

  /// How much of a scale-out of `capacity` may be launched at present.
  int limit_scale_out(int capacity) const {
    return limits_ ? limit_scale_out_in_refresh(capacity) : capacity;
  }
  /// Whether a rebalance, a remedy or the like may start to replace one more instance.
  bool admits_replacement() const { return !limits_ || admits_replacement_in_refresh(); }

  // The rest is for a group whose refresh is open.

  /// REF-32: how far above the capacity the running batch goes, if the percentages left no room.
  void set_least_surge(int surge) { present(limits_).least_surge = surge; }
  bool has_least_surge() const { return present(limits_).least_surge > 0; }
  int limit() const;
  /// The capacity that counts against the ceiling.
  int count() const;
  /// The same once the size check has filled the group.
  int count_when_filled() const;
  /// Whether a scale-in hook can send a leaving instance back into service.
  bool removals_may_return() const;
  fleet::LaunchWeights launch_weights() const;

 private:
  struct Limits {
    int min_percent = 0;
    int max_percent = 0;
    int least_surge = 0;
  };

  int limit_by_percentages() const;
  int limit_scale_out_in_refresh(int capacity) const;
  bool admits_replacement_in_refresh() const;

  const fleet::Group& group_;
  std::optional<Limits> limits_;
};

}  // namespace fleetsim::alibaba
