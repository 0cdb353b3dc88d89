#pragma once

#include "sim/import/inventory/resource_schema.h"

namespace fleetsim {

/// A plan's `configuration`: for each argument, a constant or the names that it is computed from.
class TerraformConfiguration {
 public:
  explicit TerraformConfiguration(const Node& configuration);

  /// The block that declares the resource; null if the plan does not hold it.
  const Node& block_of(const Resource& resource) const;
  /// Returns false if the argument is not written, or is computed from constants and variables
  /// alone.
  bool may_be_unknown(const Resource& resource, std::string_view argument) const;
  /// Fills in the unknown ids of the resources from `first` on.
  void follow_references(const ResourceSchema& schema, Inventory& inventory,
                         std::size_t first) const;

 private:
  class Tracer;
  bool may_be_unknown(const Node* expression, const Node& block, const std::string& scope) const;
  void index(const Node& module, const std::string& path);

  /// The blocks of resources and of module calls, by their addresses without keys.
  std::map<std::string, const Node*> blocks_;
  std::map<std::string, const Node*> calls_;
};

}  // namespace fleetsim
