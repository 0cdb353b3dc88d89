#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/advice.h"
#include "sim/input/scenario/readers.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/settings.h"
#include "sim/providers/alibaba/spellings.h"

namespace fleetsim {
namespace {

void check_pauses(const Context& context, const Node& node, const RefreshRequest& refresh) {
  const ScenarioSpec& scenario = context.scenario;
  const Node* given = node.given("checkpoint_pause_time");
  if (refresh.checkpoints.empty()) return;
  const bool last_pauses = scenario.assumptions[OwnAssumption::kPauseAt100] != 0;
  const std::int64_t pauses = std::ssize(refresh.checkpoints) - (last_pauses ? 0 : 1);
  if (given != nullptr && pauses == 0) {
    context.warn(WarningCode::kNoEffect, *given,
                 "the only checkpoint is 100, where no refresh pauses",
                 "add a lower checkpoint, or set `assumptions.pause_at_100`");
    return;
  }
  // Five minutes and its multiples, written in seconds.
  constexpr Duration kSuspect = 300 * kMinute;
  if (given != nullptr && refresh.pause % kSuspect == Duration{}) {
    context.warn(WarningCode::kPauseLooksLikeSeconds, *given,
                 fmt::format("`checkpoint_pause_time` is in minutes, so each pause lasts {}",
                             format_duration(refresh.pause)),
                 fmt::format("if you meant seconds, write {}", refresh.pause / kHour));
  }
  const Duration paused = pauses * refresh.pause;
  const Duration limit = from_seconds(scenario.assumptions[OwnAssumption::kMaxDuration]);
  if (paused >= limit) {
    context.warn(WarningCode::kPausesOutlastLimit, given != nullptr ? *given : node,
                 fmt::format("the pauses add up to {}, but a refresh fails after {}",
                             format_duration(paused), format_duration(limit)),
                 "use fewer checkpoints or shorter pauses, or resume each pause by hand");
  }
}

/// The group's settings after each `set` that is sure to come before the entry.
GroupSettings settings_before(const ScenarioSpec& scenario, EntryId id) {
  const auto turn = [&](EntryId each) {
    return std::pair(scenario.timeline[each].at.value_or(Time{}), each);
  };
  const GroupId group = present(scenario.timeline[id].group);
  std::vector<EntryId> changes;
  for (const EntryId other : scenario.timeline.ids()) {
    const TimelineEntry& entry = scenario.timeline[other];
    if (entry.verb == Verb::kSet && entry.group == group && entry.at && turn(other) < turn(id))
      changes.push_back(other);
  }
  std::ranges::sort(changes, {}, turn);
  GroupSettings settings = scenario.groups[group].settings;
  for (const EntryId change : changes)
    std::get<GroupChange>(scenario.timeline[change].detail).settings.apply_to(settings);
  return settings;
}

void check_refresh(const Context& context, const Node& node, EntryId id,
                   const RefreshRequest& refresh) {
  constexpr const char* kWhatIf =
      "it is simulated as a what-if; `assumptions.enforce_preconditions` refuses it instead";
  const GroupSpec& group = context.scenario.groups[present(context.scenario.timeline[id].group)];
  const GroupSettings settings = settings_before(context.scenario, id);
  if (own_settings(settings).policy != ZonePolicy::kPriority) {
    context.warn(WarningCode::kRefreshNeedsPriority, node,
                 fmt::format("the real service refreshes only PRIORITY groups, and {} is {}",
                             group.name, name_of(own_settings(settings).policy)),
                 kWhatIf);
  }
  const std::optional<Configuration> active =
      active_configuration(context.scenario, group, settings);
  if (settings.stops_on_scale_in || (active && active->is_weighted())) {
    context.warn(WarningCode::kRefreshUnsupported, node,
                 "the real service refreshes no group with weights or with `recycle`", kWhatIf);
  }
  check_pauses(context, node, refresh);
}

/// An alarm's rule that sets the desired capacity from the instances there are.
const Rule* find_relative_rule(const GroupSpec& group) {
  for (const Rule& rule : group.rules) {
    if (rule.type == RuleType::kTargetTracking) return &rule;
  }
  for (const Alarm& alarm : group.alarms) {
    if (alarm.enabled && !alarm.rules.empty()) return &group.rules[alarm.rules[0]];
  }
  return nullptr;
}

bool can_be_undone(const GroupSettings& settings, const ScheduledTask& task) {
  if (!settings.desired) return false;
  if (!task.min_size) return task.rule || task.desired;
  // A minimum guards a scale-out only as far as it goes.
  return task.desired && *task.desired > std::max(*task.min_size, *settings.desired);
}

void check_task(const Context& context, const Node& node, const GroupSpec& group,
                const ScheduledTask& task) {
  const ScenarioSpec& scenario = context.scenario;
  if (!task.enabled) return;
  const Timestamp end = scenario.start + scenario.duration;
  const bool fires_at_launch = scenario.assumptions[Assumption::kLaunchTimeAlwaysFires] != 0 &&
                               task.recurrence.first >= scenario.start &&
                               task.recurrence.first <= end;
  if (!fires_at_launch && !task.recurrence.next(scenario.start, end)) {
    context.warn(WarningCode::kTaskNeverRuns, node,
                 fmt::format("{} is never due between {} and {}", task.name,
                             format_timestamp(scenario.start), format_timestamp(end)),
                 "move `start`, or lengthen `duration`; times are in UTC");
  }
  const Rule* rival = find_relative_rule(group);
  if (rival != nullptr && can_be_undone(group.settings, task)) {
    context.warn(WarningCode::kAlarmUndoesSchedule, node,
                 fmt::format("the rule {} starts from the instances in service, so it can undo the "
                             "desired capacity that {} sets",
                             rival->name, task.name),
                 task.rule
                     ? "have the task set `min_value` and `desired_capacity` instead of running a "
                       "rule, and a later one lower them again"
                     : "have the task raise `min_value` as far, and a later one lower it again");
  }
}

void check_thresholds(const Context& context, const Node& node, const GroupSpec& group,
                      const Alarm& low) {
  const AlarmCondition& below = low.conditions[0];
  if (!low.enabled || low.conditions.size() > 1 || points_up(below.comparison) || low.effective)
    return;
  for (const Alarm& high : group.alarms) {
    const AlarmCondition& above = high.conditions[0];
    if (!high.enabled || high.conditions.size() > 1 || !points_up(above.comparison) ||
        high.effective)
      continue;
    if (fold(above.signal.name) != fold(below.signal.name) || above.threshold > below.threshold)
      continue;
    context.warn(WarningCode::kFlapping, node,
                 fmt::format("{} and {} leave no value of {} at which the group rests", low.name,
                             high.name, above.signal.name),
                 "put the scale-in threshold well below the scale-out threshold");
  }
}

void check_history(const Context& context, const Node& node, const Rule& rule) {
  const Prediction& prediction = rule.prediction;
  if (rule.type != RuleType::kPredictive || !prediction.scales || prediction.forecast) return;
  const ScenarioSpec& scenario = context.scenario;
  const Timestamp first_act = round_down(scenario.start, kHour) + kDay - prediction.lead;
  if (first_act < scenario.start + scenario.duration) return;
  context.warn(WarningCode::kNoEffect, node,
               fmt::format("{} forecasts from the day before, so it does nothing in a run of {}",
                           rule.name, format_duration(scenario.duration)),
               "give it a `forecast`, or lengthen `duration`");
}

void check_empty_group(const Context& context, const Node& node, const GroupSpec& group) {
  const bool tracks = std::ranges::any_of(group.rules, [](const Rule& rule) {
    return rule.type == RuleType::kTargetTracking && rule.signal.needs_instances;
  });
  const auto is_system = [](const Alarm& alarm) {
    return alarm.conditions[0].signal.needs_instances;
  };
  const bool only_system =
      (tracks || !group.alarms.empty()) && std::ranges::all_of(group.alarms, is_system);
  if (group.settings.min_size > 0 || !only_system || !group.scheduled_tasks.empty()) return;
  context.warn(
      WarningCode::kAlarmCannotGrowEmptyGroup, present(node.get("min_size")),
      fmt::format("if {} is ever empty it reports no metric, so no alarm can grow it again",
                  group.name),
      "set `min_size` to 1 or more");
}

void warn_of_limit(const Context& context, const Node& node, std::string limit) {
  context.warn(WarningCode::kServiceLimit, node, std::move(limit),
               "it is simulated as written, but change it before you deploy it");
}

void check_period(const Context& context, const Node& owner, std::string_view name) {
  constexpr std::array kPeriods{15, 60, 120, 300, 900};
  const Node* period = owner.find(name);
  if (period == nullptr || !period->was_read || std::ranges::count(kPeriods, period->as<int>()) > 0)
    return;
  warn_of_limit(context, *period, "the service's periods are 15, 60, 120, 300 and 900 seconds");
}

void check_adjustment(const Context& context, const Node& node, const Rule& rule) {
  // In the order of `AdjustmentType`.
  constexpr std::array kLargest{1000, 10'000, 2000};
  const int largest = kLargest[index_of(rule.adjustment_type)];
  if (std::abs(rule.adjustment) <= largest) return;
  warn_of_limit(context, present(node.get("adjustment_value")),
                fmt::format("the service allows a {} of up to {}",
                            kAdjustmentTypeNames[index_of(rule.adjustment_type)], largest));
}

/// Values that can be simulated, but that the service would turn down.
void check_policy_limits(const Context& context, const Node& node, const GroupSpec& group) {
  constexpr std::size_t kHooksMax = 10;
  constexpr int kRetrySecondsMax = 1800;
  for (const RuleId id : group.rules.ids()) {
    const Node& rule = node.items("rules")[index_of(id)];
    check_adjustment(context, rule, group.rules[id]);
    check_period(context, rule, "alarm_options_period");
  }
  for (const Node& alarm : node.items("alarms")) {
    check_period(context, alarm, "period");
    for (const Node& condition : alarm.items("expressions"))
      check_period(context, condition, "period");
  }
  for (const Node& task : node.items("scheduled_tasks")) {
    const Node* window = task.given("launch_expiration_time");
    if (window == nullptr || window->as<int>() <= kRetrySecondsMax) continue;
    warn_of_limit(context, *window,
                  fmt::format("the service retries a task for up to {} seconds", kRetrySecondsMax));
  }
  if (node.items("lifecycle_hooks").size() > kHooksMax) {
    warn_of_limit(context, present(node.get("lifecycle_hooks")),
                  fmt::format("the service allows {} hooks in a group", kHooksMax));
  }
}

}  // namespace

void advise_on_policies(const Context& context, const Node& root) {
  const ScenarioSpec& scenario = context.scenario;
  for (const EntryId id : scenario.timeline.ids()) {
    const TimelineEntry& entry = scenario.timeline[id];
    if (const auto* refresh = std::get_if<RefreshRequest>(&entry.detail)) {
      check_refresh(context, root.items("timeline")[index_of(id)], id, *refresh);
    }
  }
  for (const GroupId id : scenario.groups.ids()) {
    const GroupSpec& group = scenario.groups[id];
    const Node& node = group_node(root, id);
    for (std::size_t task = 0; task < group.scheduled_tasks.size(); ++task) {
      check_task(context, node.items("scheduled_tasks")[task], group, group.scheduled_tasks[task]);
    }
    for (std::size_t alarm = 0; alarm < group.alarms.size(); ++alarm) {
      check_thresholds(context, node.items("alarms")[alarm], group, group.alarms[alarm]);
    }
    for (const RuleId rule : group.rules.ids()) {
      check_history(context, node.items("rules")[index_of(rule)], group.rules[rule]);
    }
    check_empty_group(context, node, group);
    check_policy_limits(context, node, group);
  }
}

}  // namespace fleetsim
