// The instances that a group has now.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation.h"
#include "sim/input/json_text.h"

namespace fleetsim {
namespace {

std::optional<Duration> joined_at(const Resource& instance) {
  const std::optional<Duration> exact = time_at(instance.values, "created_time");
  return exact ? exact : time_at(instance.values, "creation_time");
}

/// A hook's wait is a part of the state before the colon, as in `Removing:Wait`.
bool is_in_state(const Resource& instance, std::string_view state) {
  return same_name(split(text_at(instance.values, "lifecycle_state"), ':')[0], state);
}

std::string_view state_of(Draft& draft, const Resource& instance) {
  for (const std::string_view state : words("Pending", "Protected", "Standby", "Stopped")) {
    if (is_in_state(instance, state)) return state;
  }
  if (!is_in_state(instance, "InService") && !is_in_state(instance, "")) {
    draft.warn(Concern::kImportGuess, instance, "",
               fmt::format("its state {} is not known, and is taken to be InService",
                           text_at(instance.values, "lifecycle_state")),
               "export the instances again once it has settled");
  }
  return is_word_at(instance.values, "health_status", "Unhealthy") ? "Unhealthy" : "InService";
}

/// The response names no type, but a weight may tell it.
std::string type_by_weight(const Node* configuration, const Resource& instance) {
  if (configuration == nullptr) return {};
  for (const Node& choice : configuration->items("instance_type_override")) {
    if (number_at(choice, "weighted_capacity") == number_at(instance.values, "weighted_capacity"))
      return text_at(choice, "instance_type");
  }
  return {};
}

Node describe_instance(Draft& draft, const GroupDraft& group, const Resource& instance,
                       Duration newest) {
  const Node& values = instance.values;
  Node entry = object_of({{"zone", Node::of(text_at(values, "zone_id"))}});
  const auto put_text = [&](const char* name, std::string_view text, std::string_view standard) {
    if (!text.empty() && text != standard) entry.put(name, Node::of(text));
  };
  const auto source = group.configuration_names.find(text_at(values, "scaling_configuration_id"));
  if (source != group.configuration_names.end()) {
    if (group.configuration_names.size() > 1) put_text("configuration", source->second, "");
    put_text("instance_type",
             type_by_weight(value_at(group.node, "configurations").find(source->second), instance),
             "");
  }
  const std::string strategy = text_at(values, "spot_strategy");
  if (!strategy.empty())
    put_text("market", same_name(strategy, "NoSpot") ? "on_demand" : "spot", "");
  // The export has no time of its own. Whole hours keep the list short.
  if (const auto joined = joined_at(instance))
    put_text("age", duration_literal(round_down(newest - *joined, kHour) + kHour), "");
  put_text("state", state_of(draft, instance), "InService");
  if (is_word_at(values, "creation_type", "Attached")) entry.put("attached", Node::flag(true));
  return entry;
}

}  // namespace

void translate_fleet(Translation& translation, GroupDraft& group) {
  Draft& draft = translation.draft;
  const std::vector<const Resource*> instances = group.members_of(ResourceKind::kInstance);
  const std::string path = group.path_of("instances");
  if (instances.empty()) {
    if (!entries_at(group.resource->values, "protected_instances").empty())
      draft.pass_over("protected_instances");
    const std::optional<double> size = number_at(group.resource->values, "total_capacity");
    if (group.node.find("desired_capacity") == nullptr &&
        size > number_at(group.node, "min_size")) {
      draft.warn(
          Concern::kImportGuess, *group.resource, path,
          "it starts at `min_size`, although its capacity is now " + to_json(Node::of(*size)),
          "give its DescribeScalingInstances response too");
    }
    return;
  }
  if (group.node.find("configurations") == nullptr &&
      group.node.find("launch_template_id") == nullptr) {
    draft.skip(*instances[0], "its group has no configuration in these files",
               "give the DescribeScalingConfigurations response too");
    return;
  }
  Duration newest{};
  for (const Resource* instance : instances)
    newest = std::max(newest, joined_at(*instance).value_or(newest));
  Node fleet = Node::list();
  std::map<std::string, std::size_t> positions;
  for (const Resource* instance : instances) {
    if (is_in_state(*instance, "Removing")) continue;
    if (text_at(instance->values, "zone_id").empty()) {
      draft.skip(*instance, "it has no `ZoneId`", "export the instances again");
      continue;
    }
    add_zone(translation, text_at(instance->values, "zone_id"));
    Node entry = describe_instance(draft, group, *instance, newest);
    const auto [position, is_new] = positions.emplace(to_json(entry), fleet.children.size());
    if (is_new) fleet.children.push_back(std::move(entry));
    Node& kept = fleet.children[position->second];
    kept.put("count", Node::of(number_at(kept, "count").value_or(0) + 1));
  }
  group.node.put("instances", std::move(fleet));
  draft.remark(path,
               "The API gives no instance types, so each has its configuration's first, or the "
               "first of its weight. The newest is taken to be an hour old.");
}

}  // namespace fleetsim
