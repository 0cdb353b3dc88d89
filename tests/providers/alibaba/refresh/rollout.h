#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "tests/support/play.h"

namespace fleetsim::rollout {

using Settings = std::vector<std::string>;

/// Ten instances of A, refreshed to B from time 0 at 80/120. A launch takes 120 s and a removal
/// 30 s, so a batch takes 150 s, or 120 s if no old instance waits for its replacement.
inline constexpr const char* kTenOfA = R"({
  "duration": "4h",
  "cloud": {
    "zones": ["a", "b"], "boot_time": "120s", "remove_time": "30s",
    "instance_types": {
      "small": {"vcpu": 2, "memory_gib": 8, "price": 0.1, "spot_price": 0.03},
      "large": {"vcpu": 4, "memory_gib": 16, "price": 0.2, "spot_price": 0.06}
    }
  },
  "groups": {"web": {
    "min_size": 0, "max_size": 20, "desired_capacity": 10, "active_configuration": "A",
    "configurations": {
      "A": {"instance_types": ["small"], "image_id": "app-1", "age": "1d"},
      "B": {"instance_types": ["small"], "image_id": "app-2"}
    }
  }},
  "timeline": [{"name": "go", "at": 0, "do": "start_refresh", "configuration": "B"}]
})";

/// `actions` are further timeline entries, and `layer` is merged over the scenario.
inline Play play(Settings settings = {}, const std::string& actions = "",
                 const std::string& layer = "{}") {
  return Play({kTenOfA, layer, R"({"timeline": [)" + actions + "]}"}, std::move(settings));
}

inline Settings healthy(int min, int max, Settings more = {}) {
  more.push_back(fmt::format("timeline.go.min_healthy_percentage={}", min));
  more.push_back(fmt::format("timeline.go.max_healthy_percentage={}", max));
  return more;
}

inline Settings checkpoints(const std::string& list, int minutes, Settings more = {}) {
  more.push_back(fmt::format("timeline.go.checkpoints=[{}]", list));
  more.push_back(fmt::format("timeline.go.checkpoint_pause_time={}", minutes));
  return more;
}

template <class Value>
void append(std::string& text, Time time, const Value& value) {
  text += fmt::format("{}{}={}", text.empty() ? "" : " ", to_seconds(time), value);
}

/// How many instances were launched for a reason, by second: "0=4 150=4 300=2".
inline std::string launches(const Play& run, Reason reason = Reason::kRefresh) {
  std::map<Time, int> counts;
  for (const auto& [time, change] : run.all<InstanceChanged>()) {
    if (change.from == State::kTerminated && change.reason == reason) ++counts[time];
  }
  std::string text;
  for (const auto& [time, count] : counts) append(text, time, count);
  return text;
}

/// Each change of status after the start, by second: "200=Cancelling 300=Cancelled".
inline std::string statuses(const Play& run) {
  std::string text;
  RefreshStatus last = RefreshStatus::kPending;
  for (const auto& [time, change] : run.all<RefreshChanged>()) {
    const RefreshStatus before = std::exchange(last, change.status);
    if (last != before && last != RefreshStatus::kPending && before != RefreshStatus::kPending) {
      append(text, time, name_of(last));
    }
  }
  return text;
}

/// Each refused action with its error code, by second.
inline std::string refusals(const Play& run) {
  std::string text;
  for (const run::RefusedAction& refusal : run.outcome().refusals)
    append(text, refusal.at, refusal.code);
  return text;
}

/// Members that are not on their way out, after each instant.
inline std::map<Time, int> committed(const Play& run) {
  const auto counts = [](State state) { return state < State::kRemovingWait ? 1 : 0; };
  std::map<Time, int> sizes;
  int size = 0;
  for (const auto& [time, change] : run.all<InstanceChanged>()) {
    size += counts(change.to) - counts(change.from);
    sizes[time] = size;
  }
  return sizes;
}

inline int most_committed(const Play& run) {
  int most = 0;
  for (const auto& [time, size] : committed(run)) most = std::max(most, size);
  return most;
}

}  // namespace fleetsim::rollout
