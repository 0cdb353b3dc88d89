#pragma once

// What a run lost, with which the terminal's report and the HTML report both begin.

#include <string>

#include "sim/run/story.h"
#include "sim/study/runner/result.h"

namespace fleetsim::report {

/// The figure that best shows the harm done.
struct Loss {
  const char* label = "";
  Metric metric{};
  study::Stat stat{};
};
/// Failed requests with a load, waiting jobs with those, pending pods in a cluster, and otherwise
/// the shortfall.
Loss loss_of(const study::Result& result);

/// Whether the fleet changes its size, and has no load, jobs or pods to show what that costs.
bool leads_with_lost_instances(const study::Result& result);
/// "4 instances failed, 2 reclaimed".
std::string describe_lost_instances(const study::Result& result, const run::Story& story);

/// The metric `failed_launches` counts every retry. Only the story of a single run, which may be
/// null, knows how many instances those attempts were for.
std::string describe_failed_launches(const study::Result& result, const run::Story* story);

}  // namespace fleetsim::report
