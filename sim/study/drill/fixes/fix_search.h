#pragma once

// Tries settings against a finding, and keeps only what a rerun shows to help.

#include "sim/study/drill/group_drill.h"

namespace fleetsim::study {

/// One side of the drilled input with these settings added; none if they make it invalid.
using LoadDrillInput = std::function<std::optional<DrillInput>(
    const std::vector<std::string>& settings, bool is_before_plan)>;

struct FixSearchResult {
  std::optional<DrillFix> fix;
  int tried = 0;
  /// The assumptions that the fix's runs consulted.
  AssumptionSet assumptions_used;
};

/// The cheapest settings that resolve the finding about `fault`, or else those that help most.
/// They never add a finding, or deepen another. `before` is null without a plan. Any
/// `favourite` is tried first, and is the answer if it helps.
FixSearchResult find_fix(GroupDrill* before, GroupDrill& current, DrillFault fault,
                         const LoadDrillInput& load, double tolerance, const Runner& runner,
                         const std::vector<std::string>& favourite = {});

}  // namespace fleetsim::study
