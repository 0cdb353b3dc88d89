#include "sim/scaling/rules.h"

#include <cstdlib>

namespace fleetsim {

int change_by(const Rule& rule, int adjustment, int base) {
  if (rule.adjustment_type == AdjustmentType::kQuantity) return adjustment;
  if (rule.adjustment_type == AdjustmentType::kTotal) return adjustment - base;
  if (adjustment == 0) return 0;
  // The magnitude rounds to the nearest, halves up: 25% of 10 is 3, and -25% is -3.
  const std::int64_t rounded = (std::int64_t{base} * std::abs(adjustment) + 50) / 100;
  // No group is this large, so the cut changes no goal, and adding the base cannot overflow.
  constexpr std::int64_t kLargest = 1'000'000'000;
  const int magnitude = std::max(static_cast<int>(std::min(rounded, kLargest)), rule.min_magnitude);
  return adjustment < 0 ? -magnitude : magnitude;
}

std::optional<int> step_for(const Rule& rule, double breach, bool points_up) {
  // The breach is a difference, so its rounding noise is absolute: 90.1 - 80.1 must be 10.
  const double rounded = std::round(breach * 1e9) / 1e9;
  for (const RuleStep& step : rule.steps) {
    if (points_up ? step.lower <= rounded && rounded < step.upper
                  : step.lower < rounded && rounded <= step.upper) {
      return step.adjustment;
    }
  }
  return std::nullopt;
}

int tracking_change(const Rule& rule, int serving, double value) {
  return round_up_whole(serving * value / rule.target) - serving;
}

std::optional<int> Rules::goal_past_warmup(int change) const {
  const int base = sizing_.rule_base();
  const int warming = group_.fleet.tally().warming;
  if (change > warming || (change < 0 && warming == 0)) return base - warming + change;
  return std::nullopt;
}

std::optional<int> Rules::goal_of(const Rule& rule, const Trigger& trigger) const {
  const int base = sizing_.rule_base();
  if (rule.type == RuleType::kSimple) return base + change_by(rule, rule.adjustment, base);
  const std::optional<int> adjustment = step_for(rule, trigger.breach, trigger.points_up);
  if (!adjustment) return std::nullopt;
  return goal_past_warmup(change_by(rule, *adjustment, base - group_.fleet.tally().warming));
}

Answer Rules::apply(const Rule& rule, int goal, bool by_alarm, EventId cause) {
  const Assumptions& assume = group_.assume;
  const bool simple = rule.type == RuleType::kSimple;
  const bool has_cooldown = simple || assume.flag(Assumption::kCooldownAllRuleTypes);
  if (has_cooldown && by_alarm && group_.activities.is_cooling_down()) {
    const Reason kind = goal < sizing_.rule_base() ? Reason::kScaleIn : Reason::kScaleOut;
    return group_.activities.reject(kind, &refusal::kCooldown, cause);
  }
  Resize resize{.goal = goal, .by_alarm = by_alarm, .warmup = simple ? Duration{} : rule.warmup};
  const bool others_listen = !group_.spec.alarms.empty() || !simple;
  if (has_cooldown && (by_alarm || (others_listen && assume.is(Assumption::kCooldownStartedBy,
                                                               CooldownStarter::kAnyRule)))) {
    resize.cooldown = rule.cooldown.value_or(group_.settings.default_cooldown);
  }
  return sizing_.resize(resize, cause);
}

Answer Rules::run(const RuleRequest& request, EventId cause) {
  const Rule& rule = group_.spec.rules[request.rule];
  const std::optional<int> goal =
      goal_of(rule, {.breach = request.breach, .points_up = request.breach >= 0});
  if (!goal) return group_.activities.reject(Reason::kScaleOut, &refusal::kNoChange, cause);
  return apply(rule, *goal, false, cause);
}

}  // namespace fleetsim
