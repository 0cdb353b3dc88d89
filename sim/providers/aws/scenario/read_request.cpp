// The own fields of the timeline actions that are requests to the service.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/input/scenario/readers.h"
#include "sim/providers/aws/scenario/readers.h"

namespace fleetsim::aws {

using input::Context;
using input::Node;

namespace {

using Target = RefreshRequest::Target;

std::vector<int> read_checkpoints(const Context& context, const Node& preferences) {
  std::vector<int> percentages;
  for (const Node& checkpoint : preferences.items("checkpoint_percentages")) {
    if (!percentages.empty() && checkpoint.as<int>() <= percentages.back()) {
      context.error(checkpoint, "checkpoints must ascend", "put them in order, each once");
      break;
    }
    percentages.push_back(checkpoint.as<int>());
  }
  if (!percentages.empty() && percentages.back() < 100) {
    context.warn(WarningCode::kPartialRefresh, present(preferences.get("checkpoint_percentages")),
                 fmt::format("the last checkpoint is {0}, so the refresh reports Successful with "
                             "only {0}% of the group replaced",
                             percentages.back()),
                 "add 100, unless you mean to finish with a second refresh");
  }
  return percentages;
}

std::vector<std::size_t> read_watched_alarms(const Context& context, const Node& preferences,
                                             const GroupSpec& group) {
  std::vector<std::size_t> alarms;
  const Node* block = preferences.get("alarm_specification");
  if (block == nullptr) return alarms;
  for (const Node& name : block->items("alarms")) {
    // One that nothing feeds has been set aside, with a warning of its own.
    if (std::ranges::count(context.idle_policies, std::pair(group.name, name.text)) > 0) continue;
    if (const auto alarm = context.position_of(name, input::names_of(group.alarms), "alarm"))
      alarms.push_back(*alarm);
  }
  return alarms;
}

RefreshRequest read_preferences(const Context& context, const Node* node, const GroupSpec& group,
                                bool by_terraform) {
  if (node == nullptr) return {.skip_matching = false, .own = RefreshOptions()};
  RefreshOptions options{
      .min_healthy = node->maybe<int>("min_healthy_percentage"),
      .max_healthy = node->maybe<int>("max_healthy_percentage"),
      .warmup = node->maybe<Duration>("instance_warmup"),
      .auto_rollback = node->value<bool>("auto_rollback"),
      .on_protected = node->maybe<OnProtected>("scale_in_protected_instances")
                          .value_or(by_terraform ? OnProtected::kIgnore : OnProtected::kWait),
      .on_standby = node->maybe<OnStandby>("standby_instances")
                        .value_or(by_terraform ? OnStandby::kIgnore : OnStandby::kWait),
      .alarms = read_watched_alarms(context, *node, group),
      .bake_time = node->value<Duration>("bake_time")};
  if (by_terraform) {
    options.min_healthy = options.min_healthy.value_or(90);
    options.max_healthy = options.max_healthy.value_or(100);
  }
  if (options.max_healthy && options.min_healthy) {
    check_percentages(context, *node, *options.min_healthy, *options.max_healthy);
  } else if (options.max_healthy) {
    context.require(*node, "min_healthy_percentage");
  }
  RefreshRequest request{.skip_matching = node->value<bool>("skip_matching"),
                         .checkpoints = read_checkpoints(context, *node),
                         .pause = node->maybe<Duration>("checkpoint_delay").value_or(kHour),
                         .own = options};
  if (node->find("checkpoint_delay") != nullptr) context.require(*node, "checkpoint_percentages");
  return request;
}

RefreshRequest read_refresh(Context& context, const Node& node, const GroupSpec& group,
                            const GroupSettings& before) {
  const Node* preferences = node.get("preferences");
  const std::shared_ptr<const RefreshRequest>& usual = before.refresh_on_update;
  RefreshRequest request = preferences == nullptr && usual
                               ? *usual
                               : read_preferences(context, preferences, group, false);
  auto& options = std::any_cast<RefreshOptions&>(request.own);
  const Node* target = context.one_of(node, {"desired_configuration", "image_id"}, false);
  if (target == nullptr) {
    if (preferences != nullptr && options.auto_rollback) {
      context.conflict(node, present(preferences->get("auto_rollback")),
                       "`auto_rollback` needs a desired configuration, since without one there is "
                       "nothing to go back to",
                       "add `desired_configuration`, or remove it");
    }
  } else if (target->key == "image_id") {
    request.target = Target::kImage;
    request.image = context.image(target->text);
  } else if (read_launch_source(context, *target, before, options.desired)) {
    request.target = Target::kTemplate;
    if (target->find("launch_template") != nullptr && own_settings(before).mix) {
      context.warn(WarningCode::kRefreshDropsMix, *target,
                   fmt::format("a plain `launch_template` takes the place of {}'s mixed instances "
                               "policy, with its types and its spot",
                               group.name),
                   "to keep those, name the version under "
                   "`mixed_instances_policy.launch_template.launch_template_specification`");
    }
  } else {
    context.one_of(*target, {"launch_template", "mixed_instances_policy"}, true);
  }
  complete_request(request, before);
  return request;
}

/// A group's settings after the `set` entries that have been read, and the time of the last.
struct LatestSettings {
  GroupSettings settings;
  Time at{};
};

/// What an entry's template and version are checked against. One that is listed out of order, or
/// has no fixed time, gets the settings of time 0.
LatestSettings* settings_before(Context& context, const TimelineEntry& entry) {
  using ByGroup = std::map<GroupId, LatestSettings>;
  if (!context.own.has_value()) context.own = ByGroup();
  const GroupId id = present(entry.group);
  LatestSettings& latest = std::any_cast<ByGroup&>(context.own)
                               .try_emplace(id, context.scenario.groups[id].settings)
                               .first->second;
  return entry.at && *entry.at >= latest.at ? &latest : nullptr;
}

void check_balancing_stays(const Context& context, const Node& node, const GroupSpec& group,
                           const GroupSettings& after) {
  const std::vector<TargetGroup>& first = own_settings(group.settings).target_groups;
  const std::vector<TargetGroup>& now = own_settings(after).target_groups;
  const Node* written = node.find("target_groups");
  if (written == nullptr || !group.load || now.empty() ||
      (!first.empty() && now.front().balances_like(first.front())))
    return;
  context.warn(WarningCode::kNotModelled, *written,
               "the `load` is balanced as at time 0; this changes only draining and the group's "
               "own health check",
               "compare two runs, with each setting on the group");
}

}  // namespace

RefreshRequest read_refresh_on_update(const Context& context, const Node& block,
                                      const GroupSpec& group) {
  RefreshRequest request = read_preferences(context, block.get("preferences"), group, true);
  // AWS-TF-4: for a rollback, Terraform names the group's new settings as the desired
  // configuration.
  if (options_of(request).auto_rollback) request.target = Target::kTemplate;
  std::any_cast<RefreshOptions&>(request.own).is_from_block = true;
  complete_request(request, group.settings);
  return request;
}

void read_request(Context& context, const Node& node, TimelineEntry& entry) {
  GroupSpec& group = context.scenario.groups[present(entry.group)];
  entry.decrease_desired = node.maybe<bool>("should_decrement_desired_capacity").value_or(true);
  entry.waits_for_batch = node.maybe<bool>("wait_for_transitioning_instances").value_or(true);
  if (const std::optional<Process> process = node.maybe<Process>("process"))
    entry.detail = *process;
  LatestSettings* latest = settings_before(context, entry);
  const GroupSettings& before = latest != nullptr ? latest->settings : group.settings;
  if (entry.verb == Verb::kStartRefresh) entry.detail = read_refresh(context, node, group, before);
  if (entry.verb == Verb::kSet) {
    GroupChange change{read_settings(context, node, group, before)};
    GroupSettings after = before;
    change.settings.apply_to(after);
    check_balancing_stays(context, node, group, after);
    if (latest != nullptr) *latest = {std::move(after), present(entry.at)};
    entry.detail = std::move(change);
  }
  if (entry.verb == Verb::kZonalShift)
    entry.length = RandomTime::fixed(node.maybe<Duration>("for").value_or(kNever));
  if (const Node* name = node.get("policy")) {
    const std::optional<RuleId> rule = read_policy_name(context, *name, group);
    entry.detail = rule ? input::read_rule_request(context, node, group, *rule) : RuleRequest{};
  }
}

}  // namespace fleetsim::aws
