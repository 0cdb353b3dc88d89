#pragma once

#include <vector>

#include "sim/fleet/lifecycle/lifecycle.h"
#include "sim/providers/aws/settings.h"

namespace fleetsim::aws {

/// The instances that a group keeps prepared beyond its desired capacity.
class WarmPool {
 public:
  WarmPool(fleet::Group& group, fleet::Lifecycle& lifecycle);
  WarmPool(const WarmPool&) = delete;

  /// Takes the Stopped instances that the scenario lists or, unless it lists some or starts cold,
  /// fills the pool with prepared ones.
  void start();

  fleet::Due due() const { return group_.spec.has_warm_pool ? size_due() : fleet::Due::idle(); }
  void converge();

  /// Starts up to `count` of them for the group, and returns how many.
  int draw(int count, const fleet::Joining& joining);
  /// Where a member that is scaled in is to go. One for the pool counts towards it from now on.
  fleet::Exit exit_for(fleet::MemberId id);
  void discard(fleet::MemberId id, Reason reason, EventId cause);

  /// How many have this value of the label `refreshed`.
  int count_labelled(bool refreshed) const;
  bool is_filling() const;
  /// AWS-WARM-3: replaces as many of those as the percentage allows at once.
  void replace_labelled(bool refreshed, int min_healthy_percent, EventId cause);

 private:
  int size() const { return static_cast<int>(members_.size()) + returning_; }
  int target_size() const;
  fleet::Due size_due() const;
  ZoneId zone_of(fleet::MemberId id) const { return group_.fleet.cohort_of(id).labels.zone; }
  /// Creates members, evenly over the zones, and returns them.
  std::vector<fleet::MemberId> create_missing();
  void fill(EventId cause);
  void end_preparation(fleet::MemberId id);
  void take_back(fleet::MemberId id);
  void park(fleet::MemberId id);
  void terminate(fleet::MemberId id, Reason reason, EventId cause);

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
  /// The oldest first.
  std::vector<fleet::MemberId> members_;
  int returning_ = 0;
};

}  // namespace fleetsim::aws
