// A group's load, rules, alarms, scheduled tasks and hooks.

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/readers.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/scenario/cron.h"
#include "sim/providers/alibaba/spellings.h"

namespace fleetsim {
namespace {

constexpr std::string_view kCpu = "CpuUtilization";
constexpr std::string_view kQps = "LoadBalancerRealServerAverageQps";

class PolicyReader {
 public:
  PolicyReader(Context& context, const Node& node, GroupSpec& group)
      : context_(context), node_(node), group_(group) {}

  void read() {
    if (const Node* load = node_.get("load")) group_.load = read_load(*load);
    for (const Node& metric : node_.items("metrics")) {
      supplied_.push_back({metric.key, Signal::Kind::kSeries, read_series(context_, metric)});
      metric.was_read = false;  // Until something watches it.
    }
    for (const Node& rule : node_.items("rules")) group_.rules.add(read_rule(rule));
    for (const Node& alarm : node_.items("alarms")) group_.alarms.push_back(read_alarm(alarm));
    for (const Node& task : node_.items("scheduled_tasks"))
      group_.scheduled_tasks.push_back(read_task(task));
    for (const Node& hook : node_.items("lifecycle_hooks")) {
      const bool out = hook.value<Transition>("lifecycle_transition") == Transition::kScaleOut;
      (out ? group_.scale_out_hooks : group_.scale_in_hooks).push_back(read_hook(hook));
    }
    if (const Node* custom = node_.get("custom_policy")) read_custom_policy(*custom);
  }

 private:
  LoadSpec read_load(const Node& node) {
    LoadSpec load{constant_series(0), node.value<double>("per_vcpu"),
                  node.value<double>("per_instance")};
    context_.one_of(node, {"per_vcpu", "per_instance"}, true);
    const Node* series = context_.one_of(node, {"demand", "cpu"}, true);
    if (series == nullptr) return load;
    double factor = 1;
    if (series->key == "cpu" && context_.require(node, "recorded_on") != nullptr) {
      factor = node.value<double>("recorded_on") * (load.per_vcpu + load.per_instance) / 100;
    }
    const SeriesUse use = series->key == "cpu" ? SeriesUse::kPercent : SeriesUse::kAmount;
    load.demand = read_series(context_, *series, use, factor);
    return load;
  }

  /// `owner` holds the metric's type, and `node` its name.
  Signal read_signal(const Node& owner, const Node& node) {
    const bool system = owner.maybe<std::string>("metric_type").value_or("system") == "system";
    const Node* name = context_.require(node, "metric_name");
    if (name == nullptr) return {};
    Signal signal{.name = name->text};
    const std::string folded = fold(name->text);
    const auto supplied =
        std::ranges::find(supplied_, folded, [](const Signal& each) { return fold(each.name); });
    if (supplied != supplied_.end()) {
      present(node_.get("metrics")).get(supplied->name);
      signal = *supplied;
    } else if (!comes_from_load(name->text)) {
      Names names = names_of(supplied_);
      names.insert(names.end(), {kCpu, kQps});
      context_.conflict(
          node_, *name, fmt::format("nothing gives the metric `{}`", name->text),
          "add it as a series under the group's `metrics`, or " + suggest(name->text, names));
    } else if (!group_.load) {
      context_.conflict(node_, *name,
                        fmt::format("`{}` comes from load, and the group has none", name->text),
                        "add `load`, or give this metric as a series under the group's `metrics`");
    } else if (folded == fold(kQps)) {
      signal.kind = Signal::Kind::kRequestsPerInstance;
    }
    signal.needs_instances = system;
    return signal;
  }

