// Warnings of set-ups that are valid, but unlikely to do what their author means.

#include "sim/input/scenario/advice/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/input/scenario/readers.h"
#include "sim/providers/aws/assumptions.h"
#include "sim/providers/aws/prices/type_estimates.h"
#include "sim/providers/aws/scenario/readers.h"

namespace fleetsim::aws {

using input::Context;
using input::Node;

namespace {

class GroupAdvisor : private input::GroupReview {
 public:
  GroupAdvisor(const Context& context, GroupId id, const input::Reach& reach)
      : input::GroupReview(context, id, reach),
        context_(context),
        group_(context.scenario.groups[id]),
        reach_(reach) {}

  void advise() const {
    for (const Configuration& configuration : reach_.sources) {
      for (const TypeChoice& choice : configuration.types)
        check_sold(configuration, choice.type, at("launch_template"));
      check_architecture(configuration);
    }
    check_spot();
    check_reclaims();
    check_health();
    check_broken_images();
    check_launch_hooks();
    check_refresh_block();
  }

 private:
  void check_architecture(const Configuration& configuration) const {
    // A name that is not one of AWS's says nothing of its processor.
    std::array<input::Names, 2> by_architecture;
    for (const TypeChoice& choice : configuration.types) {
      const std::string& name = context_.scenario.cloud.types[choice.type].name;
      if (parse_type_name(name))
        by_architecture.at(traits_of(name).is_arm() ? 1 : 0).push_back(name);
    }
    const auto& [x86, arm] = by_architecture;
    if (x86.empty() || arm.empty()) return;
    context_.warn(
        WarningCode::kNotModelled, at("mixed_instances_policy"),
        fmt::format(
            "one image cannot run both on {} (Arm) and on {} (x86), but here every launch works",
            arm.front(), x86.front()),
        "keep to one architecture, unless each override has a launch template with its own image");
  }

  void check_spot() const {
    for (const Node* field : written("capacity_rebalance")) {
      if (field->as<bool>() && !has_spot())
        context_.warn(WarningCode::kNoEffect, *field,
                      "`capacity_rebalance` has no effect in a group that buys no spot",
                      "remove it, or lower the on-demand percentage");
    }
    const Node* policy = at("mixed_instances_policy").find("instances_distribution");
    if (policy == nullptr || has_spot() ||
        policy->find("on_demand_percentage_above_base_capacity") != nullptr ||
        policy->children.empty())
      return;
    context_.warn(
        WarningCode::kSpotGroupAllOnDemand, *policy,
        fmt::format("{} buys no spot, since the on-demand percentage defaults to 100", group_.name),
        "set `on_demand_percentage_above_base_capacity`; Terraform sends 0 when it is left out");
  }

  void check_health() const {
    const auto asks_balancer = [](const GroupSettings& each) {
      return sees_broken_instances(each.health_check);
    };
    if (ever([&](const GroupSettings& each) {
          return asks_balancer(each) && own_settings(each).target_groups.empty();
        })) {
      context_.warn(WarningCode::kHealthCheckNeedsServerGroup, at("health_check_type"),
                    "the ELB check needs a target group; it is simulated as if there were one, "
                    "with no draining",
                    "add `target_groups`");
    }
    const CloudSpec& cloud = context_.scenario.cloud;
    for (const ImageId id : reach_.images) {
      const std::optional<RandomTime>& ready =
          cloud.images[id].ready_time ? cloud.images[id].ready_time : cloud.ready_time;
      const auto is_impatient = [&](const GroupSettings& each) {
        return asks_balancer(each) &&
               ready->typical() >
                   std::max(own_settings(each).grace_period, own_settings(each).time_to_fail());
      };
      if (!ready || !ever(is_impatient)) continue;
      context_.warn(WarningCode::kGraceTooShort, at("health_check_grace_period"),
                    fmt::format("{} takes {} to serve, which outlasts the grace period, so new "
                                "instances may be replaced before they ever do",
                                cloud.images[id].name, format_duration(ready->typical())),
                    "raise `health_check_grace_period` above that");
    }
  }

