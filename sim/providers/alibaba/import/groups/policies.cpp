// A group's rules, alarms, scheduled tasks and hooks.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/calendar.h"
#include "sim/import/translation/groups.h"
#include "sim/providers/alibaba/import/groups/groups.h"
#include "sim/providers/alibaba/scenario/fields.h"

namespace fleetsim::alibaba {

using import::erase_values;
using import::GroupDraft;
using import::Resource;
using import::text_at;
using import::Translation;
using import::value_at;
using input::Names;
using input::Node;
using input::path_to;

namespace {

/// The fields that count for a type of rule. A stored rule has a value in all the others too.
Names fields_of_rule_type(std::string_view type) {
  if (type == "StepScalingRule") {
    return {"scaling_rule_type", "adjustment_type", "min_adjustment_magnitude", "step_adjustment",
            "estimated_instance_warmup"};
  }
  if (type == "TargetTrackingScalingRule") {
    return {"scaling_rule_type",
            "metric_name",
            "metric_type",
            "target_value",
            "disable_scale_in",
            "scale_out_evaluation_count",
            "scale_in_evaluation_count",
            "estimated_instance_warmup",
            "alarm_options_period"};
  }
  if (type == "PredictiveScalingRule") {
    return {"scaling_rule_type",
            "metric_name",
            "target_value",
            "predictive_scaling_mode",
            "initial_max_size",
            "predictive_value_behavior",
            "predictive_value_buffer",
            "predictive_task_buffer_time"};
  }
  return {"adjustment_type", "adjustment_value", "min_adjustment_magnitude", "cooldown"};
}

class PolicyTranslator {
 public:
  PolicyTranslator(Translation& translation, GroupDraft& group)
      : translation_(translation), draft_(translation.draft), group_(group) {}

  void translate() {
    translate_all(import::kRuleKind, "rules", &PolicyTranslator::finish_rule);
    translate_all(import::kAlarmKind, "alarms", &PolicyTranslator::finish_alarm);
    translate_all(import::kScheduleKind, "scheduled_tasks", &PolicyTranslator::finish_task);
    translate_all(import::kHookKind, "lifecycle_hooks", &PolicyTranslator::finish_hook);
    const auto watches = [](const Node& rule) { return rule.find("metric_name") != nullptr; };
    if (group_.node.find("alarms") != nullptr ||
        std::ranges::any_of(group_.node.items("rules"), watches)) {
      group_.node.put("idle_without_data", Node::flag(true));
    }
  }

 private:
  struct Item {
    const Resource& resource;
    Node node;
    std::string name;
    std::string path;
  };

  /// `finish` completes each item, and returns whether to keep it.
  void translate_all(import::ResourceKind kind, const char* field,
                     bool (PolicyTranslator::*finish)(Item&)) {
    std::vector<const Resource*> resources = group_.members_of(kind);
    // A tracking rule's own alarms are listed too, and would make it act twice.
    std::erase_if(resources, [kind](const Resource* each) {
      return kind == import::kAlarmKind && each->is_from_api() &&
             each->name.starts_with("TargetTracking-");
    });
    const std::vector<std::string> names = import::names_for(resources);
    for (std::size_t index = 0; index < resources.size(); ++index) {
      const Resource& resource = *resources[index];
      Item item{resource, {}, names[index], path_to(group_.path_of(field), names[index])};
      item.node = draft_.arguments(resource, import::record_under(group_record(), field), item.path,
                                   {"alarm_actions", "scheduled_action", "metric_type", "PromQL",
                                    "hybrid_metrics", "hybrid_monitor_namespace"});
      if (!(this->*finish)(item)) continue;
      translation_.report_guessed_link(resource, "scaling_group_id", item.path, "null");
      import::section(group_.node, field).put(item.name, std::move(item.node));
    }
  }

  /// Returns false, with a warning, if one of these is sensitive or not known yet.
  bool knows(const Item& item, const Names& needed) {
    const auto lost = std::ranges::find_if(needed, [&](std::string_view name) {
      return import::withholds(value_at(item.resource.values, name));
    });
    if (lost == needed.end()) return true;
    draft_.skip(item.resource, fmt::format("its `{}` is sensitive or not known yet", *lost),
                fmt::format("describe it under `{}` in a --with file", item.path));
    return false;
  }

