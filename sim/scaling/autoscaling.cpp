#include "sim/scaling/autoscaling.h"

#include <algorithm>

namespace fleetsim::scaling {

using fleet::Blocker;

Autoscaling::Autoscaling(fleet::Group& group, traffic::Traffic& traffic, ScalingTarget& target)
    : group_(group),

      signals_(group, traffic),
      alarms_(group, signals_, target),
      sliding_alarms_(group, signals_, target),
      schedules_(group, target) {
  for (const RuleId id : group.spec.rules.ids()) {
    const Rule& rule = group.spec.rules[id];
    if (rule.type == RuleType::kPredictive && rule.prediction.scales && rule.enabled) {
      predictor_.emplace(group, signals_, target, id);
    }
  }
  if (const auto& custom = group.spec.custom_policy) {
    custom_scaler_.emplace(group, traffic, signals_, target, *custom);
  }
}

bool Autoscaling::follows_load() const {
  return predictor_ || custom_scaler_ || std::ranges::any_of(group_.spec.alarms, &Alarm::enabled) ||
         std::ranges::any_of(group_.spec.rules, [](const Rule& rule) {
           return rule.type == RuleType::kTargetTracking && rule.enabled;
         });
}

fleet::Wait Autoscaling::wait_to_scale_out() const {
  if (group_.capacity() >= group_.settings().max_size) return {Blocker::kAtMaxSize};
  if (!follows_load()) return {Blocker::kNoPolicy};
  if (const Blocker blocker = alarm_blocker(group_); blocker != Blocker::kNone) return {blocker};
  if (const std::optional<fleet::Wait> held = sliding_alarms_.held_scale_out()) return *held;
  return alarms_.held_scale_out().value_or(fleet::Wait{Blocker::kNotAskedYet});
}

}  // namespace fleetsim::scaling
