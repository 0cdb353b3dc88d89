#include "sim/providers/alibaba/controller/controller.h"

#include <algorithm>

#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/controller/admission.h"
#include "sim/providers/alibaba/parts.h"
#include "sim/run/controller_factory.h"

namespace fleetsim::alibaba {

using fleet::Awaited;
using fleet::Blocker;
using fleet::Due;
using fleet::Wait;

ScalingGroupController::ScalingGroupController(fleet::Group& group, traffic::Traffic& traffic,
                                               bool always_tick)
    : group_(group), autoscaling_(group, traffic, scaling_rules_), always_tick_(always_tick) {
  group.changed.add_listener(*this);
}

void ScalingGroupController::start() {
  if (fleet::populate(group_, lifecycle_)) enable();
}

// ---- Requests

std::optional<Refusal> ScalingGroupController::enable() {
  if (!group_.active_source()) return refusal::kNoSource;
  if (!group_.processes.is_enabled()) group_.activities.clear_cooldown();
  group_.processes.set_enabled(true);
  group_.start_trying_again();
  enabled_at_ = group_.now();
  if (!group_.world.scheduler.has_reached(group_.turn(Phase::kCheck))) schedule_check(enabled_at_);
  return std::nullopt;
}

std::optional<Refusal> ScalingGroupController::request(const TimelineEntry& action,
                                                       std::optional<ZoneId> zone, EventId cause) {
  group_.changed.raise();
  switch (action.verb) {
    case Verb::kSet:
      return requests_.change(std::get<GroupChange>(action.detail), cause);
    case Verb::kExecuteRule:
      return scaling_rules_.execute(std::get<RuleRequest>(action.detail), cause);
    case Verb::kRebalance:
      return replacements_.rebalance(cause);
    case Verb::kStartRefresh:
      return refresh_.start(std::get<RefreshRequest>(action.detail), cause);
    case Verb::kSuspendRefresh:
      return refresh_.suspend(cause);
    case Verb::kResumeRefresh:
      return refresh_.resume(cause);
    case Verb::kCancelRefresh:
      return refresh_.cancel(cause);
    case Verb::kRollbackRefresh:
      return refresh_.rollback(cause);
    case Verb::kSuspendProcess:
    case Verb::kResumeProcess:
      group_.processes.set_suspended(std::get<Process>(action.detail),
                                     action.verb == Verb::kSuspendProcess);
      return std::nullopt;
    case Verb::kProtect:
      return requests_.move(action, zone, State::kInService, State::kProtected, cause);
    case Verb::kUnprotect:
      return requests_.move(action, zone, State::kProtected, State::kInService, cause);
    case Verb::kEnterStandby:
      return requests_.move(action, zone, State::kInService, State::kStandby, cause);
    case Verb::kExitStandby:
      return requests_.move(action, zone, State::kStandby, State::kInService, cause);
    case Verb::kAttach:
      return requests_.attach(action, zone, cause);
    case Verb::kDetach:
    case Verb::kRemove:
      return requests_.take_out(action, zone, cause);
    case Verb::kEnable:
      group_.note_size_gap(cause);
      return enable();
    case Verb::kDisable:
      group_.processes.set_enabled(false);
      return std::nullopt;
    default:
      report_bug("this action has no case in ScalingGroupController::request");
  }
}

std::optional<Refusal> ScalingGroupController::change(const GroupChange& change, EventId cause) {
  group_.changed.raise();
  return requests_.change(change, cause);
}

void ScalingGroupController::scale_to(SizeRange bounds, int desired, EventId cause) {
  const bool grows = desired > group_.capacity();
  group_.set_sizes(std::min(bounds.min, desired), std::max(bounds.max, desired), desired, cause);
  if (!grows || !group_.processes.is_enabled()) return;
  group_.start_trying_again();
  if (sizing_.size_due().at > group_.now()) return;
  const bool launches_several = desired > group_.fleet.committed_size() + 1;
  sizing_.converge();
  if (launches_several || group_.fleet.committed_size() < desired) note_retry_assumptions(group_);
}

void ScalingGroupController::scale_in_member(fleet::MemberId id, EventId cause) {
  group_.set_desired(std::max(group_.settings().min_size, group_.capacity() - 1), cause);
  const fleet::ActivityId activity =
      group_.activities.begin({.kind = Reason::kScaleIn, .overlap = fleet::Overlap::kFree}, cause);
  lifecycle_.shutdown.remove(id, {.reason = Reason::kScaleIn,
                                  .cause = group_.activities[activity].started,
                                  .activity = activity,
                                  .exit = group_.scale_in_exit()});
  group_.activities.release(activity);
}

// ---- When its parts act

void ScalingGroupController::on_change() {
  if (refresh_.has_started() || replacements_.is_running() || replacements_.has_fresh_notice())
      [[unlikely]] {
    plan_follow_up();
  }
  plan_check();
}

void ScalingGroupController::plan_follow_up() {
  if (refresh_.has_started()) {
    group_.world.journal.meter().update(RefreshBase{group_.id, group_.capacity()});
  }
  if (!follow_up_due_ &&
      (refresh_.is_running() || replacements_.is_running() || replacements_.has_fresh_notice())) {
    follow_up_due_ = true;
    group_.world.scheduler.at<&ScalingGroupController::follow_up>(
        group_.now(), group_.turn(Phase::kFollowUp), this);
  }
}

/// Batches react at once to what has happened at this instant, without waiting for a check.
void ScalingGroupController::follow_up() {
  follow_up_due_ = false;
  replacements_.advance();
  if (replacements_.take_fresh_notice() && group_.processes.is_automatic() &&
      replacements_.remedy_due().at != kNever) {
    replacements_.remedy();
  }
  refresh_.advance();
  if (!group_.changed.is_raised()) plan_check();
}

/// The periodic checks in the order that they run: each one's period, when it next has work, and
/// the work. Each sees what those before it did.
template <class Visit>
inline void ScalingGroupController::for_each_check(Visit visit) {
  constexpr AssumptionId kTick = Assumption::kCheckInterval;
  if (group_.processes.is_automatic()) {
    visit(kTick, sizing_.health_due(), [this] { sizing_.remove_unhealthy(); });
    visit(kTick, sizing_.size_due(), [this] { sizing_.converge(); });
  }
  if (refresh_.is_running()) visit(kTick, refresh_.retry_due(), [this] { refresh_.retry(); });
  if (!group_.processes.is_automatic() || !replacements_.is_configured()) return;
  visit(kTick, replacements_.remedy_due(), [this] { replacements_.remedy(); });
  visit(kTick, replacements_.waiting_rebalance_due(), [this] { replacements_.resume_rebalance(); });
  visit(OwnAssumption::kAutoRebalanceInterval, replacements_.auto_rebalance_due(),
        [this] { replacements_.auto_rebalance(); });
  visit(OwnAssumption::kSpotReplaceInterval, replacements_.spot_return_due(),
        [this] { replacements_.return_to_spot(); });
  visit(kTick, replacements_.expiry_due(), [this] { replacements_.replace_expired(); });
}

inline void ScalingGroupController::plan_check() {
  if (!group_.processes.is_enabled()) return;
  // If a check is set for the very next tick already, no other with that period can come sooner.
  if (!timer_.is_imminent(group_.assume.peek(Assumption::kCheckInterval)) ||
      replacements_.is_configured())
    plan_each_check();
}

void ScalingGroupController::plan_each_check() {
  for_each_check([&](AssumptionId period, Due due, const auto&) {
    const Time time = always_tick_ ? Time{} : due.at;
    if (time < timer_.due()) schedule_check(timer_.tick_from(time, group_.assume.time(period)));
  });
}

void ScalingGroupController::run_checks() {
  if (!timer_.take()) return;
  const Time now = group_.now();
  if (!group_.processes.is_enabled()) return;
  for_each_check([&](AssumptionId period, Due due, const auto& run) {
    if (due.at > now) return;
    const bool on_enabling = now == enabled_at_ && period == Assumption::kCheckInterval;
    if (on_enabling || now % group_.assume.time(period) == Duration{}) run();
  });
  if (!group_.changed.is_raised()) plan_check();
}

// ---- Why they do not

Wait ScalingGroupController::wait_of_check(Due due, AssumptionId period) const {
  Wait wait = timer_.wait_of(due, group_.assume.peek(period));
  if (wait.blocker == Blocker::kRefreshCeiling) wait.ceiling = ceiling_.limit();
  return wait;
}

Wait ScalingGroupController::wait_to_rebalance() const {
  if (replacements_.is_rebalancing()) return {Blocker::kRebalanceRunning};
  if (replacements_.has_waiting_rebalance()) {
    return wait_of_check(replacements_.waiting_rebalance_due(), Assumption::kCheckInterval);
  }
  const Due due = replacements_.auto_rebalance_due();
  // Enabling the group would not help if its settings never rebalance.
  if (is_any_of(due.blocker, Blocker::kNotBalanced, Blocker::kRebalanceOnlyOnRequest,
                Blocker::kRebalanceNeedsStrictBalance)) {
    return {due.blocker};
  }
  return wait_of_check(due, OwnAssumption::kAutoRebalanceInterval);
}

Wait ScalingGroupController::wait_for(Awaited awaited) const {
  switch (awaited) {
    case Awaited::kLaunch:
      return wait_of_check(sizing_.size_due(), Assumption::kCheckInterval);
    case Awaited::kScaleOutByPolicy:
      return autoscaling_.wait_to_scale_out();
    case Awaited::kRefresh:
      return refresh_.wait();
    case Awaited::kRebalance:
      break;
  }
  return wait_to_rebalance();
}

Wait ScalingGroupController::wait_to_replace(fleet::MemberId unhealthy) const {
  const Due due = sizing_.removal_due(group_.fleet[unhealthy]);
  if (is_any_of(due.blocker, Blocker::kProtected, Blocker::kUnseenByHealthCheck))
    return {due.blocker};
  return wait_of_check(due, Assumption::kCheckInterval);
}

const run::ControllerFactory& controller_factory() {
  static const run::FactoryOf<ScalingGroupController> factory;
  return factory;
}

}  // namespace fleetsim::alibaba
