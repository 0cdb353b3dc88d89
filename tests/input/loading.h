#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "sim/api/providers.h"
#include "sim/base/check.h"
#include "sim/input/loading/loader.h"

namespace fleetsim {

inline constexpr const char* kPlainScenario = R"({
  "duration": "3h",
  "cloud": {"zones": ["a", "b"],
            "instance_types": {"ecs.g7.large": {"vcpu": 2, "price": 0.5}, "spare": {"vcpu": 4}}},
  "groups": {"web": {"min_size": 1, "max_size": 10, "desired_capacity": 4, "zones": ["a"],
                     "configurations": {"v1": {"instance_types": ["ecs.g7.large"]}}}}})";

/// Files by name. The first is loaded; `plain.json` is always there to be extended.
using NamedTexts = std::vector<std::pair<std::string, std::string>>;

inline std::shared_ptr<const ScenarioSpec> load_files(
    const NamedTexts& files, const std::vector<std::string>& settings = {}) {
  input::Loader loader(api::providers());
  loader.provide("plain.json", kPlainScenario);
  for (const auto& [name, text] : files) loader.provide(name, text);
  return loader.load({.files = {files.front().first}, .settings = settings}).scenario;
}

/// The errors that `load` throws; none if it succeeds.
template <class Load>
std::vector<input::Diagnostic> errors_from(Load load) {
  try {
    load();
    return {};
  } catch (const input::InputError& failure) {
    return failure.errors();
  }
}

/// Whether there is exactly one error, and its message or help holds `words`.
inline testing::AssertionResult is_one_error(const std::vector<input::Diagnostic>& errors,
                                             std::string_view words) {
  if (errors.size() == 1 &&
      (errors[0].message + "; " + errors[0].help).find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  auto failure = testing::AssertionFailure() << "expected one error with \"" << words << "\":\n";
  for (const input::Diagnostic& error : errors) failure << input::render(error);
  return failure;
}

inline const GroupSettings& first_settings(const ScenarioSpec& scenario) {
  return scenario.groups[GroupId{}].settings;
}

}  // namespace fleetsim
