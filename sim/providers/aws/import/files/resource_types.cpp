#include "sim/providers/aws/import/files/resource_types.h"

#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/import/inventory/inventory.h"
#include "sim/import/inventory/values.h"
#include "sim/input/document/spelling.h"
#include "sim/providers/aws/import/kinds.h"

namespace fleetsim::aws {
namespace {

constexpr std::string_view kSourceRules =
#include "sim/providers/aws/import/files/terraform.hcl.inc"
    ;

/// Where there are several names, Terraform's come first and Pulumi's last.
constexpr std::string_view kTypesWithoutEffect =
    "vpc default_vpc ec2_vpc internet_gateway ec2_internet_gateway route ec2_route route_table* "
    "ec2_route_table ec2_route_table_association security_group* vpc_security_group* "
    "ec2_security_group ec2_security_group_rule key_pair ec2_key_pair iam_* "
    "autoscaling_notification";

constexpr std::string_view kUnreportedArguments =
    "id arn name tags tags_all region timeouts description autoscaling_group_name "
    "default_version";

/// Identities, the state of things at the time of the call, and how a machine is set up inside.
constexpr std::string_view kUnreportedResponseFields =
    "AutoScalingGroupARN PolicyARN ScheduledActionARN AlarmArn TargetGroupArn "
    "LaunchConfigurationARN LaunchTemplateId VersionNumber VersionDescription CreateTime "
    "CreatedTime CreatedBy Operator Alarms MinAdjustmentStep Time GlobalTimeout "
    "AlarmConfigurationUpdatedTimestamp StateValue StateReason StateReasonData "
    "StateUpdatedTimestamp StateTransitionedTimestamp EvaluationState SecurityGroupIds "
    "SecurityGroups KernelId RamdiskId ClassicLinkVPCSecurityGroups AvailabilityZoneIds";

/// The name of a policy, a schedule or a hook is unique only within its group.
std::string id_within_group(const import::Resource& resource) {
  const bool is_named_within =
      is_any_of(resource.kind, import::kRuleKind, import::kScheduleKind, import::kHookKind);
  if (!is_named_within || resource.id.empty()) return resource.id;
  return fmt::format("{}/{}", import::id_in(import::value_at(resource.values, kGroupLink)),
                     resource.id);
}

/// An alarm names a policy by its ARN, which ends in `autoScalingGroupName/GROUP:policyName/NAME`.
std::string id_in_policy_arn(std::string link) {
  constexpr std::string_view kBeforeGroup = ":autoScalingGroupName/";
  constexpr std::string_view kBeforeName = ":policyName/";
  const std::size_t group = link.find(kBeforeGroup);
  const std::size_t name = link.find(kBeforeName, group);
  if (name == std::string::npos) return link;
  return link.replace(name, kBeforeName.size(), "/").substr(group + kBeforeGroup.size());
}

std::vector<import::ResourceType> resource_types() {
  // Where there are several names, Terraform's come first and Pulumi's last.
  return {
      {"autoscaling_group", import::kGroupKind},
      {"autoscaling_policy", import::kRuleKind},
      {"autoscaling_schedule", import::kScheduleKind},
      {"autoscaling_lifecycle_hook", import::kHookKind},
      {"autoscaling_attachment", kAttachmentKind},
      {"autoscaling_traffic_source_attachment", kAttachmentKind},
      {"cloudwatch_metric_alarm", kMetricAlarmKind},
      {"launch_template", import::kTemplateKind},
      {"ec2_launch_template", import::kTemplateKind},
      {"launch_configuration", kLaunchConfigurationKind},
      {"ec2_launch_configuration", kLaunchConfigurationKind},
      {"subnet", import::kSubnetKind},
      {"default_subnet", import::kSubnetKind},
      {"ec2_subnet", import::kSubnetKind},
      {"ec2_default_subnet", import::kSubnetKind},
      {"lb_target_group", kTargetGroupKind},
      {"alb_target_group", kTargetGroupKind},
      {"lb", kBalancerKind},
      {"alb", kBalancerKind},
      {"lb_load_balancer", kBalancerKind},
      {"alb_load_balancer", kBalancerKind},
      {"lb_listener", kListenerKind},
      {"alb_listener", kListenerKind},
  };
}

std::vector<import::LinkArgument> link_arguments() {
  // Pulumi puts the name of a list in the plural.
  return {
      {.argument = kGroupLink, .target = import::kGroupKind},
      {.argument = "vpc_zone_identifier", .target = import::kSubnetKind, .is_list = true},
      {.argument = "vpc_zone_identifiers", .target = import::kSubnetKind, .is_list = true},
      {.argument = "launch_template.id", .target = import::kTemplateKind},
      {.argument = "launch_template.name", .target = import::kTemplateKind},
      {.argument = "mixed_instances_policy.launch_template.launch_template_specification."
                   "launch_template_id",
       .target = import::kTemplateKind},
      {.argument = "mixed_instances_policy.launch_template.launch_template_specification."
                   "launch_template_name",
       .target = import::kTemplateKind},
      {.argument = "launch_configuration", .target = kLaunchConfigurationKind},
      {.argument = "target_group_arns", .target = kTargetGroupKind, .is_list = true},
      {.argument = "lb_target_group_arn", .target = kTargetGroupKind},
      {.argument = "alb_target_group_arn", .target = kTargetGroupKind},
      {.argument = "traffic_source.identifier", .target = kTargetGroupKind},
      {.argument = "traffic_sources.identifier", .target = kTargetGroupKind},
      {.argument = "load_balancer_arn", .target = kBalancerKind, .may_name_others = true},
      {.argument = "default_action.target_group_arn",
       .target = kTargetGroupKind,
       .may_name_others = true},
      {.argument = "default_actions.target_group_arn",
       .target = kTargetGroupKind,
       .may_name_others = true},
      {.argument = "alarm_actions",
       .target = import::kRuleKind,
       .is_list = true,
       .may_name_others = true},
  };
}

}  // namespace

const import::ResourceSchema& resource_schema() {
  static const import::ResourceSchema schema{
      .package = "aws",
      .types = resource_types(),
      .data_sources = {{.name = "subnet", .kind = import::kSubnetKind},
                       {.name = "launch_template", .kind = import::kTemplateKind},
                       {.name = "launch_configuration", .kind = kLaunchConfigurationKind},
                       {.name = "lb_target_group", .kind = kTargetGroupKind},
                       {.name = "lb", .kind = kBalancerKind}},
      .types_without_effect = input::split(kTypesWithoutEffect, ' '),
      .group_argument = kGroupLink,
      .links = link_arguments(),
      .name_arguments = {"name"},
      .zone_arguments = {"availability_zone", "availability_zone_id"},
      .group_size_argument = "desired_capacity",
      .latest_version_argument = "latest_version",
      .idle_values = {"default", "none", "open", "terminate"},
      .unreported_fields = input::split(kUnreportedArguments, ' '),
      .unreported_response_fields = input::split(kUnreportedResponseFields, ' '),
      .are_names_ids = true,
      .compared_secrets = {"image_id"},
      .source_rules = kSourceRules,
      .service_id = id_within_group,
      .linked_id = id_in_policy_arn,
      .outlives_deletion = [](const import::Resource&) { return false; },
      .is_changed_by_service =
          [](std::string_view argument) { return import::same_name(argument, "desired_capacity"); },
      .waits_for_capacity =
          [](const import::Resource& group) {
            const std::string timeout = import::text_at(group.values, "wait_for_capacity_timeout");
            return timeout.empty() || timeout.find_first_of("123456789") != std::string::npos;
          },
  };
  return schema;
}

}  // namespace fleetsim::aws