  std::vector<RuleStep> read_steps(const Node& list) const {
    std::vector<RuleStep> steps;
    for (const Node& node : list.children) {
      const RuleStep step{node.maybe<double>("metric_interval_lower_bound").value_or(-kNoLimit),
                          node.maybe<double>("metric_interval_upper_bound").value_or(kNoLimit),
                          node.value<int>("scaling_adjustment")};
      if (node.is_flawed) return steps;
      steps.push_back(step);
      if (step.lower >= step.upper || (step.lower == -kNoLimit && step.upper == kNoLimit)) {
        context_.error(node, "a step needs a bound, and its lower bound must be below its upper",
                       "correct the bounds");
        return steps;
      }
    }
    std::ranges::sort(steps, {}, &RuleStep::lower);
    const auto seam = std::ranges::adjacent_find(
        steps, [](const RuleStep& a, const RuleStep& b) { return a.upper != b.lower; });
    const double lowest = steps.front().lower;
    const double highest = steps.back().upper;
    if (seam != steps.end()) {
      context_.conflict(list, list,
                        seam->upper < seam[1].lower ? "the steps have a gap" : "the steps overlap",
                        "start each step where the one before it ends");
    } else if ((lowest < 0 && lowest != -kNoLimit) || (highest > 0 && highest != kNoLimit)) {
      context_.conflict(
          list, list, "no step covers the largest breaches",
          "leave the outermost bound out; bounds are offsets from the alarm's threshold");
    }
    return steps;
  }

  void read_adjustment(const Node& node, Rule& rule) const {
    context_.require(node, "adjustment_type");
    rule.adjustment_type = node.value<AdjustmentType>("adjustment_type");
    rule.min_magnitude = node.value<int>("min_adjustment_magnitude");
    if (rule.min_magnitude > 0 && rule.adjustment_type != AdjustmentType::kPercent) {
      context_.conflict(node, present(node.get("min_adjustment_magnitude")),
                        "`min_adjustment_magnitude` is only for PercentChangeInCapacity",
                        "remove it");
    }
    if (rule.type == RuleType::kStep) {
      if (const Node* steps = context_.require(node, "step_adjustment"))
        rule.steps = read_steps(*steps);
    } else if (const Node* value = context_.require(node, "adjustment_value")) {
      rule.adjustment = value->as<int>();
      const bool total = rule.adjustment_type == AdjustmentType::kTotal;
      if ((total && rule.adjustment < 0) ||
          (rule.adjustment_type == AdjustmentType::kPercent && rule.adjustment < -100)) {
        context_.error(*value, "this would make the size negative",
                       total ? "give 0 or more" : "give -100 or more");
      }
    }
  }

  void read_target(const Node& node, Rule& rule) {
    rule.signal = read_signal(node, node);
    context_.require(node, "target_value");
    rule.target = node.value<double>("target_value");
  }

  void read_prediction(const Node& node, Rule& rule) {
    rule.prediction = {
        .scales = node.value<std::string>("predictive_scaling_mode") != "PredictOnly",
        .initial_max = node.maybe<int>("initial_max_size").value_or(group_.settings.max_size),
        .behavior = node.value<PredictiveBehavior>("predictive_value_behavior"),
        .buffer_percent = node.value<int>("predictive_value_buffer"),
        .lead = node.value<int>("predictive_task_buffer_time") * kMinute};
    const Node* forecast = node.get("forecast");
    if (forecast == nullptr) {
      read_target(node, rule);
      return;
    }
    rule.prediction.forecast = read_series(context_, *forecast);
    // The service requires these, and the forecast is what they would have led to.
    for (const char* stood_in_for : {"metric_name", "metric_type", "target_value"})
      node.get(stood_in_for);
  }

