#pragma once

#include <fmt/core.h>

#include "tests/input/loading.h"

namespace fleetsim {

inline constexpr const char* kThreeSamples = "0s=1200.5 30m=980 1h=15";
inline constexpr const char* kHalfHourly = R"(, "step": "30m")";

inline std::shared_ptr<const ScenarioSpec> load_demand(const std::string& series,
                                                       const std::string& data) {
  return load_files({{"load.json", R"({"extends": "plain.json", "groups": {"web": {"load": {
                         "per_instance": 1, "demand": )" +
                                       series + "}}}}"},
                     {"data", data}});
}

inline std::shared_ptr<const ScenarioSpec> load_data(const std::string& data,
                                                     const std::string& options) {
  return load_demand(R"({"file": "data")" + options + "}", data);
}

/// Each change of the demand in the first three hours.
inline std::string changes_in(const ScenarioSpec& scenario) {
  SeriesCursor cursor(*present(scenario.groups[GroupId{}].load).demand, RandomKey());
  std::string text = fmt::format("0s={:.9g}", cursor.value());
  while (cursor.next_time() < scenario.duration) {
    const Time at = cursor.next_time();
    cursor.advance();
    text += fmt::format(" {}={:.9g}", duration_literal(at), cursor.value());
  }
  return text;
}

inline std::string read_data(const std::string& data, const std::string& options = "") {
  try {
    return changes_in(*load_data(data, options));
  } catch (const input::InputError& failure) {
    return failure.what();
  }
}

inline bool draws_warning(const std::string& data, const std::string& options = "") {
  return std::ranges::count(load_data(data, options)->warnings, WarningCode::kSeriesDoubtful,
                            &Warning::code) > 0;
}

inline std::vector<input::Diagnostic> errors_in_data(const std::string& data,
                                                     const std::string& options = "") {
  return errors_from([&] { load_data(data, options); });
}

/// Each warning about the file with its remedy, but for those that it is shorter than the run.
inline std::string warnings_about(const std::string& data, const std::string& options = "") {
  std::string text;
  const auto scenario = load_data(data, options);
  for (const Warning& warning : scenario->warnings) {
    if (warning.path.find("demand") != std::string::npos &&
        warning.message.find(" ends at ") == std::string::npos)
      text += warning.message + "\n";
  }
  return text;
}

inline testing::AssertionResult warns_of(const std::string& data, const std::string& options,
                                         std::string_view words) {
  const std::string text = warnings_about(data, options);
  if (text.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "expected a warning with \"" << words << "\":\n" << text;
}

}  // namespace fleetsim
