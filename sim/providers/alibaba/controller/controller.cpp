#include "sim/providers/alibaba/controller/controller.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim {

Group::Group(World& world, Cloud& cloud, GroupId id, bool always_tick)
    : state_(world, cloud, id, *this), always_tick_(always_tick) {
  for (const RuleId rule : state_.spec.rules.ids()) {
    const Rule& spec = state_.spec.rules[rule];
    if (spec.type == RuleType::kPredictive && spec.prediction.scales) {
      predictor_.emplace(state_, signals_, rule);
    }
  }
  if (const auto& custom = state_.spec.custom_policy) {
    custom_scaler_.emplace(state_, signals_, sizing_, *custom);
  }
}

void Group::populate() {
  const GroupSpec& spec = state_.spec;
  state_.adopt(spec.settings, kNoEvent);
  const bool starts_enabled = spec.enabled && state_.active_source;
  if (spec.instances) {
    for (const InitialInstance& instance : *spec.instances) lifecycle_.add_initial(instance);
  } else if (starts_enabled) {
    lifecycle_.settle(spec.settings.desired.value_or(spec.settings.min_size));
  }
  const std::vector<MemberId> members =
      spec.protected_instances.empty() ? std::vector<MemberId>() : state_.fleet.oldest_first();
  for (const InstanceName name : spec.protected_instances) {
    const auto found =
        std::ranges::find(members, name, [&](MemberId id) { return state_.fleet[id].name; });
    if (found != members.end() && is_stable(state_.fleet[*found].state)) {
      lifecycle_.set_state(*found, State::kProtected, kNoEvent);
    } else {
      state_.world.journal.warn(
          {WarningCode::kUnknownInstance, spec.path() + ".protected_instances",
           fmt::format("{} is not in service at time 0, so it was not protected.",
                       spec.instance_name(name))});
    }
  }
  if (starts_enabled) enable();
  on_change();
}

Answer Group::enable() {
  if (!state_.active_source) return &refusal::kNoSource;
  if (!state_.enabled) state_.activities.clear_cooldown();
  state_.enabled = true;
  state_.gave_up = false;
  state_.activities.forget_failures();
  enabled_at_ = state_.now();
  if (!state_.world.scheduler.has_reached(state_.turn(Phase::kCheck))) schedule_check(enabled_at_);
  return kAccepted;
}

Answer Group::request(const TimelineEntry& entry, std::optional<ZoneId> zone, EventId cause) {
  const Answer answer = dispatch(entry, zone, cause);
  on_change();
  return answer;
}

Answer Group::dispatch(const TimelineEntry& entry, std::optional<ZoneId> zone, EventId cause) {
  switch (entry.verb) {
    case Verb::kSet:
      return requests_.change(std::get<GroupChange>(entry.detail), cause);
    case Verb::kExecuteRule:
      return rules_.run(std::get<RuleRequest>(entry.detail), cause);
    case Verb::kRebalance:
      return replacements_.rebalance(cause);
    case Verb::kStartRefresh:
      return refresh_.start(std::get<RefreshRequest>(entry.detail), cause);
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
      state_.suspended[index_of(std::get<Process>(entry.detail))] =
          entry.verb == Verb::kSuspendProcess;
      return kAccepted;
    case Verb::kProtect:
      return requests_.move(entry, zone, State::kInService, State::kProtected, cause);
    case Verb::kUnprotect:
      return requests_.move(entry, zone, State::kProtected, State::kInService, cause);
    case Verb::kEnterStandby:
      return requests_.move(entry, zone, State::kInService, State::kStandby, cause);
    case Verb::kExitStandby:
      return requests_.move(entry, zone, State::kStandby, State::kInService, cause);
    case Verb::kAttach:
      return requests_.attach(entry, zone, cause);
    case Verb::kDetach:
    case Verb::kRemove:
      return requests_.take_out(entry, zone, cause);
    case Verb::kEnable:
      state_.gap_cause = cause;
      return enable();
    case Verb::kDisable:
      state_.enabled = false;
      return kAccepted;
    default:
      report_bug("a fault was sent to a group");
  }
}

void Group::on_change() {
  if (!signals_.is_idle()) signals_.update();
  if (refresh_.has_started()) {
    state_.world.journal.meter().set_refresh_base(state_.id, state_.capacity());
  }
  if (!follow_up_due_ &&
      (refresh_.is_running() || replacements_.is_running() || lifecycle_.has_fresh_notice())) {
    follow_up_due_ = true;
    state_.world.scheduler.at<&Group::follow_up>(state_.now(), state_.turn(Phase::kFollowUp), this);
  }
  schedules_.on_change();
  plan_check();
}

void Group::follow_up() {
  follow_up_due_ = false;
  replacements_.advance();
  if (lifecycle_.take_fresh_notice() && is_automatic() && replacements_.remedy_due() != kNever) {
    replacements_.remedy();
  }
  refresh_.advance();
  plan_check();
}

/// The periodic checks in the order that they run: each one's period, when it next has work, and
/// the work. Each sees what those before it did.
template <class Visit>
inline void Group::for_each_check(Visit visit) {
  constexpr Assumption kTick = Assumption::kCheckInterval;
  if (is_automatic()) {
    visit(kTick, sizing_.health_due(), [this] { sizing_.remove_unhealthy(); });
    visit(kTick, sizing_.size_due(), [this] { sizing_.converge(); });
  }
  if (refresh_.is_running()) visit(kTick, refresh_.retry_due(), [this] { refresh_.retry(); });
  if (!is_automatic() || !replacements_.is_configured()) return;
  visit(kTick, replacements_.remedy_due(), [this] { replacements_.remedy(); });
  visit(kTick, replacements_.waiting_rebalance_due(), [this] { replacements_.resume_rebalance(); });
  visit(Assumption::kAutoRebalanceInterval, replacements_.auto_rebalance_due(),
        [this] { replacements_.auto_rebalance(); });
  visit(Assumption::kSpotReplaceInterval, replacements_.spot_return_due(),
        [this] { replacements_.return_to_spot(); });
  visit(kTick, replacements_.expiry_due(), [this] { replacements_.replace_expired(); });
}

inline void Group::plan_check() {
  if (checking_ || !state_.enabled) return;
  const Time earliest = state_.world.scheduler.earliest_for(state_.turn(Phase::kCheck));
  // No check on the same grid could come before one that is due at its very next tick.
  const bool is_imminent = check_due_ - state_.assume.peek(Assumption::kCheckInterval) < earliest;
  if (!is_imminent || replacements_.is_configured()) plan_check_from(earliest);
}

void Group::plan_check_from(Time earliest) {
  for_each_check([&](Assumption period, Time due, const auto&) {
    if (always_tick_) due = Time{};
    if (due < check_due_) {
      schedule_check(round_up(std::max(due, earliest), state_.assume.time(period)));
    }
  });
}

inline void Group::schedule_check(Time time) {
  if (time >= check_due_) return;
  check_due_ = time;
  state_.world.scheduler.at<&Group::run_checks>(time, state_.turn(Phase::kCheck), this);
}

void Group::run_checks() {
  const Time now = state_.now();
  if (now != check_due_) return;  // An earlier check took this one's place.
  check_due_ = kNever;
  if (!state_.enabled) return;
  checking_ = true;
  for_each_check([&](Assumption period, Time due, const auto& run) {
    if (due > now) return;
    const bool on_enabling = now == enabled_at_ && period == Assumption::kCheckInterval;
    if (on_enabling || now % state_.assume.time(period) == Duration{}) run();
  });
  checking_ = false;
  plan_check();
}

}  // namespace fleetsim
