#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/literals.h"
#include "sim/input/scenario/advice/advice.h"
#include "sim/input/scenario/readers.h"

namespace fleetsim::input {
namespace {

constexpr double kFullCpu = 100;

void check_cpu_alarm(const Context& context, const Node& node, const GroupSpec& group,
                     const Alarm& alarm) {
  const AlarmCondition& condition = alarm.conditions[0];
  if (!alarm.enabled || alarm.conditions.size() > 1 || condition.signal.kind != Signal::Kind::kCpu)
    return;
  const bool rises = points_up(condition.comparison);
  if (rises && !holds(kFullCpu, condition.comparison, condition.threshold)) {
    context.warn(WarningCode::kNoEffect, node,
                 fmt::format("{} never fires, since CPU stops at 100", alarm.name),
                 "lower its `threshold`");
    return;
  }
  // A rule may serve a rising and a falling alarm, so only this alarm's side of it is judged.
  const auto is_out_of_reach = [&](const RuleStep& step) {
    return rises ? condition.threshold + step.lower > kFullCpu
                 : condition.threshold + step.upper < 0;
  };
  for (const RuleId id : alarm.rules) {
    const Rule& rule = group.rules[id];
    const auto step = std::ranges::find_if(rule.steps, is_out_of_reach);
    if (step == rule.steps.end()) continue;
    context.warn(WarningCode::kNoEffect, node,
                 fmt::format("a step of {} begins at a CPU of {}, which cannot be reached",
                             rule.name, condition.threshold + (rises ? step->lower : step->upper)),
                 "a step's bounds are offsets from the alarm's `threshold`, so 0 is the threshold");
  }
}

void check_cpu_target(const Context& context, const Node& node, const Rule& rule) {
  if (rule.type != RuleType::kTargetTracking || rule.signal.kind != Signal::Kind::kCpu ||
      rule.target < kFullCpu)
    return;
  context.warn(WarningCode::kNoEffect, node,
               fmt::format("{} never scales out, since CPU stops at 100", rule.name),
               "lower its `target_value`");
}

/// These rules size the group as its instances times the metric over the target, which settles
/// only if more instances bring the metric down.
void check_feedback(const Context& context, const Node& node, const GroupSpec& group,
                    const Rule& rule) {
  const bool predicts =
      rule.type == RuleType::kPredictive && rule.prediction.scales && !rule.prediction.forecast;
  if ((rule.type != RuleType::kTargetTracking && !predicts) ||
      rule.signal.kind != Signal::Kind::kSeries)
    return;
  context.warn(
      WarningCode::kMetricIgnoresSize, node,
      fmt::format("{} follows {}, a fixed series that scaling does not change, so it drives {} "
                  "towards `max_size` or `min_size`",
                  rule.name, rule.signal.name, group.name),
      "give the series as the group's `load` instead, so that the metric falls as the group grows");
}

/// A threshold in percent or in milliseconds is the likeliest slip, and would never be reached.
void check_unit(const Context& context, const Node& node, const Selector& selector,
                double threshold) {
  const std::string_view name = name_of(selector.metric);
  if (is_any_of(selector.metric, Metric::kErrorRate, Metric::kAvailability) && threshold > 1) {
    context.warn(WarningCode::kNoEffect, node,
                 fmt::format("`{}` is a share, and never reaches {}", name, threshold),
                 "write 2% as 0.02, and 99.9% as 0.999");
  }
  if (!is_any_of(selector.metric, Metric::kLatency, Metric::kSlowRequests)) return;
  for (const LoadOwner owner : context.scenario.load_owners()) {
    const LoadSpec& load = context.scenario.load_of(owner);
    if (!selector.admits(owner) || !load.service_time) continue;
    double slowdown = 1;
    for (const ImageId image : load.images) {
      const Image& each = context.scenario.cloud.images[image];
      slowdown = std::max(slowdown, each.slowdown * std::max(1.0, each.warm_up.slowdown));
    }
    if (threshold <= to_seconds(load.timeout) + 100 * slowdown * load.service_time->mean()) return;
  }
  context.warn(WarningCode::kNoEffect, node,
               fmt::format("`{}` is in seconds, and with this timeout never reaches {}",
                           selector.metric == Metric::kLatency ? name : "over", threshold),
               "write 300 ms as 0.3 or, in an expression, as 300ms");
}

void check_unit(const Context& context, const Node& node, const Signal& signal, double threshold) {
  if (signal.kind == Signal::Kind::kMetric) check_unit(context, node, signal.selector, threshold);
}

void check_units(const Context& context, const Node& node, const Expression& condition) {
  for (const Term& term : condition.terms) {
    if (term.operation == Operation::kSelector && term.selector.metric == Metric::kSlowRequests)
      check_unit(context, node, term.selector, term.selector.threshold().value_or(0));
    if (term.operation != Operation::kCompare) continue;
    const Term* measure = &condition.terms[term.left];
    const Term* bound = &condition.terms[term.right];
    if (measure->operation == Operation::kNumber) std::swap(measure, bound);
    while (is_extreme(measure->operation) || measure->operation == Operation::kMean)
      measure = &condition.terms[measure->left];
    const bool is_bare_number = bound->operation == Operation::kNumber && parse_number(bound->text);
    if (is_bare_number && measure->operation == Operation::kSelector &&
        measure->selector.metric != Metric::kSlowRequests)
      check_unit(context, node, measure->selector, bound->number);
  }
}

void check_combined_utilization(const Context& context, const Node& node,
                                const Expression& condition) {
  const bool combines = condition.reads([](const Selector& read) {
    return read.metric == Metric::kUtilization && !read.has(Label::kGroup) &&
           !read.has(Label::kWorkload);
  });
  if (!combines) return;
  context.warn(WarningCode::kPooledUtilization, node,
               "`utilization` is all groups' demand over all their capacity, so an idle group "
               "hides an overloaded one",
               fmt::format("write `utilization{{{}=NAME}}` for each, or check `unserved`",
                           std::holds_alternative<GroupId>(context.scenario.load_owners().back())
                               ? "group"
                               : "workload"));
}

/// Whether the scenario's schedules repeat by the day or by the week; none if it has no schedule.
std::optional<Duration> period_of_schedules(const ScenarioSpec& scenario) {
  std::optional<Duration> period;
  const auto note = [&](const DayPattern& days) {
    period = days.weekdays.all() ? period.value_or(kDay) : 7 * kDay;
  };
  for (const GroupSpec& group : scenario.groups) {
    for (const ScheduledTask& task : group.scheduled_tasks) {
      const bool follows_clock =
          scenario.has_calendar || task.recurrence.last != task.recurrence.first;
      if (task.enabled && follows_clock) note(task.recurrence.days);
    }
    for (const Alarm& alarm : group.alarms) {
      if (alarm.enabled && alarm.effective) note(alarm.effective->days);
    }
  }
  return period;
}

void check_calendar(const Context& context) {
  const std::optional<Duration> period = period_of_schedules(context.scenario);
  if (!period) return;
  for (const auto& [file, began] : context.dated_files) {
    // A trace's first sample is often a few minutes past the hour.
    constexpr Duration kSlack = 5 * kMinute;
    const Duration shift = std::chrono::abs(began - context.scenario.start) % *period;
    if (std::min(shift, *period - shift) <= kSlack) continue;
    context.warn(
        WarningCode::kSeriesCoverage, *file,
        fmt::format("{} begins at {} but plays from {}, which shifts it against the schedules",
                    file->text, format_timestamp(began), format_timestamp(context.scenario.start)),
        "move `start`, or say with `origin` which of its moments is time 0");
  }
}

}  // namespace

void advise_on_load(const Context& context) {
  const Node& root = context.root;
  const std::string_view rules = context.format().words().rules_field;
  const ScenarioSpec& scenario = context.scenario;
  for (const GroupId id : scenario.groups.ids()) {
    const GroupSpec& group = scenario.groups[id];
    const Node& node = group_node(root, id);
    for (std::size_t alarm = 0; alarm < group.alarms.size(); ++alarm) {
      const Node& written = node.items("alarms")[alarm];
      check_cpu_alarm(context, written, group, group.alarms[alarm]);
      for (const AlarmCondition& condition : group.alarms[alarm].conditions)
        check_unit(context, written, condition.signal, condition.threshold);
    }
    for (const RuleId rule : group.rules.ids()) {
      check_cpu_target(context, node.items(rules)[index_of(rule)], group.rules[rule]);
      check_unit(context, node.items(rules)[index_of(rule)], group.rules[rule].signal,
                 group.rules[rule].target);
      check_feedback(context, node.items(rules)[index_of(rule)], group, group.rules[rule]);
    }
  }
  const bool has_several_loads = scenario.load_owners().size() > 1;
  for (std::size_t index = 0; index < scenario.expectations.size(); ++index) {
    const Node& node = root.items("expect")[index];
    const Expression& condition = scenario.expectations[index].condition;
    check_units(context, node, condition);
    if (has_several_loads) check_combined_utilization(context, node, condition);
  }
  for (const EntryId id : scenario.timeline.ids()) {
    if (const std::optional<Expression>& when = scenario.timeline[id].when)
      check_units(context, root.items("timeline")[index_of(id)], *when);
  }
  check_calendar(context);
}

}  // namespace fleetsim::input
