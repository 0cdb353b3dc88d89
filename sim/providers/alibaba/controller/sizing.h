#pragma once

#include <optional>

#include "sim/fleet/lifecycle/lifecycle.h"
#include "sim/fleet/placement/removal_order.h"
#include "sim/providers/alibaba/controller/ceiling.h"
#include "sim/scaling/reversals.h"

namespace fleetsim::alibaba {

/// A scaling rule's result, on its way to the group.
struct Resize {
  int goal = 0;
  /// An alarm acts at once and alone; a person or a schedule only moves the desired capacity.
  bool by_alarm = false;
  std::optional<Duration> cooldown;
  Duration warmup{};
};

/// Keeps the group healthy and at its size: the periodic checks, and what rules ask for.
class Sizing {
 public:
  Sizing(fleet::Group& group, fleet::Lifecycle& lifecycle, const fleet::RemovalRules& removal,
         const Ceiling& ceiling)
      : group_(group), lifecycle_(lifecycle), removal_(removal), ceiling_(ceiling) {}

  fleet::Due health_due() const {
    return lifecycle_.unhealthy.is_empty() ? fleet::Due::idle() : first_detection();
  }
  /// When the health check will remove this one.
  fleet::Due removal_due(const fleet::Member& unhealthy) const;
  void remove_unhealthy();
  fleet::Due size_due() const;
  void converge();

  /// The size that a rule starts from.
  int rule_base() const;
  std::optional<Refusal> resize(const Resize& request, EventId cause);

 private:
  fleet::Blocker health_check_blocker() const;
  fleet::Due first_detection() const;
  /// When the health check would remove it, if nothing keeps the check from running.
  fleet::Due detection_due(const fleet::Member& unhealthy) const;
  int deficit() const;
  bool exceeds(int target) const;
  int upper_target() const {
    return group_.settings().desired.value_or(group_.settings().max_size);
  }
  int stopped_excess() const;

  void grow(int capacity, const fleet::Activity& activity, Duration warmup, EventId cause);
  [[gnu::noinline]] void shrink_to(int target, const fleet::Activity& activity, EventId cause);

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
  const fleet::RemovalRules& removal_;
  const Ceiling& ceiling_;
  std::vector<fleet::MemberId> unhealthy_;
  /// From a rule that moved the desired capacity, for the activity that follows.
  std::optional<Duration> deferred_cooldown_;
  scaling::Reversals reversals_{group_};
};

}  // namespace fleetsim::alibaba