  /// Returns false, with a warning, if a policy that the service holds lacks what the model needs.
  /// In a policy that is yet to be made the lack is a mistake, which the scenario's reader reports.
  bool has(const Item& item, std::string_view name) {
    if (item.resource.is_new() || item.node.find(name) != nullptr) return true;
    draft_.skip(item.resource, fmt::format("it has no `{}`", name),
                fmt::format("describe it under `{}` in a --with file", item.path));
    return false;
  }

  /// A hybrid metric is a query or a formula, and has no name. It gets one, under which the user
  /// can supply its series.
  void name_metric(Item& item) {
    const std::string type = text_at(item.resource.values, "metric_type");
    if (type.empty() || import::same_name(type, "system")) return;
    const bool is_hybrid = import::same_name(type, "hybrid");
    item.node.put("metric_type", Node::of(is_hybrid ? "custom" : input::fold(type)));
    if (!is_hybrid || item.node.find("metric_name") != nullptr ||
        item.node.find("expressions") != nullptr) {
      return;
    }
    item.node.put("metric_name", Node::of("hybrid-" + item.name));
    draft_.remark(path_to(item.path, "metric_name"), "Stands for its hybrid metric");
  }

  /// The API lists the alarms that run a rule, which shows whether their own list is whole.
  void warn_of_missing_alarms(const Item& item) {
    if (!item.resource.is_from_api() || item.node.find("adjustment_type") == nullptr) return;
    for (const Node& alarm : import::entries_at(item.resource.values, "Alarms")) {
      const Node& id = value_at(alarm, "AlarmTaskId");
      if (!id.is_text() || translation_.find(import::kAlarmKind, id) != nullptr) continue;
      draft_.warn(WarningCode::kTruncatedPage, item.resource, item.path,
                  fmt::format("the alarm {} runs it, and is not in these files", id.text),
                  "give the whole of `aliyun ess DescribeAlarms --pager NextToken=` too");
    }
  }

  bool finish_rule(Item& item) {
    const Names fields = fields_of_rule_type(text_at(item.node, "scaling_rule_type"));
    std::erase_if(item.node.children,
                  [&](const Node& child) { return !import::is_among(child.key, fields); });
    if (text_at(item.node, "adjustment_type") != "PercentChangeInCapacity" ||
        import::is_zero(value_at(item.node, "min_adjustment_magnitude"))) {
      erase_values(item.node, {"min_adjustment_magnitude"});
    }
    if (import::is_among("metric_type", fields)) name_metric(item);
    if (!knows(item, {"scaling_rule_type", "adjustment_type", "adjustment_value", "step_adjustment",
                      "step_adjustments", "metric_name", "target_value"})) {
      return false;
    }
    const std::string type = text_at(item.resource.values, "scaling_rule_type");
    if (!type.empty() && item.node.find("scaling_rule_type") == nullptr &&
        !import::same_name(type, "SimpleScalingRule")) {
      return false;  // Copying the type has warned that it is not simulated.
    }
    for (const char* needed : {"adjustment_type", "adjustment_value", "step_adjustment",
                               "metric_name", "target_value"}) {
      if (import::is_among(needed, fields) && !has(item, needed)) return false;
    }
    warn_of_missing_alarms(item);
    rule_names_[&item.resource] = item.name;
    return true;
  }

  /// The group's own rules among those that a link names.
  Node rules_in(const Item& item, const char* argument) {
    Node names = Node::list();
    const std::span<const Node> links = import::entries_at(item.resource.values, argument);
    for (const Node& link : links) {
      const auto rule = rule_names_.find(translation_.find(import::kRuleKind, link));
      if (rule != rule_names_.end()) names.children.push_back(Node::of(rule->second));
    }
    const char* help = "give the files that hold its group's rules too";
    if (names.children.empty()) {
      draft_.skip(item.resource, "it runs no rule of its group that is in these files", help);
      return names;
    }
    if (names.children.size() < links.size()) {
      draft_.warn(WarningCode::kImportSkipped, item.resource, item.path,
                  "some of its rules are not its group's, or not in these files", help);
    }
    translation_.report_guessed_link(item.resource, argument, path_to(item.path, argument),
                                     names.children[0].text);
    return names;
  }

