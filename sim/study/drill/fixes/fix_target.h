#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <vector>

#include "sim/study/drill/group_drill.h"

namespace fleetsim::study {

/// Settings that are tried together. One without any stands for "nothing to try".
struct FixCandidate {
  /// Each is PATH=VALUE, as `--set` takes it.
  std::vector<std::string> settings;

  static FixCandidate of(std::string_view path, const auto& value) {
    return {.settings = {fmt::format("{}={}", path, value)}};
  }
  bool empty() const { return settings.empty(); }
  FixCandidate& operator+=(const FixCandidate& more) {
    settings.insert(settings.end(), more.settings.begin(), more.settings.end());
    return *this;
  }
  friend FixCandidate operator+(FixCandidate first, const FixCandidate& second) {
    first += second;
    return first;
  }
};
using FixCandidates = std::vector<FixCandidate>;

/// The group that a fix is sought for, and the paths that reach its settings.
struct FixTarget {
  FixTarget(const GroupDrill& drilled, const GroupDrill* safer);

  /// `field` is a path from the group.
  FixCandidate set(std::string_view field, const auto& value) const {
    return FixCandidate::of(fmt::format("{}.{}", path, field), value);
  }
  /// Sets a field back to what it was before a plan; empty if the plan leaves it as it is.
  FixCandidate undo(std::string_view field, const auto& was, const auto& is) const {
    return was != is ? set(field, was) : FixCandidate{};
  }
  /// The path of what the group launches from; none if it has nothing.
  std::optional<std::string> launch_path() const;

  const GroupDrill& drill;
  /// For a finding that a plan makes worse, the group before that plan; otherwise null.
  const GroupDrill* safer_before;
  const ScenarioSpec& scenario;
  const GroupSpec& group;
  const GroupSettings& settings;
  std::string path;
};

/// A later setting of a path takes the place of an earlier one.
std::vector<std::string> merge_settings(const FixCandidates& parts);

/// The names as the value of a setting.
std::string json_list(const std::vector<std::string>& names);

}  // namespace fleetsim::study
