#include "sim/import/inventory.h"

#include <array>

namespace fleetsim {

std::optional<ResourceKind> kind_of_type(std::string_view type) {
  using enum ResourceKind;
  static constexpr auto kTypes = std::to_array<std::pair<std::string_view, ResourceKind>>({
      {"vswitch", kVSwitch},
      {"subnet", kVSwitch},
      {"vpc_switch", kVSwitch},
      {"vpc_subnet", kVSwitch},
      {"ess_scaling_group", kGroup},
      {"ess_scaling_configuration", kConfiguration},
      {"ess_eci_scaling_configuration", kContainerConfiguration},
      {"launch_template", kTemplate},
      {"ecs_launch_template", kTemplate},
      {"ecs_ecs_launch_template", kTemplate},
      {"ess_scaling_rule", kRule},
      {"ess_alarm", kAlarm},
      {"ess_scheduled_task", kTask},
      {"ess_schedule", kTask},
      {"ess_lifecycle_hook", kHook},
      {"ess_instance_refresh", kRefresh},
      {"ess_server_group_attachment", kServerGroup},
      {"ess_alb_server_group_attachment", kServerGroup},
      {"ess_suspend_process", kSuspension},
      {"cs_kubernetes_node_pool", kPool},
      {"cs_node_pool", kPool},
      {"cs_autoscaling_config", kAutoscaler},
      {"cs_managed_kubernetes", kCluster},
  });
  for (const auto& [name, kind] : kTypes) {
    if (same_name(name, type)) return kind;
  }
  return std::nullopt;
}

void note_change(Findings& findings, const Resource& resource, PlannedChange::Kind action,
                 std::string cause) {
  using Kind = PlannedChange::Kind;
  if (resource.kind == ResourceKind::kGroup || resource.kind == ResourceKind::kPool) {
    findings.changes.push_back({action, resource.address, std::move(cause)});
  } else if (resource.kind == ResourceKind::kRefresh && action != Kind::kDestroy) {
    findings.changes.push_back({Kind::kRefresh, resource.address});
  }
}

void link_to_former(Resource& after, const Resource& before) {
  after.former_id = before.id;
  after.is_emptied = after.origin == Resource::Origin::kExisting &&
                     number_at(before.values, "desired_capacity").value_or(0) > 0;
}

void reject_file(const std::string& file, std::string message, std::string help) {
  throw InputError({{.message = std::move(message), .help = std::move(help), .file = file}});
}

}  // namespace fleetsim