  /// The service reports a lone condition twice: in the alarm's own fields and as an expression.
  static void settle_conditions(Item& item) {
    const Names own{"metric_name", "period", "statistics", "comparison_operator", "threshold"};
    if (item.resource.is_written("threshold") && item.resource.is_omitted("expressions") &&
        item.node.find("threshold") != nullptr && item.node.items("expressions").size() == 1) {
      erase_values(item.node, {"expressions"});
    }
    if (item.node.find("expressions") != nullptr) erase_values(item.node, own);
    if (item.node.items("expressions").size() > 1) return;
    for (Node& condition : import::take_at(item.node, "expressions").children)
      std::ranges::move(condition.children, std::back_inserter(item.node.children));
    erase_values(item.node, {"expressions_logic_operator"});
    std::erase_if(item.node.children, [](const Node& field) { return field.key.empty(); });
  }

  bool finish_alarm(Item& item) {
    if (!knows(item, {"metric_name", "comparison_operator", "threshold", "expressions"}))
      return false;
    settle_conditions(item);
    name_metric(item);
    if (item.node.find("expressions") == nullptr &&
        !(has(item, "metric_name") && has(item, "threshold"))) {
      return false;
    }
    return !item.node.put("alarm_actions", rules_in(item, "alarm_actions")).children.empty();
  }

  /// The provider stores null for a size that is not set, but its older releases stored 0.
  void settle_stored_sizes(Item& item) {
    const Resource& task = item.resource;
    const Names sizes{"min_value", "max_value", "desired_capacity"};
    const auto size = [&](std::string_view name) { return import::number_at(item.node, name); };
    const auto drop_zero = [&](std::string_view name) {
      const bool is_lowered = import::number_at(task.former_values(), name) > 0;
      if (size(name) == 0 && !task.is_written(name) && !is_lowered) erase_values(item.node, {name});
    };
    const bool has_null =
        !std::ranges::all_of(sizes, [&](std::string_view name) { return size(name).has_value(); });
    // The service refuses a maximum of 0 beside a larger size, so such a 0 was never sent.
    if (size("max_value") == 0 && (size("min_value") > 0 || size("desired_capacity") > 0)) {
      if (!has_null) drop_zero("min_value");
      drop_zero("max_value");
    }
    if (size("min_value") > 0) drop_zero("desired_capacity");
    if (has_null) return;
    for (const std::string_view name : sizes) {
      if (task.is_omitted(name)) drop_zero(name);
    }
    if (size("desired_capacity") == 0 && size("max_value") > 0 && task.written.empty() &&
        task.edited.empty()) {
      draft_.guess(task, path_to(item.path, "desired_capacity"),
                   "its stored `desired_capacity` of 0 is taken as meant, although older providers "
                   "store 0 for none",
                   "null");
    }
  }

  bool finish_task(Item& item) {
    if (!knows(item, {"launch_time", "recurrence_type", "recurrence_value", "min_value",
                      "max_value", "desired_capacity"})) {
      return false;
    }
    if (item.node.find("recurrence_type") == nullptr)
      erase_values(item.node, {"recurrence_value", "recurrence_end_time"});
    if (import::is_unset(value_at(item.resource.values, "scheduled_action"))) {
      if (item.resource.origin == Resource::Origin::kExisting) settle_stored_sizes(item);
      return true;
    }
    erase_values(item.node, {"min_value", "max_value", "desired_capacity"});
    const Node rules = rules_in(item, "scheduled_action");
    if (!rules.children.empty()) item.node.put("scheduled_action", rules.children[0]);
    return !rules.children.empty();
  }

  bool finish_hook(Item& item) {
    const Resource* live = translation_.live(item.resource);
    if (live != nullptr && import::is_word_at(live->values, "LifecycleHookStatus", "InActive")) {
      draft_.skip(item.resource, "it is disabled", "enable it, if it should hold instances up");
      return false;
    }
    return knows(item, {"lifecycle_transition"});
  }

  Translation& translation_;
  import::Draft& draft_;
  GroupDraft& group_;
  std::map<const Resource*, std::string> rule_names_;
};

}  // namespace

void translate_policies(Translation& translation, GroupDraft& group) {
  PolicyTranslator(translation, group).translate();
}

void translate_calendar(Translation& translation) {
  std::vector<import::ScheduleSpan> spans;
  for (const GroupDraft& group : translation.groups) {
    for (const Node& task : group.node.items("scheduled_tasks")) {
      const std::optional<Timestamp> first = import::time_at(task, "launch_time");
      if (!first || task.find("task_enabled") != nullptr) continue;
      const Timestamp end = task.find("recurrence_type") != nullptr ? kNever : *first;
      spans.push_back({*first, import::time_at(task, "recurrence_end_time").value_or(end)});
    }
  }
  import::start_calendar(translation.draft, spans);
}

}  // namespace fleetsim::alibaba
