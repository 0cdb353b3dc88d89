#pragma once

#include <functional>

#include "sim/study/runner/result.h"
#include "sim/study/runner/runner.h"

namespace fleetsim::study {

/// The other values worth trying for an assumption: every other choice, or half and double.
std::vector<double> alternative_values(const AssumptionInfo& info, double value);

/// Makes the same trial again with one more setting.
using Rebuild = std::function<Trial(const Setting&)>;

/// Reruns a trial with each other value of each assumption that it used, one assumption at a time.
Sensitivity vary_assumptions(const Result& result, const Rebuild& rebuild, Runner& runner);

}  // namespace fleetsim::study
