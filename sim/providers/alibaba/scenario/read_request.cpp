// The own fields of the timeline actions that are requests to the service.

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/policies.h"
#include "sim/providers/alibaba/scenario/readers.h"

namespace fleetsim::alibaba {

using input::Context;
using input::Node;

namespace {

using Target = RefreshRequest::Target;

constexpr std::string_view kContainers = "desired_configuration_containers";

/// By group, its active configuration's containers, with the images that the refreshes read so far
/// have given them.
using CurrentContainers = std::map<GroupId, std::vector<Node>>;

GroupChange read_change(Context& context, const Node& node, const GroupSpec& group) {
  for (const char* bound : {"min_size", "max_size"}) {
    const Node* given = group.node_pool ? node.get(bound) : nullptr;
    if (given != nullptr)
      context.error(*given, "a node pool's bounds belong to its `scaling_config`",
                    "use `update_node_pool`");
  }
  GroupChange change{read_settings(context, node, group)};
  for (const Node& edit : node.items("configurations")) {
    Node name = Node::of(edit.key);
    name.span = edit.key_span;
    if (const Configuration* edited = input::find_configuration(context, group, name)) {
      change.configurations.emplace_back(edited->id,
                                         read_configuration(context, edit, group.containers));
    }
  }
  return change;
}

RuleRequest read_rule_request(const Context& context, const Node& node, const GroupSpec& group) {
  const Node* name = node.get("rule");
  const std::optional<RuleId> rule =
      name != nullptr ? read_rule_name(context, *name, group, true) : std::nullopt;
  return rule ? input::read_rule_request(context, node, group, *rule) : RuleRequest{};
}

std::vector<int> read_checkpoints(const Context& context, const Node& node) {
  std::vector<int> percentages;
  const Node* list = node.get("checkpoints");
  if (list == nullptr || list->is_flawed || std::ranges::any_of(list->children, &Node::is_flawed))
    return percentages;
  for (const Node& checkpoint : list->children) {
    const int percentage =
        checkpoint.is_object() ? checkpoint.value<int>("percentage") : checkpoint.as<int>();
    if (!percentages.empty() && percentage <= percentages.back()) {
      context.error(checkpoint, "checkpoints must ascend", "put them in order, each once");
      return {};
    }
    percentages.push_back(percentage);
  }
  if (!percentages.empty() && percentages.back() != 100) {
    context.error(list->children.back(), "the last checkpoint must be 100",
                  "add 100; for a partial refresh, add a `cancel_refresh` during the last pause");
  }
  return percentages;
}

void check_container_names(const Context& context, const Node& changes, const Node& group) {
  input::Names names;
  for (const Node& configuration : group.items("configurations")) {
    for (const Node& container : configuration.items("containers")) {
      if (const Node* name = container.get("name")) names.push_back(name->text);
    }
  }
  for (const Node& change : changes.children) {
    if (const Node* name = context.require(change, "name"))
      context.look_up<std::size_t>(*name, names, "container");
  }
}

void change_images(std::vector<Node>& containers, std::span<const Node> changes) {
  for (const Node& change : changes) {
    const Node* image = change.get("image");
    for (Node& container : containers) {
      if (image != nullptr &&
          container.value<std::string>("name") == change.value<std::string>("name"))
        container.put("image", *image);
    }
  }
}

/// One image stands for all of an instance's containers. This is the one that does after
/// `changes`, or none if they leave it alone, as a change to a sidecar may.
std::optional<ImageId> image_after(Context& context, const Node& changes, GroupId group_id) {
  const GroupSpec& group = context.scenario.groups[group_id];
  const std::optional<ImageId> changed = read_container_image(context, changes.children);
  const auto active = std::ranges::find(group.configurations, group.settings.active_configuration,
                                        &Configuration::id);
  if (active == group.configurations.end()) return changed;
  const std::span<const Node> configured =
      input::group_node(context.root, group_id)
          .items("configurations")[index_of(active - group.configurations.begin())]
          .items("containers");
  if (configured.size() < 2) return changed;

  if (!context.own.has_value()) context.own = CurrentContainers();
  std::vector<Node>& containers = std::any_cast<CurrentContainers&>(context.own)[group_id];
  if (containers.empty()) containers.assign(configured.begin(), configured.end());
  const std::optional<ImageId> before = read_container_image(context, containers);
  change_images(containers, changes.children);
  const std::optional<ImageId> after = read_container_image(context, containers);
  return after != before || after == changed ? after : std::nullopt;
}

void read_target(Context& context, const Node& node, GroupId group_id, RefreshRequest& request) {
  constexpr std::string_view kImage = "desired_configuration_image_id";
  constexpr std::string_view kTemplate = "desired_configuration_launch_template_id";
  const GroupSpec& group = context.scenario.groups[group_id];
  const Node* version = node.get("desired_configuration_launch_template_version");
  const Node* overrides = node.get("desired_configuration_launch_template_overrides");
  if (version != nullptr || overrides != nullptr) context.require(node, kTemplate);
  const Node* target =
      context.one_of(node, {"configuration", kImage, kTemplate, kContainers}, false);
  if (target == nullptr) return;
  if (target->key != "configuration" && (target->key == kContainers) != group.containers) {
    context.error(
        *target,
        fmt::format("`{}` is not for {} groups", target->key, group.containers ? "ECI" : "ECS"),
        fmt::format("use `{}`", group.containers ? kContainers : kImage));
  } else if (target->key == kImage) {
    request.target = Target::kImage;
    request.image = context.image(target->text);
  } else if (target->key == kContainers) {
    check_container_names(context, *target, input::group_node(context.root, group_id));
    request.target = Target::kContainers;
    request.image = image_after(context, *target, group_id);
  } else if (target->key == "configuration") {
    const Configuration* named = input::find_configuration(context, group, *target);
    if (named == nullptr) return;
    request.target = Target::kConfiguration;
    request.configuration = named->id;
  } else if (const std::optional<TemplateId> id = input::read_template_id(context, *target)) {
    request.target = Target::kTemplate;
    request.launch_template = *id;
    if (version != nullptr)
      request.version = input::read_template_version(context, *version, id, kVersionWords);
    if (overrides != nullptr) request.overrides = read_type_choices(context, *overrides);
  }
}

RefreshRequest read_refresh(Context& context, const Node& node, GroupId group) {
  RefreshRequest request{.min_healthy_percent = node.value<int>("min_healthy_percentage"),
                         .max_healthy_percent = node.value<int>("max_healthy_percentage"),
                         .skip_matching = node.value<bool>("skip_matching"),
                         .checkpoints = read_checkpoints(context, node)};
  if (!request.checkpoints.empty())
    request.pause = node.value<int>("checkpoint_pause_time") * kMinute;
  read_target(context, node, group, request);
  return request;
}

}  // namespace

void read_request(Context& context, const Node& node, TimelineEntry& entry) {
  GroupSpec& group = context.scenario.groups[present(entry.group)];
  if (const auto decreases = node.maybe<bool>("decrease_desired_capacity"))
    entry.decrease_desired = *decreases;
  entry.run_hooks = node.value<bool>("lifecycle_hook");
  if (const std::optional<Process> process = node.maybe<Process>("process"))
    entry.detail = *process;
  if (entry.verb == Verb::kSet) entry.detail = read_change(context, node, group);
  if (entry.verb == Verb::kExecuteRule) entry.detail = read_rule_request(context, node, group);
  if (entry.verb == Verb::kStartRefresh)
    entry.detail = read_refresh(context, node, present(entry.group));
  if (entry.verb == Verb::kUpdateNodePool) entry.detail = read_pool_update(context, node, group);
  if (entry.verb == Verb::kOfferUpdate) entry.detail = node.value<ManagedUpdate>("kind");
}

}  // namespace fleetsim::alibaba
