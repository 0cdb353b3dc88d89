#pragma once

#include <string>
#include <vector>

#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::observe {

struct NamedSelector {
  /// Empty for the whole fleet.
  std::string name;
  Selector selector;
};

/// The lines of a chart of `error_rate` or `latency`: the whole fleet and, if its requests can meet
/// several images, each of them. Following a line costs time, so there are only a few.
std::vector<NamedSelector> by_image(const ScenarioSpec& scenario, Metric metric);

}  // namespace fleetsim::observe
