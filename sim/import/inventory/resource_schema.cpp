#include "sim/import/inventory/resource_schema.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim::import {
namespace {

std::optional<ResourceKind> kind_among(std::span<const ResourceType> types, std::string_view name) {
  const auto found = std::ranges::find_if(
      types, [&](const ResourceType& type) { return same_name(type.name, name); });
  return found != types.end() ? std::optional(found->kind) : std::nullopt;
}

/// Returns an empty name for a type of another Terraform provider.
std::string_view without_package(std::string_view type, std::string_view package) {
  const bool is_own = type.starts_with(package) && type.substr(package.size()).starts_with('_');
  return is_own ? type.substr(package.size() + 1) : std::string_view();
}

/// A token has the form `package:module/file:Class`. Returns an empty name for another package's.
std::string name_in_pulumi_token(std::string_view token, std::string_view package) {
  const std::vector<std::string_view> parts = input::split(token, ':');
  if (parts.size() != 3 || parts[0] != package) return {};
  return fmt::format("{}_{}", input::split(parts[1], '/')[0], parts[2]);
}

}  // namespace

std::optional<ResourceKind> ResourceSchema::kind_of_terraform_type(std::string_view type) const {
  return kind_among(types, without_package(type, package));
}

std::optional<ResourceKind> ResourceSchema::kind_of_pulumi_type(std::string_view token) const {
  return kind_among(types, name_in_pulumi_token(token, package));
}

const DataSourceType* ResourceSchema::find_data_source(std::string_view type) const {
  const auto found =
      std::ranges::find(data_sources, without_package(type, package), &DataSourceType::name);
  return found != data_sources.end() ? &*found : nullptr;
}

bool ResourceSchema::is_without_effect(std::string_view type) const {
  if (is_among(type.substr(0, type.find_first_of("_:")),
               {"random", "time", "tls", "local", "archive"}))
    return true;
  const std::string name =
      name_in_pulumi_token(type, package) + std::string(without_package(type, package));
  return std::ranges::any_of(types_without_effect, [&](std::string_view each) {
    return each.ends_with('*') ? name.starts_with(each.substr(0, each.size() - 1))
                               : same_name(each, name);
  });
}

std::string_view ResourceSchema::size_argument_of(const Resource& resource) const {
  return resource.kind == kNodePoolKind ? node_pool_size_argument : group_size_argument;
}

bool ResourceSchema::overlaps_when_replaced(const Resource& group, bool creates_first) const {
  return creates_first && waits_for_capacity != nullptr && waits_for_capacity(group);
}

bool ResourceSchema::is_link(const Resource& resource, std::string_view argument) const {
  return std::ranges::any_of(links, [&](const LinkArgument& link) {
    return same_name(link.argument, argument) &&
           (link.is_on_node_pools || resource.kind != kNodePoolKind);
  });
}

}  // namespace fleetsim::import
