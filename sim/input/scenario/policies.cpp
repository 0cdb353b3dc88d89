#include "sim/input/scenario/policies.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/readers.h"

namespace fleetsim::input {
namespace {

LoadSpec read_load(Context& context, const Node& node) {
  LoadSpec load{constant_series(0), node.value<double>("per_vcpu"),
                node.value<double>("per_instance")};
  context.one_of(node, {"per_vcpu", "per_instance"}, true);
  const Node* series = context.one_of(node, {"demand", "cpu"}, true);
  if (series == nullptr) return load;
  double factor = 1;
  if (series->key == "cpu" && context.require(node, "recorded_on") != nullptr) {
    factor = node.value<double>("recorded_on") * (load.per_vcpu + load.per_instance) / 100;
  }
  const SeriesUse use = series->key == "cpu" ? SeriesUse::kPercent : SeriesUse::kAmount;
  load.demand = read_series(context, *series, use, factor);
  return load;
}

}  // namespace

GroupMetrics::GroupMetrics(Context& context, const Node& node, GroupSpec& group)
    : context_(context), node_(node) {
  if (const Node* load = node.get("load")) group.load = read_load(context, *load);
  has_load_ = group.load.has_value();
  for (const Node& metric : node.items("metrics")) {
    series_.push_back({metric.key, Signal::Kind::kSeries, read_series(context, metric)});
    metric.was_read = false;  // It draws a warning unless an alarm or a rule watches it.
  }
}

Signal GroupMetrics::find(const Node& name) const {
  const auto supplied = std::ranges::find(series_, fold(name.text),
                                          [](const Signal& each) { return fold(each.name); });
  if (supplied != series_.end()) {
    present(node_.get("metrics")).get(supplied->name);
    return *supplied;
  }
  const LoadMetric* from_load = find_load_metric(context_.format(), name.text);
  if (from_load != nullptr && has_load_) return {name.text, from_load->kind};
  if (from_load != nullptr) {
    context_.conflict(node_, name,
                      fmt::format("`{}` comes from load, and the group has none", name.text),
                      "add `load`, or give this metric as a series under the group's `metrics`");
    return {name.text};
  }
  Names names = names_of(series_);
  for (const LoadMetric& metric : context_.format().tables().load_metrics) {
    if (!metric.is_alias) names.push_back(metric.name);
  }
  context_.conflict(
      node_, name, fmt::format("nothing gives the metric `{}`", name.text),
      "add it as a series under the group's `metrics`, or " + suggest(name.text, names));
  return {name.text};
}

const LoadMetric* find_load_metric(const ScenarioFormat& format, std::string_view name) {
  const std::vector<LoadMetric>& metrics = format.tables().load_metrics;
  const auto found = std::ranges::find(metrics, fold(name),
                                       [](const LoadMetric& each) { return fold(each.name); });
  return found != metrics.end() ? &*found : nullptr;
}

std::vector<RuleStep> read_rule_steps(const Context& context, const Node& list) {
  std::vector<RuleStep> steps;
  for (const Node& node : list.children) {
    const RuleStep step{node.maybe<double>("metric_interval_lower_bound").value_or(-kNoLimit),
                        node.maybe<double>("metric_interval_upper_bound").value_or(kNoLimit),
                        node.value<int>("scaling_adjustment")};
    if (node.is_flawed) return steps;
    steps.push_back(step);
    if (step.lower >= step.upper || (step.lower == -kNoLimit && step.upper == kNoLimit)) {
      context.error(node, "a step needs a bound, and its lower bound must be below its upper",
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
    context.conflict(list, list,
                     seam->upper < seam[1].lower ? "the steps have a gap" : "the steps overlap",
                     "start each step where the one before it ends");
  } else if ((lowest < 0 && lowest != -kNoLimit) || (highest > 0 && highest != kNoLimit)) {
    context.conflict(
        list, list, "no step covers the largest breaches",
        "leave the outermost bound out; bounds are offsets from the alarm's threshold");
  }
  return steps;
}

void read_hook_responses(const Context& context, const Node& node, Hook& hook) {
  hook.completes_after = read_random_time(context, node, "completes_after");
  if (hook.completes_after) hook.completes_with = node.value<HookResult>("completes_with");
  for (const Node& beat : node.items("heartbeats")) {
    hook.heartbeats.push_back(
        {beat.value<Duration>("after"), beat.value<Duration>("heartbeat_timeout")});
  }
  std::ranges::sort(hook.heartbeats, {}, &Hook::Heartbeat::after);
}

std::optional<CustomPolicy> read_custom_policy(const Context& context, const Node& node) {
  const Node* name = node.get("name");
  if (name == nullptr) return std::nullopt;
  const auto found = context.policies.find(name->text);
  if (found == context.policies.end()) {
    Names names;
    for (const auto& [known, factory] : context.policies) names.push_back(known);
    context.error(*name, fmt::format("this program has no policy `{}`", name->text),
                  names.empty()
                      ? "run the program that you built with it; see docs/custom-policies.md"
                      : suggest(name->text, names));
    return std::nullopt;
  }
  CustomPolicy policy{
      .name = name->text, .make = found->second, .period = node.value<Duration>("period")};
  for (const Node& parameter : node.items("parameters"))
    policy.parameters[parameter.key] = parameter.number;
  try {
    if (!policy.make || policy.make(policy.parameters) == nullptr)
      context.error(*name, fmt::format("the factory of `{}` makes no policy", policy.name),
                    "have it return an object, or throw std::invalid_argument");
  } catch (const std::invalid_argument& problem) {
    context.error(node, fmt::format("the policy turned its parameters down: {}", problem.what()),
                  "correct `parameters`");
  }
  return policy;
}

}  // namespace fleetsim::input
