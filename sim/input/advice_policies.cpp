#include <fmt/core.h>

#include <algorithm>

#include "sim/input/advice.h"
#include "sim/input/readers.h"

namespace fleetsim {
namespace {

void check_pauses(const Context& context, const Node& node, const RefreshRequest& refresh) {
  const Scenario& scenario = context.scenario;
  const Node* given = node.given("checkpoint_pause_time");
  if (refresh.checkpoints.empty()) return;
  // Five minutes and its multiples, written in seconds.
  constexpr Duration kSuspect = 300 * kMinute;
  if (given != nullptr && refresh.pause % kSuspect == Duration{}) {
    context.warn(Concern::kPauseLooksLikeSeconds, *given,
                 fmt::format("`checkpoint_pause_time` is in minutes, so each pause lasts {}",
                             format_duration(refresh.pause)),
                 fmt::format("if you meant seconds, write {}", refresh.pause / kHour));
  }
  const bool last_pauses = scenario.assumptions[index_of(Guess::kPauseAt100)] != 0;
  const Duration paused = (std::ssize(refresh.checkpoints) - (last_pauses ? 0 : 1)) * refresh.pause;
  const Duration limit = from_seconds(scenario.assumptions[index_of(Guess::kMaxDuration)]);
  if (paused >= limit) {
    context.warn(Concern::kPausesOutlastLimit, given != nullptr ? *given : node,
                 fmt::format("the pauses add up to {}, but a refresh fails after {}",
                             format_duration(paused), format_duration(limit)),
                 "use fewer checkpoints or shorter pauses, or resume each pause by hand");
  }
}

void check_refresh(const Context& context, const Node& node, const GroupSpec& group,
                   const RefreshRequest& refresh) {
  constexpr const char* kWhatIf =
      "it is simulated as a what-if; `assumptions.enforce_preconditions` refuses it instead";
  const GroupSettings& settings = group.settings;
  if (settings.policy != ZonePolicy::kPriority) {
    context.warn(Concern::kRefreshNeedsPriority, node,
                 fmt::format("the real service refreshes only PRIORITY groups, and {} is {}",
                             group.name, name_of(settings.policy)),
                 kWhatIf);
  }
  const std::optional<Configuration> active =
      active_configuration(context.scenario, group, settings);
  if (settings.recycles() || (active && active->is_weighted())) {
    context.warn(Concern::kRefreshUnsupported, node,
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

void check_task(const Context& context, const Node& node, const GroupSpec& group,
                const ScheduledTask& task) {
  const Scenario& scenario = context.scenario;
  if (!task.enabled) return;
  if (!task.recurrence.next(scenario.start, scenario.start + scenario.duration)) {
    context.warn(Concern::kTaskNeverRuns, node,
                 fmt::format("{} is never due between {} and {}", task.name,
                             format_timestamp(scenario.start),
                             format_timestamp(scenario.start + scenario.duration)),
                 "move `start`, or lengthen `duration`; times are in UTC");
  }
  const Rule* rival = find_relative_rule(group);
  if (rival != nullptr && group.settings.desired && (task.rule || task.desired) && !task.min_size) {
    context.warn(Concern::kAlarmUndoesSchedule, node,
                 fmt::format("the rule {} starts from the instances in service, so it can undo the "
                             "desired capacity that {} sets",
                             rival->name, task.name),
                 "have the task raise `min_value` too, and a later one lower it again");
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
    if (above.signal.name != below.signal.name || above.threshold > below.threshold) continue;
    context.warn(Concern::kFlapping, node,
                 fmt::format("{} and {} leave no value of {} at which the group rests", low.name,
                             high.name, above.signal.name),
                 "put the scale-in threshold well below the scale-out threshold");
  }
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
      Concern::kAlarmCannotGrowEmptyGroup, present(node.get("min_size")),
      fmt::format("if {} is ever empty it reports no metric, so no alarm can grow it again",
                  group.name),
      "set `min_size` to 1 or more");
}

}  // namespace

void advise_on_policies(const Context& context, const Node& root) {
  const Scenario& scenario = context.scenario;
  for (const EntryId id : scenario.timeline.ids()) {
    const TimelineEntry& entry = scenario.timeline[id];
    if (const auto* refresh = std::get_if<RefreshRequest>(&entry.detail)) {
      check_refresh(context, root.items("timeline")[index_of(id)],
                    scenario.groups[present(entry.group)], *refresh);
    }
  }
  for (const GroupId id : scenario.groups.ids()) {
    const GroupSpec& group = scenario.groups[id];
    const Node& node = root.items("groups")[index_of(id)];
    for (std::size_t task = 0; task < group.scheduled_tasks.size(); ++task) {
      check_task(context, node.items("scheduled_tasks")[task], group, group.scheduled_tasks[task]);
    }
    for (std::size_t alarm = 0; alarm < group.alarms.size(); ++alarm) {
      check_thresholds(context, node.items("alarms")[alarm], group, group.alarms[alarm]);
    }
    check_empty_group(context, node, group);
  }
}

}  // namespace fleetsim