  Rule read_rule(const Node& node) {
    Rule rule{.name = node.key, .type = node.value<RuleType>("scaling_rule_type")};
    if (rule.type == RuleType::kPredictive) {
      read_prediction(node, rule);
    } else if (rule.type == RuleType::kTargetTracking) {
      read_target(node, rule);
      rule.period = node.value<Duration>("alarm_options_period");
      rule.scales_in = !node.value<bool>("disable_scale_in");
      rule.scale_out_count = node.value<int>("scale_out_evaluation_count");
      rule.scale_in_count = node.value<int>("scale_in_evaluation_count");
    } else {
      read_adjustment(node, rule);
    }
    if (rule.type == RuleType::kStep || rule.type == RuleType::kTargetTracking) {
      rule.warmup = node.value<Duration>("estimated_instance_warmup");
    }
    if (rule.type == RuleType::kSimple ||
        context_.scenario.assumptions[OwnAssumption::kCooldownAllRuleTypes] != 0) {
      rule.cooldown = node.maybe<Duration>("cooldown");
    }
    for (const Rule& other : group_.rules) {
      if (other.type != rule.type || rule.type < RuleType::kTargetTracking) continue;
      if (rule.type == RuleType::kTargetTracking &&
          fold(other.signal.name) != fold(rule.signal.name))
        continue;
      context_.conflict(node, node,
                        fmt::format("`{}` and `{}` cannot both exist", other.name, rule.name),
                        "a group has one predictive rule, and one tracking rule for each metric");
    }
    return rule;
  }

  AlarmCondition read_condition(const Node& alarm, const Node& node) {
    context_.require(node, "threshold");
    return {read_signal(alarm, node), node.value<Duration>("period"),
            node.value<Statistic>("statistics"), node.value<Comparison>("comparison_operator"),
            node.value<double>("threshold")};
  }

  Alarm read_alarm(const Node& node) {
    Alarm alarm{.name = node.key,
                .enabled = node.value<bool>("enable"),
                .evaluation_count = node.value<int>("evaluation_count")};
    for (const Node& expression : node.items("expressions"))
      alarm.conditions.push_back(read_condition(node, expression));
    if (alarm.conditions.empty()) {
      alarm.conditions.push_back(read_condition(node, node));
    } else {
      const auto joiner = node.value<std::string>("expressions_logic_operator");
      alarm.needs_all = joiner == "&&" || joiner == "and";
    }
    for (const Node& name : node.items("alarm_actions")) {
      if (const auto rule = read_rule_name(context_, name, group_, true))
        alarm.rules.push_back(*rule);
    }
    if (const Node* window = node.get("effective")) {
      try {
        alarm.effective = parse_effective_window(window->text);
      } catch (const std::invalid_argument& problem) {
        context_.error(*window, fmt::format("`effective` is wrong: {}", problem.what()),
                       R"(write it as in "TZ=+00 * * 9-17 * * ?")");
      }
    }
    return alarm;
  }

  Recurrence read_recurrence(const Node& node) const {
    const Timestamp start = context_.scenario.start;
    const Node* type = node.get("recurrence_type");
    const bool cron = type != nullptr && type->text == "Cron";
    const Node* first = cron ? node.get("launch_time") : context_.require(node, "launch_time");
    // A cron task without a launch time was launched before the run.
    Recurrence recurrence{.first = start + (first != nullptr ? context_.moment(*first) : -kMinute)};
    recurrence.last = recurrence.first;
    recurrence.hours[index_of((recurrence.first - round_down(recurrence.first, kDay)) / kHour)] =
        true;
    recurrence.past_the_hour = recurrence.first - round_down(recurrence.first, kHour);
    if (node.find("recurrence_value") != nullptr) context_.require(node, "recurrence_type");
    const Node* value = type != nullptr ? context_.require(node, "recurrence_value") : nullptr;
    if (value == nullptr) return recurrence;

    const Node* last = node.get("recurrence_end_time");
    recurrence.last = last != nullptr ? start + context_.moment(*last) : kNever;
    try {
      parse_recurrence(type->text, value->text, recurrence);
    } catch (const std::invalid_argument& problem) {
      context_.error(
          *value, fmt::format("`recurrence_value` is wrong: {}", problem.what()),
          R"(write Daily as "1", Weekly as "1,2,3,4,5", Monthly as "1-5" and Cron as "0 8 ? * 1-5")");
    }
    return recurrence;
  }

