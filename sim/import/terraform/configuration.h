#pragma once

#include "sim/import/inventory/inventory.h"

namespace fleetsim {

/// A plan's `configuration`: for each argument, a constant or the names that it is computed from.
class TerraformConfiguration {
 public:
  explicit TerraformConfiguration(const Node& configuration);

  /// The block that declares the resource; null if the plan does not hold it.
  const Node& block_of(const Resource& resource) const;
  /// False if the argument is not written, or is computed from constants and variables alone.
  bool may_be_unknown(const Resource& resource, std::string_view argument) const;
  /// Fills in the unknown ids of the resources from `first` on.
  void follow_references(Inventory& inventory, std::size_t first) const;

 private:
  class Tracer;
  bool may_be_unknown(const Node* expression, const Node& block, const std::string& scope) const;
  void index(const Node& module, const std::string& path);

  /// By address without keys. The root module's call is "".
  std::map<std::string, const Node*> blocks_;
  std::map<std::string, const Node*> calls_;
};

/// A name for the resource that is unique, stable and needs no quotes: `service-api-this-0`.
std::string label_of_address(std::string_view scope, std::string_view name, std::string_view key);

}  // namespace fleetsim
