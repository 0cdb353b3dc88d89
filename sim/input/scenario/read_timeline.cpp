// Timeline entries, but for their `when`, which is read with the other expressions.

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/base/text/text.h"
#include "sim/input/document/json_text.h"
#include "sim/input/scenario/fields/fields.h"
#include "sim/input/scenario/readers.h"

namespace fleetsim {
namespace {

using Target = RefreshRequest::Target;

constexpr std::string_view kContainers = "desired_configuration_containers";

/// Only what is simulated goes into the log: the rest may be a password.
void keep_loggable(Node& node) {
  std::erase_if(node.children,
                [](const Node& child) { return child.is_default || child.is_inert; });
  for (Node& child : node.children) keep_loggable(child);
}

Node arguments_of(Node entry) {
  keep_loggable(entry);
  std::erase_if(entry.children, [](const Node& child) {
    return common_action_record().exactly(child.key) != nullptr;
  });
  return entry;
}

std::string value_in_words(const Node& value) {
  if (value.is_text()) return value.text;
  if (value.is_number()) return format_number(value.number, 6);
  if (value.kind == Node::Kind::kBoolean) return to_json(value);
  std::string words;
  for (const Node& item : value.children)
    words += (words.empty() ? "" : "/") + value_in_words(item);
  return words.empty() ? "none" : words;
}

void list_changes(const Node& block, const std::string& path, TimelineEntry& entry) {
  for (std::size_t index = 0; index < block.children.size(); ++index) {
    const Node& value = block.children[index];
    const std::string inner = block.is_list() ? fmt::format("{}[{}]", path, index)
                                              : path + (path.empty() ? "" : ".") + value.key;
    const bool has_parts =
        !value.children.empty() &&
        (value.is_object() || value.children[0].is_object() || value.children[0].is_list());
    if (has_parts) {
      list_changes(value, inner, entry);
    } else {
      entry.changes.emplace_back(inner, value_in_words(value));
    }
  }
}

void read_timing(const Context& context, const Node& node, TimelineEntry& entry) {
  entry.at = context.moment_in_run(node, "at");
  entry.every = read_random_time(context, node, "every");
  context.one_of(node, {"at", "when"}, false);
  context.one_of(node, {"every", "when"}, false);
  const bool conditional = node.get("when") != nullptr;
  if (!entry.at && !entry.every && !conditional)
    context.one_of(node, {"at", "every", "when"}, true);
  if (conditional) entry.after = read_random_time(context, node, "after").value_or(RandomTime());
  if (conditional || entry.every)
    entry.until = context.moment_in_run(node, "until").value_or(kNever);
  if (!entry.every) return;
  const Duration period = entry.every->typical();
  if (entry.at && *entry.at > entry.until) {
    context.error(present(node.get("until")), "`until` is before `at`", "give a later `until`");
  } else if (!entry.at && entry.every->is_fixed() &&
             period > std::min(entry.until, context.scenario.duration)) {
    context.warn(
        WarningCode::kNoEffect, present(node.get("every")),
        fmt::format("this never happens: its first time would be {}", format_duration(period)),
        "give the first time in `at`, or shorten `every`");
  } else if (period < kDay && period * std::int64_t{kRepeatsMax} < context.scenario.duration) {
    context.error(present(node.get("every")), "this is " + over_limit(kRepeatsMax, "repeats"),
                  "give a longer `every`");
  }
}

void read_group_name(const Context& context, const Node& node, TimelineEntry& entry) {
  // These two hit the cloud itself, whoever is in it.
  if (entry.verb == Verb::kZoneOutage || entry.verb == Verb::kStockOut) return;
  const auto& groups = context.scenario.groups;
  if (const Node* name = node.get("group")) {
    entry.group = context.group(*name, "group");
  } else if (groups.size() == 1) {
    entry.group = GroupId{};
  } else if (!is_fault(entry.verb) || node.find("instances") != nullptr) {
    context.conflict(node, node, "there are several groups, so this action must name one",
                     "add `group`: " + list_names(names_of(groups)));
  }
}

void read_place(Context& context, const Node& node, TimelineEntry& entry) {
  const Node* zone = node.get("zone");
  if (zone != nullptr && zone->text == "random")
    entry.zone_choice = TimelineEntry::ZoneChoice::kRandom;
  if (zone != nullptr && zone->text == "each") entry.zone_choice = TimelineEntry::ZoneChoice::kEach;
  entry.where = read_pool_filter(
      context, node, entry.zone_choice == TimelineEntry::ZoneChoice::kGiven ? zone : nullptr);
  if (entry.verb == Verb::kSpotReclaim) {
    entry.where.market = Market::kSpot;
    entry.length = read_random_time(context, node, "stock_out_for");
  } else if (entry.verb == Verb::kZoneOutage || entry.verb == Verb::kStockOut) {
    entry.length = read_random_time(context, node, "for").value_or(RandomTime::fixed(kNever));
  }
}

void read_selection(Context& context, const Node& node, TimelineEntry& entry) {
  const Record& record = action_record(entry.verb);
  Names ways{"count", "percent", "instances"};
  std::erase_if(ways, [&](std::string_view way) { return record.exactly(way) == nullptr; });
  if (ways.empty()) return;
  context.one_of(node, ways, true);
  entry.selection = {node.value<int>("count"), node.maybe<double>("percent")};
  entry.decrease_desired = node.value<bool>("decrease_desired_capacity");
  entry.run_hooks = node.value<bool>("lifecycle_hook");
  if (!entry.group) return;
  std::vector<InstanceName>& names = entry.selection.names;
  for (const Node& name : node.items("instances")) {
    const auto id = read_instance_name(context, name, context.scenario.groups[*entry.group],
                                       entry.verb == Verb::kAttach);
    if (id && std::ranges::find(names, *id) == names.end()) names.push_back(*id);
  }
}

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
    if (const Configuration* edited = find_configuration(context, group, name)) {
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
  if (!rule) return {};
  if (group.rules[*rule].type != RuleType::kStep) return {*rule};
  context.require(node, "metric_value");
  context.require(node, "breach_threshold");
  return {*rule, node.value<double>("metric_value") - node.value<double>("breach_threshold")};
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
  Names names;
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
std::optional<ImageId> image_after(Context& context, const Node& changes, GroupId group_id,
                                   const Node& root) {
  const ScenarioSpec& scenario = context.scenario;
  const GroupSpec& group = scenario.groups[group_id];
  const std::optional<ImageId> changed = read_container_image(context, changes.children);
  const auto active = std::ranges::find(group.configurations, group.settings.active_configuration,
                                        &Configuration::id);
  if (active == group.configurations.end()) return changed;
  const std::span<const Node> configured =
      group_node(root, group_id)
          .items("configurations")[index_of(active - group.configurations.begin())]
          .items("containers");
  if (configured.size() < 2) return changed;

  std::vector<Node> containers(configured.begin(), configured.end());
  for (const EntryId earlier : scenario.timeline.ids()) {
    if (scenario.timeline[earlier].group == group_id)
      change_images(containers, root.items("timeline")[index_of(earlier)].items(kContainers));
  }
  const std::optional<ImageId> before = read_container_image(context, containers);
  change_images(containers, changes.children);
  const std::optional<ImageId> after = read_container_image(context, containers);
  return after != before || after == changed ? after : std::nullopt;
}

void read_target(Context& context, const Node& node, GroupId group_id, const Node& root,
                 RefreshRequest& request) {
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
    check_container_names(context, *target, group_node(root, group_id));
    request.target = Target::kContainers;
    request.image = image_after(context, *target, group_id, root);
  } else if (target->key == "configuration") {
    const Configuration* named = find_configuration(context, group, *target);
    if (named == nullptr) return;
    request.target = Target::kConfiguration;
    request.configuration = named->id;
  } else if (const std::optional<TemplateId> id = read_template_id(context, *target)) {
    request.target = Target::kTemplate;
    request.launch_template = *id;
    if (version != nullptr) request.version = read_template_version(context, *version, id);
    if (overrides != nullptr) request.overrides = read_type_choices(context, *overrides);
  }
}

RefreshRequest read_refresh(Context& context, const Node& node, GroupId group, const Node& root) {
  RefreshRequest request{.min_healthy_percent = node.value<int>("min_healthy_percentage"),
                         .max_healthy_percent = node.value<int>("max_healthy_percentage"),
                         .skip_matching = node.value<bool>("skip_matching"),
                         .checkpoints = read_checkpoints(context, node)};
  if (!request.checkpoints.empty())
    request.pause = node.value<int>("checkpoint_pause_time") * kMinute;
  read_target(context, node, group, root, request);
  return request;
}

void read_pool_action(Context& context, const Node& node, TimelineEntry& entry) {
  GroupSpec& group = context.scenario.groups[present(entry.group)];
  if (!group.node_pool) {
    context.error(present(node.get("do")),
                  fmt::format("`{}` is for node pools, and {} is a scaling group",
                              name_of(entry.verb), group.name),
                  "name a pool in `group`; `set` changes a scaling group");
  } else if (entry.verb == Verb::kUpdateNodePool) {
    entry.detail = read_pool_update(context, node, group);
  } else if (entry.verb == Verb::kOfferUpdate) {
    entry.detail = node.value<ManagedUpdate>("kind");
  } else {
    entry.length = read_random_time(context, node, "for");
    entry.detail = NodeFault{node.value<NodeFault::Cure>("cured_by"),
                             node.value<std::string>("component") == "runtime"};
  }
}

TimelineEntry read_entry(Context& context, const Node& node, const Node& root) {
  const Node arguments = arguments_of(node);
  TimelineEntry entry{.name = node.value<std::string>("name"),
                      .path = node.path,
                      .arguments = to_json(arguments),
                      .may_fail = node.value<bool>("may_fail"),
                      .verb = node.value<Verb>("do")};
  if (entry.verb == Verb::kSet || entry.verb == Verb::kUpdateNodePool)
    list_changes(arguments, "", entry);
  read_timing(context, node, entry);
  read_group_name(context, node, entry);
  read_place(context, node, entry);
  read_selection(context, node, entry);
  if (const std::optional<Process> process = node.maybe<Process>("process"))
    entry.detail = *process;
  if (!entry.group) return entry;

  const GroupSpec& group = context.scenario.groups[*entry.group];
  if (is_for_node_pool(entry.verb)) read_pool_action(context, node, entry);
  if (entry.verb == Verb::kSet) entry.detail = read_change(context, node, group);
  if (entry.verb == Verb::kExecuteRule) entry.detail = read_rule_request(context, node, group);
  if (entry.verb == Verb::kStartRefresh)
    entry.detail = read_refresh(context, node, *entry.group, root);
  return entry;
}

}  // namespace

void read_timeline(Context& context, const Node& root) {
  std::array<int, kCountOf<Verb>> unnamed{};
  for (const Node& node : root.items("timeline")) {
    TimelineEntry entry = read_entry(context, node, root);
    entry.random_stream = entry.name.empty() ? fmt::format("{} {}", name_of(entry.verb),
                                                           unnamed[index_of(entry.verb)]++)
                                             : entry.name;
    context.scenario.timeline.add(std::move(entry));
  }
}

}  // namespace fleetsim
