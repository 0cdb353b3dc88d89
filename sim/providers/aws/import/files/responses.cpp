#include "sim/providers/aws/import/files/responses.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/import/inventory/values.h"
#include "sim/input/document/spelling.h"
#include "sim/providers/aws/import/files/resource_types.h"
#include "sim/providers/aws/import/kinds.h"

namespace fleetsim::aws {

using import::Resource;
using input::Node;

namespace {

constexpr import::ResponseList cli_list(std::string_view key, import::ResourceKind kind,
                                        std::string_view identity) {
  return {key, kind, identity, "",
          "run the `aws` command without --max-items and --no-paginate, or give every page as a "
          "file"};
}

constexpr import::ResponseList kWarmInstances =
    cli_list("Instances", import::kInstanceKind, "InstanceId");

constexpr std::array kCliLists{
    cli_list("AutoScalingGroups", import::kGroupKind, "AutoScalingGroupName"),
    cli_list("AutoScalingInstances", import::kInstanceKind, "InstanceId"),
    cli_list("ScalingPolicies", import::kRuleKind, "PolicyName AutoScalingGroupName"),
    cli_list("ScheduledUpdateGroupActions", import::kScheduleKind,
             "ScheduledActionName AutoScalingGroupName"),
    cli_list("LifecycleHooks", import::kHookKind, "LifecycleHookName AutoScalingGroupName"),
    cli_list("InstanceRefreshes", import::kRefreshKind, "InstanceRefreshId"),
    cli_list("Activities", import::kActivityKind, "ActivityId"),
    cli_list("MetricAlarms", kMetricAlarmKind, "AlarmName"),
    cli_list("LaunchTemplateVersions", import::kTemplateKind, "LaunchTemplateId VersionNumber"),
    cli_list("LaunchConfigurations", kLaunchConfigurationKind, "LaunchConfigurationName"),
    cli_list("Subnets", import::kSubnetKind, "SubnetId"),
    cli_list("TargetGroups", kTargetGroupKind, "TargetGroupArn"),
};

/// A field that Terraform calls by another name, which may be a path within a block.
struct Renaming {
  import::ResourceKind kind;
  std::string_view from;
  std::string_view to;
};

constexpr auto kRenamings = std::to_array<Renaming>({
    {import::kGroupKind, "AutoScalingGroupName", "name"},
    {import::kGroupKind, "LaunchConfigurationName", "launch_configuration"},
    {import::kGroupKind, "LoadBalancerNames", "load_balancers"},
    {import::kGroupKind, "WarmPoolConfiguration", "warm_pool"},
    {import::kGroupKind, "NewInstancesProtectedFromScaleIn", "protect_from_scale_in"},
    {import::kInstanceKind, "LaunchConfigurationName", "launch_configuration"},
    {import::kRuleKind, "PolicyName", "name"},
    {import::kHookKind, "LifecycleHookName", "name"},
    {import::kTemplateKind, "LaunchTemplateName", "name"},
    {kLaunchConfigurationKind, "LaunchConfigurationName", "name"},
    {kLaunchConfigurationKind, "InstanceMonitoring.Enabled", "enable_monitoring"},
    {kTargetGroupKind, "TargetGroupName", "name"},
    {kTargetGroupKind, "HealthCheckIntervalSeconds", "health_check.interval"},
    {kTargetGroupKind, "UnhealthyThresholdCount", "health_check.unhealthy_threshold"},
    {kTargetGroupKind, "HealthyThresholdCount", "health_check.healthy_threshold"},
    {kTargetGroupKind, "HealthCheckEnabled", "health_check.enabled"},
    {kTargetGroupKind, "HealthCheckPath", "health_check.path"},
    {kTargetGroupKind, "HealthCheckPort", "health_check.port"},
    {kTargetGroupKind, "HealthCheckProtocol", "health_check.protocol"},
    {kTargetGroupKind, "HealthCheckTimeoutSeconds", "health_check.timeout"},
    {kTargetGroupKind, "Matcher", "health_check.matcher"},
});

/// The attributes of a target group that bear on scaling, with the names that Terraform gives them.
constexpr auto kAttributeNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"deregistration_delay.timeout_seconds", "deregistration_delay"},
    {"slow_start.duration_seconds", "slow_start"},
    {"load_balancing.algorithm.type", "load_balancing_algorithm_type"},
    {"load_balancing.cross_zone.enabled", "load_balancing_cross_zone_enabled"},
    {"stickiness.enabled", "stickiness.enabled"},
    {"target_group_health.dns_failover.minimum_healthy_targets.count",
     "target_group_health.dns_failover.minimum_healthy_targets_count"},
    {"target_group_health.dns_failover.minimum_healthy_targets.percentage",
     "target_group_health.dns_failover.minimum_healthy_targets_percentage"},
    {"target_group_health.unhealthy_state_routing.minimum_healthy_targets.count",
     "target_group_health.unhealthy_state_routing.minimum_healthy_targets_count"},
    {"target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage",
     "target_group_health.unhealthy_state_routing.minimum_healthy_targets_percentage"},
});

void put_at_path(Node& object, std::string_view path, Node value) {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) {
    object.put(path, std::move(value));
  } else {
    put_at_path(import::section(object, path.substr(0, dot)), path.substr(dot + 1),
                std::move(value));
  }
}

void rename_fields(Resource& resource) {
  for (const Renaming& renaming : kRenamings) {
    if (renaming.kind != resource.kind) continue;
    Node value = import::take_at(resource.values, renaming.from);
    import::erase_values(resource.values, {input::split(renaming.from, '.')[0]});
    if (!import::is_unset(value)) put_at_path(resource.values, renaming.to, std::move(value));
  }
  for (Node& field : import::take_at(resource.values, "LaunchTemplateData").children) {
    const std::string key = field.key;
    resource.values.put(key, std::move(field));
  }
}

