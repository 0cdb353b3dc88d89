#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/import/inventory/inventory.h"

namespace fleetsim::import {

struct ResourceType {
  /// A Terraform type without its provider's prefix, or Pulumi's module and class joined with `_`.
  std::string_view name;
  ResourceKind kind;
};

/// A Terraform data source whose results are imported.
struct DataSourceType {
  std::string_view name;
  ResourceKind kind;
  /// The attribute that lists the results. It is empty if the data source is itself the result.
  std::string_view results = {};
};

/// An argument that holds the ids of other resources.
struct LinkArgument {
  /// For an argument of a nested block, this is a path such as `launch_template.id`.
  std::string_view argument;
  ResourceKind target;
  bool is_list = false;
  /// A node pool may report an id under a name that is a link in other resources.
  bool is_on_node_pools = false;
  /// It may also name things that are not imported, so a target that no reference leads to is never
  /// guessed.
  bool may_name_others = false;
};

/// What the shared readers must know about one provider's resources. Names of arguments match in
/// any spelling, so Terraform's also stand for Pulumi's and the API's.
struct ResourceSchema {
  /// The name of the Terraform provider and of the Pulumi package.
  std::string_view package;
  std::vector<ResourceType> types;
  std::vector<DataSourceType> data_sources;
  /// Types that can affect neither scaling nor what a group costs, named as in `ResourceType`. One
  /// that ends in `*` stands for all that begin like it.
  input::Names types_without_effect = {};

  /// The link by which a member names its group.
  std::string_view group_argument;
  /// Unknown ids are filled in in this order. The link to the group should come first, since a
  /// resource's group helps to guess its other links.
  std::vector<LinkArgument> links;

  /// Where a group or a node pool may have its name, and a subnet or an instance its zone.
  input::Names name_arguments;
  input::Names zone_arguments;
  std::string_view group_size_argument;
  std::string_view node_pool_size_argument;
  /// The number of a launch template's latest version.
  std::string_view latest_version_argument;

  /// Values that switch a feature off, so that a field which has one is not reported as left out.
  input::Names idle_values;
  /// Fields that are not reported either, because they have no bearing on scaling or are read
  /// without being copied. The first list holds for every resource, the second for the API's only.
  input::Names unreported_fields;
  input::Names unreported_response_fields;

  /// Whether a group's id is its name. Otherwise a name that equals the id stands for none.
  bool are_names_ids = false;
  /// Arguments whose change matters even if they are secret. A Pulumi preview hides both values,
  /// and only lists the argument as changed.
  input::Names compared_secrets = {};
  /// The text of the provider's terraform.hcl, which lets a folder of Terraform files be read.
  std::string_view source_rules = {};

  /// The id by which the API knows a resource, given one with the id that its tool stores.
  std::string (*service_id)(const Resource& resource);
  /// The id of the resource that a link names, since a link may hold a longer form of it.
  std::string (*linked_id)(std::string link);
  /// Whether the thing goes on running after a plan has deleted its resource.
  bool (*outlives_deletion)(const Resource& resource);
  /// Whether the service changes the argument by itself, so that its output is newer than its
  /// input.
  bool (*is_changed_by_service)(std::string_view argument);
  /// Whether creating the group ends only once its instances are in service. Null if it never
  /// waits.
  bool (*waits_for_capacity)(const Resource& group) = nullptr;

  /// Each of these finds nothing for another provider's type, or one with no bearing on scaling.
  std::optional<ResourceKind> kind_of_terraform_type(std::string_view type) const;
  std::optional<ResourceKind> kind_of_pulumi_type(std::string_view token) const;
  const DataSourceType* find_data_source(std::string_view type) const;

  /// For a type as either tool names it. The tools' own helpers, such as `random_id`, count too.
  bool is_without_effect(std::string_view type) const;

  bool is_link(const Resource& resource, std::string_view argument) const;
  /// The argument that holds the size of this group or node pool.
  std::string_view size_argument_of(const Resource& resource) const;
  /// Whether the old group serves on until the new one does, given the order of the tool's steps.
  bool overlaps_when_replaced(const Resource& group, bool creates_first) const;
};

}  // namespace fleetsim::import
