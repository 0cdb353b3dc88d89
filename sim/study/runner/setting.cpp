#include "sim/study/runner/setting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace fleetsim::study {
namespace {

std::string last_step(const std::string& path) {
  const std::string first = path.substr(0, path.find('+'));
  return first.ends_with(']') ? first : first.substr(first.rfind('.') + 1);
}

}  // namespace

std::string settings_label(std::span<const Setting> settings) {
  std::vector<std::string> parts;
  for (const Setting& setting : settings) {
    const std::string step = last_step(setting.path);
    const auto twins = std::ranges::count(
        settings, step, [](const Setting& other) { return last_step(other.path); });
    parts.push_back(fmt::format("{}={}", twins > 1 ? setting.path : step, setting.value));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace fleetsim::study