/// The service goes on describing a warm pool while it deletes it.
bool is_pool_being_deleted(const Node& pool) {
  return import::is_word_at(pool, "Status", "PendingDelete");
}

/// Makes lists of names from the group's subnets and suspensions, and resources of its instances.
void unpack_group(Resource& group, import::ResponseCollector& responses) {
  const std::string subnets = import::text_at(group.values, "VPCZoneIdentifier");
  const Node suspensions = import::take_at(group.values, "SuspendedProcesses");
  Node instances = import::take_at(group.values, "Instances");
  import::erase_values(group.values, {"VPCZoneIdentifier", "SuspendedProcesses", "Instances"});
  if (is_pool_being_deleted(import::value_at(group.values, "warm_pool")))
    import::erase_values(group.values, {"warm_pool"});
  for (const std::string_view subnet : input::split(subnets, ',')) {
    if (!input::trim(subnet).empty())
      import::append_to(group.values, "vpc_zone_identifier", Node::of(input::trim(subnet)));
  }
  for (const Node& suspension : suspensions.children)
    import::append_to(group.values, "suspended_processes",
                      import::value_at(suspension, "ProcessName"));
  for (Node& entry : instances.children) {
    if (!entry.is_object()) continue;
    entry.put(kGroupLink, Node::of(group.id));
    Resource instance = import::part_of(group, std::move(entry));
    instance.kind = import::kInstanceKind;
    instance.address = instance.id = import::text_at(instance.values, "InstanceId");
    rename_fields(instance);
    responses.add(std::move(instance));
  }
}

void read_cli_list(const std::string& file, const Node& root, const import::ResponseList& list,
                   import::ResponseCollector& responses) {
  const import::ResponsePage page{.entries = import::entries_at(root, list.key),
                                  .is_last = import::text_at(root, "NextToken").empty() &&
                                             import::text_at(root, "NextMarker").empty()};
  for (Resource& resource : responses.read_page(file, list, page)) {
    rename_fields(resource);
    if (resource.kind == import::kGroupKind) unpack_group(resource, responses);
    resource.id = resource_schema().service_id(resource);
    if (!resource.id.empty()) resource.address = resource.id;
    responses.add(std::move(resource));
  }
}

/// For output that is no list, and does not say what it describes.
Resource whole_output(const std::string& file, import::ResourceKind kind, std::string_view key,
                      Node values) {
  return {.kind = kind,
          .origin = Resource::Origin::kApi,
          .file = file,
          .address = std::string(key),
          .id = file,
          .values = std::move(values)};
}

void read_target_attributes(const std::string& file, const Node& root,
                            import::ResponseCollector& responses) {
  Node values = input::object_of({{"arn", import::value_at(root, "TargetGroupArn")}});
  for (const Node& attribute : import::entries_at(root, "Attributes")) {
    const std::string key = import::text_at(attribute, "Key");
    for (const auto& [theirs, ours] : kAttributeNames) {
      if (key == theirs) put_at_path(values, ours, import::value_at(attribute, "Value"));
    }
  }
  if (values.find("deregistration_delay") == nullptr) {
    import::reject_file(file, "these are not the attributes of a target group",
                        "give the whole output of `aws elbv2 describe-target-group-attributes`");
  }
  responses.add(whole_output(file, kTargetAttributesKind, "Attributes", std::move(values)));
}

/// For a group without a pool, `describe-warm-pool` prints nothing but an empty list of instances.
bool is_absent_warm_pool(const import::FileOutline& file) {
  const auto is_expected = [](std::string_view key) {
    return key == kWarmInstances.key || import::same_name(key, kGroupLink);
  };
  return file.has_empty_list(kWarmInstances.key) && std::ranges::all_of(file.keys(), is_expected);
}

}  // namespace

bool is_cli_output(const import::FileOutline& file) {
  // The CLI never prints a request's id, and other vendors' lists have some of the same names.
  if (file.has_key({"RequestId"})) return false;
  return file.has_key({"WarmPoolConfiguration"}) || is_absent_warm_pool(file) ||
         (file.has_key({"Attributes"}) && file.holds(R"("Key")")) ||
         std::ranges::any_of(
             kCliLists, [&](const import::ResponseList& list) { return file.has_key({list.key}); });
}

void read_cli_output(const std::string& file, const Node& root,
                     import::ResponseCollector& responses) {
  for (const import::ResponseList& list : kCliLists) {
    if (root.find(list.key) != nullptr) read_cli_list(file, root, list, responses);
  }
  if (root.find("Attributes") != nullptr) read_target_attributes(file, root, responses);
  if (const Node* pool = root.find("WarmPoolConfiguration");
      pool != nullptr && !is_pool_being_deleted(*pool)) {
    Node values =
        input::object_of({{"warm_pool", *pool}, {kGroupLink, import::value_at(root, kGroupLink)}});
    responses.add(whole_output(file, kWarmPoolKind, pool->key, std::move(values)));
    read_cli_list(file, root, kWarmInstances, responses);
  }
  if (const std::size_t count = import::entries_at(root, "CompositeAlarms").size(); count > 0) {
    responses.warn({.warning_code = WarningCode::kImportSkipped,
                    .message = fmt::format("not simulated: CompositeAlarms ({})", count),
                    .help = "if a refresh watches one, name a metric alarm there instead",
                    .file = file});
  }
}

}  // namespace fleetsim::aws