  void check_launch_hooks() const {
    for (const Hook& hook : group_.scale_out_hooks) {
      const Duration patience = hook.heartbeats.empty() ? hook.timeout : hook.wait_max;
      const bool is_in_time = hook.completes_after && hook.completes_after->typical() <= patience;
      if (is_in_time || hook.default_result == HookResult::kContinue) continue;
      const Node* written = at("lifecycle_hooks").find(hook.name);
      context_.warn(
          WarningCode::kHookNeverCompleted,
          written != nullptr ? *written : at("initial_lifecycle_hook"),
          fmt::format("nothing completes the hook {} in time, so launches are abandoned after {}",
                      hook.name, format_duration(patience)),
          hook.completes_after ? "raise `heartbeat_timeout`, or add `heartbeat_every`"
                               : "say in `completes_after` how long your automation takes");
    }
  }

  void check_refresh_block() const {
    const GroupSettings& settings = group_.settings;
    if (!settings.refresh_on_update) return;
    const Node& block = at("instance_refresh");
    const bool is_template =
        !present(input::active_configuration(context_.scenario, group_, settings)).is_unversioned;
    if (is_template && settings.template_version.kind != TemplateVersion::Kind::kNumber) {
      const char* alias =
          settings.template_version.kind == TemplateVersion::Kind::kLatest ? "$Latest" : "$Default";
      context_.warn(
          WarningCode::kNoRefreshStarts, block,
          fmt::format("{} follows {}, so a new template version changes none of its arguments and "
                      "starts no refresh; only later launches use it",
                      group_.name, alias),
          "refer to the version by number, in Terraform by the template's `latest_version`");
    }
    if (!options_of(*settings.refresh_on_update).auto_rollback) return;
    context_.warn(WarningCode::kRollbackRedeploys, block,
                  fmt::format("Terraform updates {} before it starts the refresh, so "
                              "`auto_rollback` redeploys the new version instead of the old",
                              group_.name),
                  "to go back, apply the old version again; or start the refresh outside "
                  "Terraform, with a desired configuration");
  }

  const Context& context_;
  const GroupSpec& group_;
  const input::Reach& reach_;
};

void check_monitoring(const Context& context, const Node& node, const GroupSpec& group,
                      const AlarmCondition& condition) {
  const Duration interval =
      present(input::active_configuration(context.scenario, group, group.settings)).metric_interval;
  if (!condition.signal.is_sampled || condition.period >= interval) return;
  context.warn(
      WarningCode::kNoMetricData, present(node.get("period")),
      fmt::format("{} is reported only every {}, so most of this alarm's periods have no data",
                  condition.signal.name, format_duration(interval)),
      interval > kMinute
          ? R"(give the launch template "monitoring": {"enabled": true}, or lengthen `period`)"
          : "lengthen `period`");
}

}  // namespace

void advise_on_group(const Context& context, GroupId id, const input::Reach& reach) {
  GroupAdvisor(context, id, reach).advise();
}

void advise_on_policies(const Context& context) {
  for (const GroupId id : context.scenario.groups.ids()) {
    const GroupSpec& group = context.scenario.groups[id];
    const Node& node = input::group_node(context.root, id);
    for (std::size_t task = 0; task < group.scheduled_tasks.size(); ++task)
      input::check_task_is_due(context, node.items("schedules")[task], group.scheduled_tasks[task]);
    for (std::size_t alarm = 0; alarm < group.alarms.size(); ++alarm) {
      input::check_thresholds(context, node.items("alarms")[alarm], group, group.alarms[alarm]);
      check_monitoring(context, node.items("alarms")[alarm], group,
                       group.alarms[alarm].conditions.front());
    }
    for (const RuleId rule : group.rules.ids())
      input::check_history(context, node.items("policies")[index_of(rule)], group.rules[rule]);
    input::check_empty_group(context, node, group);
  }
}

}  // namespace fleetsim::aws
