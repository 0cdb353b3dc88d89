#pragma once

#include "sim/import/inventory/resource_schema.h"

namespace fleetsim::import {

/// A plan's `configuration`: for each argument, a constant or the names that it is computed from.
class TerraformConfiguration {
 public:
  explicit TerraformConfiguration(const input::Node& configuration);

  /// The block that declares the resource; null if the plan does not hold it.
  const input::Node& block_of(const Resource& resource) const;
  /// Returns false if the argument is not written, or is computed from constants and variables
  /// alone.
  bool may_be_unknown(const Resource& resource, std::string_view argument) const;
  /// Fills in the unknown ids of the resources from `first` on.
  void follow_references(const ResourceSchema& schema, Inventory& inventory,
                         std::size_t first) const;

 private:
  class Tracer;
  bool may_be_unknown(const input::Node* expression, const input::Node& block,
                      const std::string& scope) const;
  void index(const input::Node& module, const std::string& path);

  /// The blocks of resources and of module calls, by their addresses without keys.
  std::map<std::string, const input::Node*> blocks_;
  std::map<std::string, const input::Node*> calls_;
};

}  // namespace fleetsim::import
