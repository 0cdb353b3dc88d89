#include "sim/input/scenario/policies.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/expressions/expression_parser.h"
#include "sim/input/scenario/readers.h"

namespace fleetsim::input {
namespace {

struct OwnMetric {
  std::string_view name;
  /// It needs the same kind of work as this one.
  Metric like;
  Signal::Kind kind = Signal::Kind::kMetric;
};

constexpr std::array kOwnMetrics = [] {
  const auto own = [](Metric metric) { return OwnMetric{info_of(metric).name, metric}; };
  return std::array{
      own(Metric::kErrorRate),
      own(Metric::kLatency),
      own(Metric::kBacklog),
      own(Metric::kJobsWaiting),
      own(Metric::kJobsRunning),
      own(Metric::kOldestJobAge),
      OwnMetric{"jobs_waiting_per_instance", Metric::kJobsWaiting,
                Signal::Kind::kJobsWaitingPerInstance},
      OwnMetric{"jobs_per_instance", Metric::kJobsWaiting, Signal::Kind::kJobsPerInstance}};
}();

/// The name may have labels after it. Its letter case must match, since a monitoring service's
/// `Latency` is the user's own series.
const OwnMetric* find_own_metric(std::string_view name) {
  const auto* found =
      std::ranges::find(kOwnMetrics, trim(name.substr(0, name.find('{'))), &OwnMetric::name);
  const bool has_labels = name.find('{') != std::string_view::npos;
  return found == kOwnMetrics.end() || (has_labels && found->kind != Signal::Kind::kMetric)
             ? nullptr
             : found;
}

/// Gives the signal its labels, if the policy's `name` is its own.
void narrow_signal(Signal& signal, const Node& name, const Selector& selector) {
  if (signal.kind == Signal::Kind::kMetric && signal.name == name.text) signal.selector = selector;
}

}  // namespace

GroupMetrics::GroupMetrics(Context& context, const Node& node, GroupSpec& group)
    : context_(context), node_(node) {
  read_work(context, node, group);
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
  const bool is_given = work_gives(context_.format(), node_, name.text);
  if (const OwnMetric* own = find_own_metric(name.text)) {
    if (!is_given) {
      context_.conflict(node_, name, fmt::format("nothing gives the metric `{}`", name.text),
                        fmt::format("{}, or add it as a series under the group's `metrics`",
                                    what_gives(own->like)));
    } else if (own->kind == Signal::Kind::kMetric) {
      context_.watched_selectors.emplace_back(node_.key, &name);
    }
    return {.name = name.text, .kind = own->kind, .needs_instances = false};
  }
  const LoadMetric* from_load = find_load_metric(context_.format(), name.text);
  if (is_given) return {name.text, present(from_load).kind};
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
  for (const OwnMetric& own : kOwnMetrics) {
    if (work_gives(context_.format(), node_, own.name)) names.push_back(own.name);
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

bool work_gives(const ScenarioFormat& format, const Node& group, std::string_view name) {
  const Node* load = group.find("load");
  const bool has_jobs = group.find("jobs") != nullptr;
  if (const OwnMetric* own = find_own_metric(name)) {
    if (is_about_jobs(own->like)) return has_jobs;
    return load != nullptr &&
           (!is_about_queues(own->like) || load->find("service_time") != nullptr);
  }
  const LoadMetric* metric = find_load_metric(format, name);
  return metric != nullptr && (load != nullptr || (has_jobs && metric->kind == Signal::Kind::kCpu));
}

void read_watched_selectors(Context& context, const SelectorNames& names) {
  for (const auto& [group_name, name] : context.watched_selectors) {
    const GroupId id = present(context.find_group(group_name));
    try {
      const Expression expression = parse_expression(*name, names, Wanted::kAnything);
      const Selector& written = expression.terms[expression.root()].selector;
      if (expression.terms.size() > 1 || !written.admits(Label::kGroup, id)) {
        fail_at(name->span, "an alarm or a rule can watch only one metric of its own group",
                "for anything else, use a timeline entry with `when`");
      }
      const Selector selector = written.with(Label::kGroup, id);
      names.require_match(selector, {name->text, name->span});
      GroupSpec& group = context.scenario.groups[id];
      for (Rule& rule : group.rules) narrow_signal(rule.signal, *name, selector);
      for (Alarm& alarm : group.alarms) {
        for (AlarmCondition& condition : alarm.conditions)
          narrow_signal(condition.signal, *name, selector);
      }
    } catch (const InputError& failure) {
      context.diagnostics.add(failure);
    }
  }
}

void add_hook_to_drain(const Context& context, const Node& node, GroupSpec& group,
                       Duration longest) {
  if (!group.jobs || group.jobs->on_scale_in != JobsSpec::OnScaleIn::kDrain ||
      !group.scale_in_hooks.empty()) {
    return;
  }
  group.scale_in_hooks.push_back({.name = "drain", .timeout = longest});
  context.warn(WarningCode::kDrainWithoutHook,
               present(present(node.get("jobs")).get("on_scale_in")),
               fmt::format("`drain` needs a scale-in hook, and {} has none; one is assumed that "
                           "waits for up to {}",
                           group.name, format_duration(longest)),
               "add your hook to `lifecycle_hooks`; without one, the real group kills its jobs");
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
