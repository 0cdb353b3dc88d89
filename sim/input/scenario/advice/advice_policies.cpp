#include <fmt/core.h>

#include "sim/input/scenario/advice/advice.h"

namespace fleetsim::input {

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

void check_task_is_due(const Context& context, const Node& node, const ScheduledTask& task) {
  const ScenarioSpec& scenario = context.scenario;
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

}  // namespace fleetsim::input
