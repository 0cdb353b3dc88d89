#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fleetsim::import {

/// One part of an address between dots, such as `this` and `["a.b"]`.
struct AddressStep {
  std::string name;
  std::string key;
};
using AddressSteps = std::vector<AddressStep>;

AddressSteps steps_of(std::string_view address);

/// A name for a resource that is stable and needs no quotes, such as `service-api-this-0`.
std::string label_of_address(std::string_view scope, std::string_view name, std::string_view key);

}  // namespace fleetsim::import
