#pragma once

#include <optional>

#include "sim/fleet/lifecycle/lifecycle.h"

namespace fleetsim {

/// A scaling rule's result, on its way to the group.
struct Resize {
  int goal = 0;
  /// An alarm acts at once and alone; a person or a schedule only moves the desired capacity.
  bool by_alarm = false;
  std::optional<Duration> cooldown;
  Duration warmup{};
};

/// Keeps the group healthy and at its size: the periodic checks, and what rules ask for.
/// Each `*_due` is the earliest time at which its check has work, or `kNever`.
class Sizing {
 public:
  Sizing(GroupState& group, Lifecycle& lifecycle) : group_(group), lifecycle_(lifecycle) {}

  Time health_due() const { return lifecycle_.ailing().is_empty() ? kNever : first_detection(); }
  void remove_unhealthy();
  Time size_due() const;
  void converge();

  /// The size that a rule starts from.
  int rule_base() const;
  Answer resize(const Resize& request, EventId cause);

 private:
  bool checks_health() const;
  Time first_detection() const;
  int deficit() const;
  bool exceeds(int target) const;
  int upper_target() const { return group_.settings.desired.value_or(group_.settings.max_size); }
  int stopped_excess() const;
  bool gives_up();
  void note_direction(bool up);
  void grow(int capacity, const Activity& activity, Duration warmup, EventId cause);
  void shrink_to(int target, const Activity& activity, EventId cause);

  GroupState& group_;
  Lifecycle& lifecycle_;
  std::vector<MemberId> unhealthy_;
  /// From a rule that moved the desired capacity, for the activity that follows.
  std::optional<Duration> deferred_cooldown_;
  // The latest move that a rule made, and how many quick reversals have come in a row.
  std::optional<bool> moved_up_;
  Time moved_at_{};
  int quick_reversals_ = 0;
};

}  // namespace fleetsim
