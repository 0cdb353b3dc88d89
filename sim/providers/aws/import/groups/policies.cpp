// A group's scaling policies.

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "sim/base/text/shell_word.h"
#include "sim/import/translation/groups.h"
#include "sim/providers/aws/import/files/resource_types.h"
#include "sim/providers/aws/import/groups/groups.h"
#include "sim/providers/aws/scenario/fields/fields.h"

namespace fleetsim::aws {

using import::erase_values;
using import::Resource;
using import::text_at;
using import::value_at;
using input::Node;

namespace {

constexpr std::string_view kCustomMetricBlock =
    "target_tracking_configuration.customized_metric_specification";

/// A stored policy has a value in the arguments of every type, and only those of its own count.
struct PolicyForm {
  std::string_view type;
  std::string_view arguments;
  /// Paths in the scenario. Where `|` parts several, any one will do.
  std::string_view needed;
  bool is_run_by_alarms;
};

constexpr std::array kPolicyForms{
    PolicyForm{"SimpleScaling",
               "adjustment_type scaling_adjustment min_adjustment_magnitude cooldown",
               "adjustment_type scaling_adjustment", true},
    PolicyForm{"StepScaling",
               "adjustment_type min_adjustment_magnitude step_adjustment step_adjustments "
               "metric_aggregation_type estimated_instance_warmup",
               "adjustment_type step_adjustment", true},
    PolicyForm{
        "TargetTrackingScaling", "target_tracking_configuration estimated_instance_warmup",
        "target_tracking_configuration.target_value "
        "target_tracking_configuration.predefined_metric_specification.predefined_metric_type|"
        "target_tracking_configuration.customized_metric_specification.metric_name",
        false},
    PolicyForm{"PredictiveScaling", "predictive_scaling_configuration",
               "predictive_scaling_configuration.metric_specification.target_value "
               "predictive_scaling_configuration.metric_specification.predefined_metric_pair_"
               "specification|"
               "predictive_scaling_configuration.metric_specification.predefined_scaling_metric_"
               "specification",
               false},
};

input::Names arguments_of_other_types(const PolicyForm& own) {
  input::Names others;
  for (const PolicyForm& form : kPolicyForms) {
    for (const std::string_view argument : input::split(form.arguments, ' ')) {
      if (!import::is_among(argument, input::split(own.arguments, ' '))) others.push_back(argument);
    }
  }
  return others;
}

/// Writes a lone metric query as a plain metric. Returns false for metric math.
bool flatten_metric_queries(Node& policy) {
  Node* queries = import::find_argument(policy, fmt::format("{}.metrics", kCustomMetricBlock));
  if (queries == nullptr || import::is_unset(*queries)) return true;
  std::optional<Node> metric = lone_metric(queries->children);
  if (!metric) return false;
  erase_values(*metric, {"stat"});
  Node& whole = present(import::find_argument(policy, kCustomMetricBlock));
  whole.kind = Node::Kind::kObject;
  whole.children = std::move(metric->children);
  return true;
}

void tidy_policy(const Resource& policy, Node& node) {
  // The provider stores 0 for a time that is not set.
  for (const char* time : {"cooldown", "estimated_instance_warmup"}) {
    if (policy.origin == Resource::Origin::kExisting && !policy.is_written(time) &&
        import::number_at(node, time) == 0)
      erase_values(node, {time});
  }
  if (import::number_at(node, "min_adjustment_magnitude") == 0)
    erase_values(node, {"min_adjustment_magnitude"});
  if (text_at(node, "metric_aggregation_type") == "Average")
    erase_values(node, {"metric_aggregation_type"});
  if (Node* steps = node.find("step_adjustment")) {
    // The steps are a set, so a file has them in any order.
    std::ranges::stable_sort(steps->children, {}, [](const Node& step) {
      return import::number_at(step, "metric_interval_lower_bound")
          .value_or(-std::numeric_limits<double>::infinity());
    });
  }
  drop_empty_blocks(node);
}

std::optional<Node> translate_policy(import::Draft& draft, const Resource& policy,
                                     const PolicyForm& form, WatchedMetrics& metrics,
                                     const std::string& path) {
  const auto leave_out = [&](const std::string& why) {
    draft.skip(policy, why, fmt::format("describe it under `{}` in a --with file", path));
    return std::nullopt;
  };
  Resource own = import::part_of(policy, policy.values);
  erase_values(own.values, arguments_of_other_types(form));
  if (!flatten_metric_queries(own.values)) return leave_out("metric math is not simulated");
  if (std::ranges::any_of(entries_in(own.values, "step_adjustment"), import::withholds))
    return leave_out("its steps are sensitive or not known yet");

  Node node = draft.arguments(own, import::record_under(group_record(), "policies"), path);
  tidy_policy(policy, node);
  for (const std::string_view needed : input::split(form.needed, ' ')) {
    const input::Names choices = input::split(needed, '|');
    if (std::ranges::all_of(
            choices, [&](std::string_view each) { return import::is_unset(value_at(node, each)); }))
      return leave_out(fmt::format("it has no `{}` that can be simulated",
                                   input::split(choices[0], '.').back()));
  }
  if (Node* metric = import::find_argument(node, kCustomMetricBlock)) {
    metrics.add(policy, import::block_at(own.values, kCustomMetricBlock), *metric,
                fmt::format("{}.{}", path, kCustomMetricBlock));
  }
  if (import::is_zero(value_at(node, "enabled"))) {
    draft.warn(WarningCode::kNoEffect, policy, input::path_to(path, "enabled"),
               "the policy is disabled, so it never acts",
               "enable it, or try it with --set " +
                   shell_quoted(input::path_to(path, "enabled") + "=true"));
  }
  return node;
}

}  // namespace

PolicyNames translate_policies(import::Translation& translation, import::GroupDraft& group,
                               WatchedMetrics& metrics) {
  const std::vector<const Resource*> policies = group.members_of(import::kRuleKind);
  const std::vector<std::string> names = import::own_names_for(policies, {"name"});
  PolicyNames run_by_alarms;
  for (std::size_t index = 0; index < policies.size(); ++index) {
    const Resource& policy = *policies[index];
    const std::string path = input::path_to(group.path_of("policies"), names[index]);
    const Node& type = value_at(policy.values, "policy_type");
    const auto* form = import::is_unset(type)
                           ? kPolicyForms.begin()
                           : std::ranges::find(kPolicyForms, type.text, &PolicyForm::type);
    if (form == kPolicyForms.end()) {
      translation.draft.skip(policy, "its `policy_type` is not known",
                             fmt::format("describe it under `{}` in a --with file", path));
      continue;
    }
    std::optional<Node> node = translate_policy(translation.draft, policy, *form, metrics, path);
    if (!node) continue;
    translation.report_guessed_link(policy, kGroupLink, path, "null");
    import::section(group.node, "policies").put(names[index], std::move(*node));
    if (form->is_run_by_alarms) run_by_alarms.emplace_back(&policy, names[index]);
  }
  return run_by_alarms;
}

}  // namespace fleetsim::aws
