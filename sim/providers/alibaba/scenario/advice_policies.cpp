#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/advice/advice.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/scenario/readers.h"
#include "sim/providers/alibaba/settings.h"
#include "sim/providers/alibaba/spellings.h"

namespace fleetsim::alibaba {

using input::Context;
using input::Node;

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
  // Someone who means a multiple of five minutes, and writes seconds, gives a multiple of 300.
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

void check_refresh(const Context& context, const Node& node, EntryId id,
                   const RefreshRequest& refresh) {
  constexpr const char* kWhatIf =
      "it is simulated as a what-if; `assumptions.enforce_preconditions` refuses it instead";
  const GroupSpec& group = context.scenario.groups[present(context.scenario.timeline[id].group)];
  const GroupSettings settings = input::settings_before(context.scenario, id);
  if (own_settings(settings).policy != ZonePolicy::kPriority) {
    context.warn(WarningCode::kRefreshNeedsPriority, node,
                 fmt::format("the real service refreshes only PRIORITY groups, and {} is {}",
                             group.name, name_of(own_settings(settings).policy)),
                 kWhatIf);
  }
  const std::optional<Configuration> active =
      input::active_configuration(context.scenario, group, settings);
  if (settings.stops_on_scale_in || (active && active->is_weighted())) {
    context.warn(WarningCode::kRefreshUnsupported, node,
                 "the real service refreshes no group with weights or with `recycle`", kWhatIf);
  }
  check_pauses(context, node, refresh);
}

/// A rule that works out the desired capacity from the instances in service, if the group has one.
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
  // No rule can go below the task's minimum, but one can take back any capacity above it.
  return task.desired && *task.desired > std::max(*task.min_size, *settings.desired);
}

void check_task(const Context& context, const Node& node, const GroupSpec& group,
                const ScheduledTask& task) {
  if (!task.enabled) return;
  input::check_task_is_due(context, node, task);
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

void advise_on_policies(const Context& context) {
  const Node& root = context.root;
  const ScenarioSpec& scenario = context.scenario;
  for (const EntryId id : scenario.timeline.ids()) {
    const TimelineEntry& entry = scenario.timeline[id];
    if (const auto* refresh = std::get_if<RefreshRequest>(&entry.detail)) {
      check_refresh(context, root.items("timeline")[index_of(id)], id, *refresh);
    }
  }
  for (const GroupId id : scenario.groups.ids()) {
    const GroupSpec& group = scenario.groups[id];
    const Node& node = input::group_node(root, id);
    for (std::size_t task = 0; task < group.scheduled_tasks.size(); ++task) {
      check_task(context, node.items("scheduled_tasks")[task], group, group.scheduled_tasks[task]);
    }
    for (std::size_t alarm = 0; alarm < group.alarms.size(); ++alarm) {
      input::check_thresholds(context, node.items("alarms")[alarm], group, group.alarms[alarm]);
    }
    for (const RuleId rule : group.rules.ids()) {
      input::check_history(context, node.items("rules")[index_of(rule)], group.rules[rule]);
    }
    input::check_empty_group(context, node, group);
    check_policy_limits(context, node, group);
  }
}

}  // namespace fleetsim::alibaba
