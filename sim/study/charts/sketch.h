#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/study/charts/curves.h"
#include "sim/study/runner/runner.h"

namespace fleetsim::study {

/// Capacity and desired capacity over a run, coarse enough for a table's cell. It is none for a run
/// that was not drawn.
using Sketch = std::optional<Curves>;

struct SketchRequest {
  const Trial* trial = nullptr;
  std::size_t job = 0;
  /// None for all the groups together.
  std::optional<GroupId> group;
  Time until = kNever;
  /// It must lie before the end of the run.
  Time from{};
};

/// Only this many are drawn, since each takes a replay. A later request needs no trial.
inline constexpr std::size_t kSketchesMax = 400;

/// One for each request. Throws Interrupted.
std::vector<Sketch> sketch_runs(std::span<const SketchRequest> requests, const Runner& runner);

}  // namespace fleetsim::study
