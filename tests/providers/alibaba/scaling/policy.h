#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/play.h"

namespace fleetsim::policy {

using Settings = std::vector<std::string>;

/// A group of `size` with no desired capacity, whose launches take 120 s. `fields` are merged
/// into the group, and `actions` are the timeline's entries.
inline std::vector<std::string> layers(int size, const std::string& fields,
                                       const std::string& actions = "") {
  return {R"({
    "duration": "1h",
    "cloud": {"zones": ["a"], "boot_time": "120s", "remove_time": "30s",
              "instance_types": {"small": {"vcpu": 2, "memory_gib": 8, "price": 0.1}}},
    "groups": {"web": {"min_size": 0, "max_size": 1000,
      "configurations": {"v1": {"instance_types": ["small"]}},
      "instances": [{"zone": "a", "count": )" +
              std::to_string(size) + "}]}}}",
          R"({"groups": {"web": {)" + fields + R"(}}, "timeline": [)" + actions + "]}"};
}

inline Play play(int size, const std::string& fields, const std::string& actions = "",
                 Settings settings = {}) {
  return Play(layers(size, fields, actions), std::move(settings));
}

/// A simple rule that adds `count`, with any further fields.
inline std::string adds(int count, const std::string& more = "") {
  return fmt::format(
      R"({{"adjustment_type": "QuantityChangeInCapacity", "adjustment_value": {}{}}})", count,
      more.empty() ? "" : ", " + more);
}

inline std::string execute(int second, const std::string& rule) {
  return fmt::format(R"({{"at": {}, "do": "execute_rule", "rule": "{}"}})", second, rule);
}

/// A group's fields: the CPU follows `cpu`, and `rule`, named "up", is run by the alarm "hot"
/// after three one-minute periods at 80 or more.
inline std::string hot_alarm(const std::string& cpu, const std::string& rule) {
  return R"("metrics": {"CpuUtilization": )" + cpu + R"(}, "rules": {"up": )" + rule + R"(},
    "alarms": {"hot": {"metric_name": "CpuUtilization", "threshold": 80, "period": 60,
                       "alarm_actions": ["up"]}})";
}

/// Each scale-out and scale-in by second, with its size: "180=+2 900=-1".
inline std::string moves(const Play& run) {
  std::vector<std::pair<Time, int>> all;
  for (const auto& [time, change] : run.all<InstanceChanged>()) {
    const bool comes = change.from == State::kTerminated && change.reason == Reason::kScaleOut;
    const bool goes = change.from == State::kInService && change.reason == Reason::kScaleIn;
    if (!comes && !goes) continue;
    if (all.empty() || all.back().first != time) all.emplace_back(time, 0);
    all.back().second += comes ? 1 : -1;
  }
  std::string text;
  for (const auto& [time, count] : all) {
    text += fmt::format("{}{}={:+}", text.empty() ? "" : " ", to_seconds(time), count);
  }
  return text;
}

inline std::string first_move(const Play& run) {
  const std::string all = moves(run);
  return all.substr(0, all.find(' '));
}

inline std::vector<Time> times_of(const Play& run, PolicyFired::Kind kind) {
  std::vector<Time> times;
  for (const auto& [time, fired] : run.all<PolicyFired>()) {
    if (fired.kind == kind) times.push_back(time);
  }
  return times;
}

}  // namespace fleetsim::policy
