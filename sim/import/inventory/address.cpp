#include "sim/import/inventory/address.h"

#include <fmt/core.h>

#include <cctype>

namespace fleetsim::import {

AddressSteps steps_of(std::string_view address) {
  AddressSteps steps(address.empty() ? 0 : 1);
  bool quoted = false;
  bool escaped = false;
  for (const char letter : address) {
    if (letter == '.' && !quoted) {
      steps.emplace_back();
      continue;
    }
    AddressStep& step = steps.back();
    (letter == '[' || !step.key.empty() ? step.key : step.name) += letter;
    if (letter == '"' && !escaped) quoted = !quoted;
    escaped = letter == '\\' && !escaped;
  }
  return steps;
}

std::string label_of_address(std::string_view scope, std::string_view name, std::string_view key) {
  std::string parts;
  for (const AddressStep& step : steps_of(scope)) {
    if (step.name != "module") parts += fmt::format("{} {} ", step.name, step.key);
  }
  std::string label;
  for (const char letter : fmt::format("{}{} {}", parts, name, key)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80) {
      label += letter;
    } else if (!label.empty() && !label.ends_with('-')) {
      label += '-';
    }
  }
  if (label.ends_with('-')) label.pop_back();
  return label.empty() ? "unnamed" : label;
}

}  // namespace fleetsim::import
