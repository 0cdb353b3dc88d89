#include "sim/import/inventory/inventory.h"

#include <algorithm>
#include <array>

namespace fleetsim {
namespace {

bool same_value(const Node& a, const Node& b) {
  if (is_unset(a) && is_unset(b)) return true;
  if (a.kind != b.kind || a.number != b.number || a.text != b.text || id_in(a) != id_in(b))
    return false;
  if (!a.is_object()) return std::ranges::equal(a.children, b.children, same_value);
  const auto is_in_b = [&](const Node& child) {
    const Node* match = b.find(child.key);
    return match != nullptr ? same_value(child, *match) : is_unset(child);
  };
  const auto is_in_a = [&](const Node& child) {
    return is_unset(child) || a.find(child.key) != nullptr;
  };
  return std::ranges::all_of(a.children, is_in_b) && std::ranges::all_of(b.children, is_in_a);
}

}  // namespace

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
      {"ess_scalinggroup_vserver_groups", kServerGroup},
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

void link_sides(Resource& before, Resource& after) {
  after.former_id = before.id;
  before.is_replaced = after.is_new();
  if (after.is_new()) return;
  for (const Node& value : after.values.children) {
    if (!same_value(value, value_at(before.values, value.key))) after.edited.push_back(value.key);
  }
  for (const Node& value : before.values.children) {
    if (!is_unset(value) && after.values.find(value.key) == nullptr)
      after.edited.push_back(value.key);
  }
  if (after.edited.empty()) return;
  after.former = std::make_shared<const Node>(before.values);
  before.edited = after.edited;
  // A plan holds only the new configuration, which says nothing of the values that it changes.
  std::erase_if(before.written, [&](const std::string& name) { return after.is_edited(name); });
}

bool is_open_status(std::string_view status) {
  return status.empty() || is_among(status, {"Pending", "InProgress", "Paused", "CheckpointPause"});
}

bool is_open_refresh(const Resource& resource) {
  return resource.kind == ResourceKind::kRefresh &&
         is_open_status(text_at(resource.values, "status"));
}

std::string service_id(ResourceKind kind, const std::string& id) {
  using enum ResourceKind;
  const bool has_prefix =
      (kind == kRefresh || kind == kRule || kind == kConfiguration) && id.starts_with("asg-");
  return has_prefix ? id.substr(id.find(':') + 1) : id;
}

void reject_file(const std::string& file, std::string message, std::string help) {
  throw InputError({{.message = std::move(message), .help = std::move(help), .file = file}});
}

}  // namespace fleetsim
