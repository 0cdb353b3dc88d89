#pragma once

#include <optional>

#include "sim/providers/alibaba/controller/sizing.h"

namespace fleetsim {

/// The change that an adjustment asks of a group of size `base`, before clamping.
int change_by(const Rule& rule, int adjustment, int base);

/// The adjustment of the step that covers `breach`, the metric less its threshold. A step holds its
/// lower bound for an alarm that points up, and its upper bound otherwise.
std::optional<int> step_for(const Rule& rule, double breach, bool points_up);

/// RULE-14: the change that brings `value` to the target, rounded towards more capacity.
int tracking_change(const Rule& rule, int serving, double value);

/// Who runs a rule and, for a step rule, on what breach.
struct Trigger {
  bool by_alarm = false;
  double breach = 0;
  bool points_up = true;
};

/// Runs scaling rules, under their cooldown and warm-up.
class Rules {
 public:
  Rules(GroupState& group, Sizing& sizing) : group_(group), sizing_(sizing) {}

  /// The size that a simple or step rule asks for; none if it has nothing to do.
  std::optional<int> goal_of(const Rule& rule, const Trigger& trigger) const;
  /// The size after a change that leaves warming instances out of the base.
  std::optional<int> goal_past_warmup(int change) const;
  Answer apply(const Rule& rule, int goal, bool by_alarm, EventId cause);
  /// For a person or a scheduled task.
  Answer run(const RuleRequest& request, EventId cause);

 private:
  GroupState& group_;
  Sizing& sizing_;
};

}  // namespace fleetsim