  ScheduledTask read_task(const Node& node) const {
    ScheduledTask task{.name = node.key,
                       .enabled = node.value<bool>("task_enabled"),
                       .recurrence = read_recurrence(node),
                       .retry_window = node.value<Duration>("launch_expiration_time"),
                       .min_size = node.maybe<int>("min_value"),
                       .max_size = node.maybe<int>("max_value"),
                       .desired = node.maybe<int>("desired_capacity")};
    const Node* rule = node.get("scheduled_action");
    if (rule != nullptr) task.rule = read_rule_name(context_, *rule, group_, false);
    if ((rule != nullptr) == (task.min_size || task.max_size || task.desired)) {
      context_.conflict(node, node, "a task either runs a rule or sets sizes",
                        "give `scheduled_action`, or else some of `min_value`, `max_value` and "
                        "`desired_capacity`");
    }
    return task;
  }

  Hook read_hook(const Node& node) const {
    Hook hook{.name = node.key,
              .timeout = node.value<Duration>("heartbeat_timeout"),
              .wait_max = 6 * kHour,
              .default_result = node.value<HookResult>("default_result"),
              .completes_after = read_random_time(context_, node, "completes_after")};
    if (hook.completes_after) hook.completes_with = node.value<HookResult>("completes_with");
    for (const Node& beat : node.items("heartbeats")) {
      hook.heartbeats.push_back(
          {beat.value<Duration>("after"), beat.value<Duration>("heartbeat_timeout")});
    }
    std::ranges::sort(hook.heartbeats, {}, &Hook::Heartbeat::after);
    return hook;
  }

  void read_custom_policy(const Node& node) {
    const Node* name = node.get("name");
    if (name == nullptr) return;
    const auto found = context_.policies.find(name->text);
    if (found == context_.policies.end()) {
      Names names;
      for (const auto& [known, factory] : context_.policies) names.push_back(known);
      context_.error(*name, fmt::format("this program has no policy `{}`", name->text),
                     names.empty()
                         ? "run the program that you built with it; see docs/custom-policies.md"
                         : suggest(name->text, names));
      return;
    }
    CustomPolicy policy{
        .name = name->text, .make = found->second, .period = node.value<Duration>("period")};
    for (const Node& parameter : node.items("parameters"))
      policy.parameters[parameter.key] = parameter.number;
    try {
      check(policy.make(policy.parameters) != nullptr, "a policy's factory returned nothing");
    } catch (const std::invalid_argument& problem) {
      context_.error(node, fmt::format("the policy turned its parameters down: {}", problem.what()),
                     "correct `parameters`");
    }
    group_.custom_policy = std::move(policy);
  }

  Context& context_;
  const Node& node_;
  GroupSpec& group_;
  std::vector<Signal> supplied_;
};

}  // namespace

bool comes_from_load(std::string_view metric) {
  const std::string folded = fold(metric);
  return folded == fold(kCpu) || folded == fold(kQps) || folded == "cpuutilizationagent" ||
         folded == "ecipodcpuutilization";
}

std::optional<RuleId> read_rule_name(const Context& context, const Node& name,
                                     const GroupSpec& group, bool step_allowed) {
  const std::optional<RuleId> id = context.look_up<RuleId>(name, names_of(group.rules), "rule");
  if (!id || group.rules[*id].type <= (step_allowed ? RuleType::kStep : RuleType::kSimple))
    return id;
  context.error(name,
                fmt::format("`{}` is a {}, which cannot be run from here", name.text,
                            kRuleTypeNames[index_of(group.rules[*id].type)]),
                step_allowed ? "name a simple or step rule; the others run by themselves"
                             : "name a simple rule");
  return std::nullopt;
}

void read_policies(Context& context, const Node& node, GroupSpec& group) {
  PolicyReader(context, node, group).read();
}

}  // namespace fleetsim
