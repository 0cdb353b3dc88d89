#pragma once

#include "sim/providers/alibaba/controller/sizing.h"
#include "sim/scaling/scaling_target.h"

namespace fleetsim::alibaba {

/// The change that an adjustment asks of a group of size `base`, before clamping.
int change_by(const Rule& rule, int adjustment, int base);

/// RULE-16: the bounds that a forecast capacity leads to.
SizeRange predicted_bounds(const Prediction& prediction, int forecast);

/// What the service does when a policy fires: cooldown, warm-up, and the sizes that tasks may set.
class ScalingRules final : public scaling::ScalingTarget {
 public:
  ScalingRules(fleet::Group& group, Sizing& sizing) : group_(group), sizing_(sizing) {}

  fleet::Wait run_rule(const Rule& rule, const scaling::Breach& breach,
                       const PolicyFired& fired) override;
  fleet::Wait track_target(const Rule& rule, int change, const PolicyFired& fired) override;
  bool admits_task() const override;
  bool runs_tasks_together() const override { return group_.settings().desired.has_value(); }
  void run_task(const ScheduledTask& task, EventId cause) override;
  void follow_forecast(const Prediction& prediction, const PolicyFired& fired) override;
  void request_capacity(int capacity, EventId cause) override {
    sizing_.resize({.goal = capacity}, cause);
  }

  /// For a person or a scheduled task.
  std::optional<Refusal> execute(const RuleRequest& request, EventId cause);

 private:
  /// The change that a simple or step rule asks for; none if no step covers the breach.
  std::optional<int> change_of(const Rule& rule, const scaling::Breach& breach) const;
  /// The size after that change; none if instances that are warming up make it needless.
  std::optional<int> goal_of(const Rule& rule, int change) const;
  fleet::Wait apply_for_alarm(const Rule& rule, int change, const PolicyFired& fired);
  std::optional<Refusal> apply(const Rule& rule, int goal, bool by_alarm, EventId cause);
  std::optional<Refusal> set_sizes(const ScheduledTask& task, EventId cause);
  void hold_tasks_until_check();
  void release_tasks();

  fleet::Group& group_;
  Sizing& sizing_;
  bool holds_tasks_ = false;
};

}  // namespace fleetsim::alibaba
