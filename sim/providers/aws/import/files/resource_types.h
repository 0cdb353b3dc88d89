#pragma once

#include <string_view>

#include "sim/import/inventory/resource_schema.h"

namespace fleetsim::aws {

/// The link by which a policy, a schedule, a hook or an instance names its group.
inline constexpr std::string_view kGroupLink = "autoscaling_group_name";

/// Where a group names its launch template, and what that block calls the id and the name.
struct TemplateBlock {
  std::string_view path;
  std::string_view id;
  std::string_view name;
};
inline constexpr TemplateBlock kPlainTemplateBlock{"launch_template", "id", "name"};
inline constexpr TemplateBlock kMixedTemplateBlock{
    "mixed_instances_policy.launch_template.launch_template_specification", "launch_template_id",
    "launch_template_name"};

const import::ResourceSchema& resource_schema();

}  // namespace fleetsim::aws
