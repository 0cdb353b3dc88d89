#include "sim/scaling/custom_scaler.h"

namespace fleetsim::scaling {

CustomScaler::CustomScaler(fleet::Group& group, Signals& signals, ScalingTarget& target,
                           const CustomPolicy& spec)
    : group_(group),
      signals_(signals),
      target_(target),
      period_(spec.period),
      policy_(spec.make(spec.parameters)),
      cpu_subscriber_(signals.subscribe(cpu_)),
      demand_subscriber_(signals.subscribe(demand_)) {
  schedule();
}

void CustomScaler::schedule() {
  group_.world.scheduler.at<&CustomScaler::tick>(group_.now() + period_, group_.turn(Phase::kAlarm),
                                                 this);
}

void CustomScaler::tick() {
  schedule();
  const std::optional<PeriodSummary> cpu = signals_.take(cpu_subscriber_);
  const GroupSettings& settings = group_.settings();
  const std::optional<int> wanted =
      policy_->decide({.time_s = to_seconds(group_.now()),
                       .in_service = group_.fleet.tally().serving,
                       .pending = group_.fleet.tally().starting,
                       .desired = group_.capacity(),
                       .min_size = settings.min_size,
                       .max_size = settings.max_size,
                       .demand = signals_.take(demand_subscriber_).value_or(PeriodSummary{}).mean,
                       .cpu = cpu ? std::optional(cpu->mean) : std::nullopt});
  if (!wanted) return;
  const int goal = std::clamp(*wanted, settings.min_size, settings.max_size);
  if (goal == group_.capacity()) return;
  const PolicyFired fired{group_.id, PolicyFired::Kind::kCustom, 0, 1.0 * goal};
  target_.request_capacity(goal, group_.world.journal.record(fired, kNoEvent));
}

}  // namespace fleetsim::scaling
